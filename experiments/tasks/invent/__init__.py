"""People invent a game of their own, and rate it."""
