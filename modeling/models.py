from django.db import models


class Pool(models.Model):
    """A stream of simulations. It knows nothing of studies, so they all share it."""

    game = models.CharField(max_length=200)  # a canonical code
    moves = models.TextField(blank=True)  # the start position: cells in order, with commas
    agent = models.CharField(max_length=200)  # player 1, in canonical form
    agent_version = models.PositiveIntegerField()
    opponent = models.CharField(max_length=200)  # player 2
    opponent_version = models.PositiveIntegerField()
    seed = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_pool_per_stream",
                fields=[
                    *("game", "moves", "seed"),
                    *("agent", "agent_version", "opponent", "opponent_version"),
                ],
            )
        ]

    def __str__(self) -> str:
        return f"{self.game}: {self.agent} against {self.opponent}"


class Batch(models.Model):
    """A pool's simulations from `start` up to `stop`. Batches that overlap agree where they do."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="batches")
    start = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    outcomes = models.BinaryField()  # int8
    lengths = models.BinaryField()  # little-endian int16

    class Meta:
        ordering = ["start"]
        constraints = [
            models.UniqueConstraint(name="one_batch_per_range", fields=["pool", "start", "stop"])
        ]

    def __str__(self) -> str:
        return f"Simulations {self.start} to {self.stop - 1}"


class Job(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=50)
    title = models.CharField(max_length=200)
    status = models.CharField(max_length=20, choices=Status, default=Status.ACTIVE, db_index=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.title


class Chunk(models.Model):
    """A short part of a job. It may run more than once, so it must be idempotent."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    arguments = models.JSONField()
    done = models.BooleanField(default=False)
    attempts = models.PositiveIntegerField(default=0)
    leased_until = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(name="open_chunks", fields=["job", "done"])]

    def __str__(self) -> str:
        return f"Chunk {self.pk}"


class Distribution(models.Model):
    """An agent's view of one position. It knows nothing of studies, so they all share it."""

    key = models.CharField(max_length=64, unique=True)  # a hash: moves are too long for an index
    game = models.CharField(max_length=200)
    moves = models.TextField(blank=True)
    agent = models.CharField(max_length=200)
    agent_version = models.PositiveIntegerField()
    values = models.JSONField()  # per cell, before any softmax; null where there is a piece
    probabilities = models.JSONField()  # per cell

    def __str__(self) -> str:
        return f"{self.game}: {self.agent} after [{self.moves}]"
