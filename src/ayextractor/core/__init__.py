"""Types, errors and small pure functions that every layer shares."""
