"""Raters: storing, importing and showing them, and asking a language model."""
