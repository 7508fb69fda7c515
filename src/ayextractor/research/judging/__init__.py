"""Judging an answer: what it lacks, and whether to search again."""
