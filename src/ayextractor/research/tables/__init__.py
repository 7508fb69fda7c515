"""Answers that code works out from a table: lookups, counts, sums, averages and ranks."""
