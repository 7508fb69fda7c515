"""The modules that fill the stages of a research loop."""
