"""How often the report's intervals cover a known truth, in made-up studies."""
