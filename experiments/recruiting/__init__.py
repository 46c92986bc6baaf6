"""Running a study with real people: recruiters, links, pay, the monitor and erasure."""
