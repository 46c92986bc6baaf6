"""Launch days, with real clients over loopback. Run `python -m benchmarks.launch --help`."""
