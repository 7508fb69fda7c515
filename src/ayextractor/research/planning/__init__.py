"""Working out what a question asks, and in which steps it can be answered."""
