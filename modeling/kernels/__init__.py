"""Compiled inner loops. They change scratch records in place, and never what a caller owns.

Importing numba takes a moment, so the rest of the project imports this package on first use.
"""
