"""Importing the public human data of Collins et al. (2026)."""
