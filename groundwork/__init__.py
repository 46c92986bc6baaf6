"""What the other packages stand on. It knows nothing of games or studies."""
