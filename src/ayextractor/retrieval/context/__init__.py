"""Context for a prompt: the hits of a search, and what the graph knows around them."""
