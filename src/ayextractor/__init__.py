"""Documents in, a knowledge graph out, with every fact tied to its words."""
