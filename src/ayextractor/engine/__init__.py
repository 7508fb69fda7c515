"""Runs modules, records what they take from outside, and replays it."""
