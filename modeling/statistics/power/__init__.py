"""What a design would show at several sample sizes, from simulated tables."""
