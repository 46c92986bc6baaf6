from django.db import models

from experiments.models import Participant, Sliders, Step, Study
from experiments.models.participant import StepEvent
from experiments.models.study import between
from games.rules import MAX_SIDE


class RatingStudy(Study):
    FROZEN_FIELDS = (
        *Study.FROZEN_FIELDS,
        *("games_per_person", "think_seconds", "practice_side", "create_game", "create_seconds"),
    )

    games_per_person = models.PositiveSmallIntegerField(
        default=10, validators=between(0, 200), help_text="Besides the games for everybody."
    )
    think_seconds = models.PositiveIntegerField(
        "seconds to think", default=60, validators=between(0, 240), help_text="The least, per game."
    )
    practice_side = models.PositiveSmallIntegerField(
        "side of the practice board", default=5, validators=between(1, MAX_SIDE)
    )
    create_game = models.BooleanField("ask people to invent a game", default=True)
    create_seconds = models.PositiveIntegerField(
        "seconds to invent it", default=60, validators=between(0, 240), help_text="The least."
    )

    class Meta:
        verbose_name_plural = "rating studies"

    def placeholders(self) -> dict[str, object]:
        return super().placeholders() | {
            "games": self.games_per_person + self.anchors.count(),
            "think_seconds": self.think_seconds,
            "create_seconds": self.create_seconds,
        }


class ScratchpadEvent(StepEvent):
    class Action(models.TextChoices):
        PLACE = "place"
        SWAP = "swap"
        UNDO = "undo"
        CLEAR = "clear"
        RESIZE = "resize"  # while inventing a game; it empties the board too

    class Colour(models.TextChoices):
        BLUE = "blue"
        RED = "red"

    step = models.ForeignKey(Step, models.CASCADE, related_name="scratchpad")
    action = models.CharField(max_length=10, choices=Action)
    cell = models.PositiveSmallIntegerField(null=True)
    colour = models.CharField(max_length=10, choices=Colour, blank=True)
    rows = models.PositiveSmallIntegerField()
    cols = models.PositiveSmallIntegerField()


class CreatedGame(Sliders):
    participant = models.OneToOneField(Participant, models.CASCADE, related_name="created_game")
    board_size = models.CharField(max_length=100)
    rules = models.TextField()

    def __str__(self) -> str:
        return f"Game by {self.participant}"
