from datetime import UTC, datetime, timedelta


class Clock:
    """Stands still unless it is told to move, so that a slow machine misses no deadline."""

    def __init__(self):
        self._now = datetime.now(UTC)

    def now(self):
        return self._now

    def advance(self, seconds):
        self._now += timedelta(seconds=seconds)
