"""The output folder: documents, their runs and the index over them."""
