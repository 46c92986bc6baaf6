from django.db import models

from games.codes import MAX_CODE_LENGTH
from modeling.agents.fitted import Weights


class Pool(models.Model):
    """A stream of simulations. It knows nothing of studies, so they all share it."""

    game = models.CharField(max_length=MAX_CODE_LENGTH)  # a canonical code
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
    # What all of them cost; empty in batches that were stored without it.
    positions = models.BigIntegerField(null=True)
    seconds = models.FloatField(null=True)

    class Meta:
        ordering = ["start"]
        constraints = [
            models.UniqueConstraint(name="one_batch_per_range", fields=["pool", "start", "stop"])
        ]

    def __str__(self) -> str:
        return f"Simulations {self.start} to {self.stop - 1}"


class Distribution(models.Model):
    """An agent's view of one position. It knows nothing of studies, so they all share it."""

    key = models.CharField(max_length=64, unique=True)  # a hash: moves are too long for an index
    game = models.CharField(max_length=MAX_CODE_LENGTH)
    moves = models.TextField(blank=True)
    agent = models.CharField(max_length=200)
    agent_version = models.PositiveIntegerField()
    seed = models.BigIntegerField(default=0)  # each is another run of a search
    values = models.JSONField()  # per cell, before any softmax; null if it is not legal
    probabilities = models.JSONField()  # per cell

    def __str__(self) -> str:
        return f"{self.game}: {self.agent} after [{self.moves}]"


class Proof(models.Model):
    """The solver's best answer so far for one game."""

    game = models.CharField(max_length=MAX_CODE_LENGTH)
    solver_version = models.PositiveIntegerField()
    value = models.SmallIntegerField(null=True)  # player 1's; empty if nothing was proved
    method = models.CharField(max_length=200, blank=True)
    seconds = models.FloatField()
    # Both count positions. Neither says anything in a row that is older than these fields.
    proved_within = models.BigIntegerField(null=True)  # what the proof took
    unproved_within = models.BigIntegerField(default=0)  # the most that were not enough

    class Meta:
        unique_together = [("game", "solver_version")]

    def __str__(self) -> str:
        return f"{self.game}: {self.value}"


class MoveProof(models.Model):
    """The solver's best answer so far for each move of one position. All studies share it."""

    key = models.CharField(max_length=64, unique=True)  # a hash: moves are too long for an index
    game = models.CharField(max_length=MAX_CODE_LENGTH)
    moves = models.TextField(blank=True)
    solver_version = models.PositiveIntegerField()
    values = models.JSONField()  # the mover's, per cell; null if illegal or unproved
    seconds = models.FloatField()  # that the solver was allowed

    def __str__(self) -> str:
        return f"{self.game} after [{self.moves}]"


class Fit(models.Model):
    """The weights of `fitted` or `flexible`. They never change, as predictions name their hash."""

    key = models.CharField(max_length=64, unique=True)
    weights = models.JSONField()
    # A name alone means its newest fit. One that is imported, or of simulated moves, has no time.
    fitted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{Weights.from_json(self.weights).kind}:fit={self.key}"
