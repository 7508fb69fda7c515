"""The program's semantic version, recorded in every run."""

__version__ = "0.2.0"
