from django.db import models

from experiments.models.steps import Trial


def payoff(win: int | None, draw: int | None) -> float | None:
    """(1 - d)(2a - 1), in whole numbers until the last step so that it prints cleanly."""
    if win is None or draw is None:
        return None
    return (100 - draw) * (2 * win - 100) / 10_000


class Sliders(models.Model):
    """Win and draw in the outcome condition, fun in the other; each from 0 to 100."""

    win = models.PositiveSmallIntegerField(null=True)
    draw = models.PositiveSmallIntegerField(null=True)
    fun = models.PositiveSmallIntegerField(null=True)

    class Meta:
        abstract = True


class Judgement(Sliders):
    trial = models.OneToOneField(Trial, models.CASCADE, related_name="judgement")
    # How skilled each seat's player seemed, where the trial has a match.
    p1_skill = models.PositiveSmallIntegerField(null=True)
    p2_skill = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return str(self.trial)
