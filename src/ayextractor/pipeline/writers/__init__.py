"""The files of a run, each a view of what its steps gave."""
