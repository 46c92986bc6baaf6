"""What every task is built with: its interface, settings, texts, games and tables."""
