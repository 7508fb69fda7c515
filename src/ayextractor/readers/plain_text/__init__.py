"""Text files, whose structure shows only in how they are typed."""
