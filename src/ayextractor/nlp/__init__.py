"""Local language analysis: the parse, and the names, references and claims found in it."""
