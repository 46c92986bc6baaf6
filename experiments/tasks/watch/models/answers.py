from django.db import models

from experiments.models import Step, StepEvent, StudySet, Trial
from experiments.tasks.watch.models.stimulus import Stimulus, Stop


class Viewing(models.Model):
    """The match that a trial shows."""

    trial = models.OneToOneField(Trial, models.CASCADE, related_name="viewing")
    stimulus = models.ForeignKey(Stimulus, models.RESTRICT, related_name="viewings")
    game_set = models.ForeignKey(StudySet, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return str(self.stimulus)


class Suggestion(models.Model):
    """Where one person says that the player to move should play."""

    step = models.OneToOneField(Step, models.CASCADE, related_name="suggestion")
    stop = models.ForeignKey(Stop, models.RESTRICT, related_name="suggestions")
    cells = models.JSONField()  # one a click, in order

    def __str__(self) -> str:
        return str(self.stop)


class ClickEvent(StepEvent):
    class Action(models.TextChoices):
        CLICK = "click"
        RESET = "reset"

    step = models.ForeignKey(Step, models.CASCADE, related_name="clicks")
    action = models.CharField(max_length=10, choices=Action)
    cell = models.PositiveSmallIntegerField(null=True)
