from django.db import models

from experiments.models import Step, StepEvent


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
