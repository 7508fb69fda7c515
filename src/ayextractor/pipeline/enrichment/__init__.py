"""RAG_ENABLED: what the library's other documents add to an analysis. It is never evidence."""
