"""Live play: two people meet in a lobby, play new games, and judge them."""
