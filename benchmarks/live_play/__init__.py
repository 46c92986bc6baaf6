"""Live play under load, with real socket clients. Run `python -m benchmarks.live_play`."""
