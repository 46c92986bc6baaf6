"""Replaces some of Django's formats. It looks for them in `LANGUAGE/formats.py`."""
