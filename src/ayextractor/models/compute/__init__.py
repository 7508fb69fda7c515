"""Numeric work that can use a GPU."""
