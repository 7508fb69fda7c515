"""From a file's bytes to text with pages and structure."""
