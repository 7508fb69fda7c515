"""One client for each provider, on its maker's SDK."""
