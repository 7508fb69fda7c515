"""Texts about the graph, made of the sentences that its claims quote."""
