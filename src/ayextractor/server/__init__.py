"""The HTTP API of the debugger, and its page."""
