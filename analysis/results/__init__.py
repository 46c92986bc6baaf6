"""Judgements beside predictions, straight from the database."""
