"""HTML, and the formats that are read through it: Markdown, reStructuredText and EPUB."""
