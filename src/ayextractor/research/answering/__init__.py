"""Answering from the passages that a run has found, with small local models."""
