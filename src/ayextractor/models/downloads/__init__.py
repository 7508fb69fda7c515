"""Models and programs that are fetched on first need."""
