"""Data that were collected elsewhere, imported from CSV or xlsx files."""
