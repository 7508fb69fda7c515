"""Turning passages into claims, and the claims of many documents into one graph."""
