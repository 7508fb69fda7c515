"""The steps of an analysis."""
