"""When the server was running."""

from django.db import models


class Heartbeat(models.Model):
    """One row, which every web process keeps fresh. A gap in it is downtime."""

    beat_at = models.DateTimeField()
    up_since = models.DateTimeField()

    class Meta:
        app_label = "play"  # where its table and its permissions were released

    def __str__(self) -> str:
        return f"Up since {self.up_since}"


class Outage(models.Model):
    """A past gap in the heartbeat."""

    began_at = models.DateTimeField()
    ended_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Down from {self.began_at} to {self.ended_at}"
