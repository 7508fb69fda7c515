"""Scanned pages and pictures of print, read by Tesseract."""
