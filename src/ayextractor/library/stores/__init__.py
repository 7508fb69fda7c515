"""Back ends outside the library folder. Each is an extra."""
