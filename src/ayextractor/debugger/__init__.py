"""Runs of either kind: finding, showing, replaying, forking and exporting them."""
