"""The built-in embedding providers. Each is imported when it is first used."""
