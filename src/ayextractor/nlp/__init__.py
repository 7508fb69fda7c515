"""Local language analysis: the parse, and the names, references and claims found in it.

`parser` gives a dependency parse, which `repairs` corrects. `mentions` finds names in it and
`coreference` resolves references. `clauses` and `nominals` make statements, as open information
extraction does, `claims` turns them into text, and `links` into edges. An *end* is the subject or
the object of a statement or an edge. `english` and `french` hold the word lists.
"""
