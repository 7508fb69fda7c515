"""Retrieval: finding the passages, entities and topics that bear on a query."""
