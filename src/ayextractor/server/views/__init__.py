"""Runs, documents and graphs in the shapes in which the page shows them."""
