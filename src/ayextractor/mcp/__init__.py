"""The library as tools for a Model Context Protocol client."""
