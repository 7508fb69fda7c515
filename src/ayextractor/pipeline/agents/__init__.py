"""The agents: the modules that judge and write, each in a local version."""
