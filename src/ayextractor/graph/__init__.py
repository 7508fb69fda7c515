"""From claims to the document graph, its communities and its exports."""
