"""Passes over the whole corpus graph: topics, inference, decay and contradictions."""
