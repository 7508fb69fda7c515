"""Where a research run looks: the library, files and services."""
