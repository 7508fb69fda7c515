"""The modules that need no judgement: they are the same with and without a language model."""
