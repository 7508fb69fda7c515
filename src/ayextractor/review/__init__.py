"""Review tables: the same questions put to each document, one row a document."""
