"""Kills under load, and what is left afterwards. Run `python -m benchmarks.soak --help`."""
