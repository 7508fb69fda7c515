"""Commands about language models."""

COMMANDS = ()
