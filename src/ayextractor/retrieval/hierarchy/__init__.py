"""Hierarchical retrieval: topics, then entities and their facts, then the text itself."""
