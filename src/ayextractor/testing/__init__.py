"""The tests that every back end of a family passes, for authors of new ones."""
