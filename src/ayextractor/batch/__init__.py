"""Analysing a folder of documents in several processes."""
