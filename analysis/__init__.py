"""Tidy tables, exports and results."""
