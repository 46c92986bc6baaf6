from django.db import models

from experiments.models import Block, BlockPart
from experiments.tasks.play.models import Match
from experiments.tasks.play.models.pair import BY_PEOPLE
from games import Position
from games.models import Game
from modeling.models import Distribution

SELF_PLAY = "model-model"


class Stimulus(BlockPart):
    """A match to watch. It has its own copy of the moves, whatever becomes of its source."""

    block = models.ForeignKey(Block, models.CASCADE, related_name="stimuli")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    cells = models.JSONField()
    rank = models.BigIntegerField()  # its place in the seeded order of the game's eligible matches
    match = models.ForeignKey(Match, models.SET_NULL, null=True, related_name="+")
    played_by = models.CharField(max_length=50)  # as of a pair, or SELF_PLAY
    agent = models.CharField(max_length=200, blank=True)  # of self-play

    class Meta:
        verbose_name_plural = "stimuli"
        ordering = ["game", "pk"]

    def __str__(self) -> str:
        return f"Stimulus {self.pk}"

    @property
    def by_people(self) -> bool:
        return self.played_by == BY_PEOPLE

    @property
    def players(self) -> str:
        return f"model self-play ({self.agent})" if self.agent else self.played_by

    @property
    def position(self) -> Position:
        return Position.start(self.game.rules, self.cells)


class Stop(models.Model):
    """A board at which a stimulus pauses: the one before move number `move`."""

    stimulus = models.ForeignKey(Stimulus, models.CASCADE, related_name="stops")
    stage = models.CharField(max_length=10)
    move = models.PositiveSmallIntegerField()  # from 1
    distribution = models.ForeignKey(Distribution, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["move"]
        unique_together = [("stimulus", "move")]

    def __str__(self) -> str:
        return f"Board {self.pk}"

    @property
    def position(self) -> Position:
        return Position.start(self.stimulus.game.rules, self.stimulus.cells[: self.move - 1])

    @property
    def played(self) -> int:
        return int(self.stimulus.cells[self.move - 1])
