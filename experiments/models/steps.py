"""What a participant meets in a block: trials, screens, and what happens on them."""

from datetime import datetime

from django.db import models
from django.utils import timezone

from experiments.models.block import Block, sees_its_arm
from experiments.models.choices import Condition
from experiments.models.participant import InAnArm, Participant
from games.models import Game

MAX_STEP_NAME = 20


@sees_its_arm
class Trial(InAnArm, models.Model):
    """One person meeting one game in one block."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    block = models.ForeignKey(Block, models.CASCADE, related_name="trials")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    number = models.PositiveSmallIntegerField(null=True)  # from 1; unknown in imported data
    round = models.PositiveSmallIntegerField(default=1)  # of this game in this block
    condition = models.CharField(max_length=20, choices=Condition, blank=True)  # which sliders
    rule_text = models.TextField()

    class Meta:
        unique_together = [("participant", "block", "game", "round")]

    def __str__(self) -> str:
        return str(self.game)


@sees_its_arm
class Step(InAnArm, models.Model):
    """One screen. A block's steps are laid out when it is reached, and finished in order."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="steps")
    # The block whose task draws it. The debrief has none.
    block = models.ForeignKey(Block, models.CASCADE, null=True, related_name="steps")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=MAX_STEP_NAME)
    trial = models.ForeignKey(Trial, models.CASCADE, null=True, related_name="steps")
    wait_seconds = models.PositiveIntegerField(default=0)
    limit_seconds = models.PositiveIntegerField(default=0)  # 0 is no limit
    started_at = models.DateTimeField(null=True)
    first_sent_at = models.DateTimeField(null=True)  # kept only if it has a limit
    finished_at = models.DateTimeField(null=True)
    response_ms = models.PositiveIntegerField(null=True)  # by the browser's clock
    timed_out = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        unique_together = [("participant", "number")]
        # Without it, SQLite looks for one person's steps of a block among everybody's.
        indexes = [models.Index(fields=["participant", "block"])]

    def __str__(self) -> str:
        return f"{self.number}. {self.name}"

    @property
    def seconds_to_wait(self) -> float:
        waited = (timezone.now() - self.started_at).total_seconds() if self.started_at else 0
        return max(0.0, self.wait_seconds - max(0.0, waited))

    @property
    def clock_started_at(self) -> datetime:
        return self.first_sent_at or self.started_at or timezone.now()


class StepEvent(models.Model):
    """Something that happened during a step. Its key makes sending it twice harmless."""

    key = models.CharField(max_length=64)
    elapsed_ms = models.PositiveIntegerField(null=True)  # since the browser first showed the step
    received_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        ordering = ["pk"]
        unique_together = [("step", "key")]

    def __str__(self) -> str:
        return self.key


class Event(StepEvent):
    class Kind(models.TextChoices):
        HIDDEN = "hidden"
        VISIBLE = "visible"
        PASTE = "paste"
        TRANSLATED = "translated"  # by the browser
        RETURNED = "returned"  # by the recruiter's link
        RETURN_REFUSED = "return_refused"

    step = models.ForeignKey(Step, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    field = models.CharField(max_length=64, blank=True)
    characters = models.PositiveIntegerField(null=True)
