"""How the tasks ask a language model, and the prompts that they ask with."""
