"""The agents in the versions that ask a language model, with their prompts beside them."""
