"""A page of text to read."""
