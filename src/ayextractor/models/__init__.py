"""Trained models, local and hosted, and the downloads and devices that they need."""
