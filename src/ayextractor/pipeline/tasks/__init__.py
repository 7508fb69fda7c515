"""A module for each task of an analysis, with its local and model versions side by side."""
