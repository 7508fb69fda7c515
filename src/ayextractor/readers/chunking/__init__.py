"""Chunks, the unit of model work, and passages, the unit of search."""
