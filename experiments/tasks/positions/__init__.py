"""Answers about fixed positions. It uses only what a task in another package can."""
