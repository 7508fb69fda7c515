"""A loopback server that stands in for Anthropic, OpenAI, Google and Ollama."""
