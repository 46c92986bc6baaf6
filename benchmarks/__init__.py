"""Speed and memory, as ratios to a peer in one run. See docs/performance.md."""
