"""Zero-shot rating: people judge games from their rules alone."""
