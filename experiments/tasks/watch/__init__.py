"""Watch and predict: people watch recorded matches, and say where the next move should go."""
