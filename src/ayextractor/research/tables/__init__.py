"""Answers that code works out from a table: lookups, counts, sums, averages and ranks.

`computing.compute` is the way in. A *head* is a column's header, and the *label* column is the one
that names the rows.
"""
