"""The researcher's pages for thinking about one game, and for browsing many."""
