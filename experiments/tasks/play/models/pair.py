import secrets
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver

from experiments.models import Block, Condition, Participant, Study, StudySet
from experiments.models.block import sees_its_arm
from experiments.models.participant import InAnArm


def new_pair_name() -> str:
    return f"pair-{secrets.token_hex(6)}"


def played_by(kind: str, model_agent: str) -> str:
    return f"{kind}-{'model' if model_agent else kind}"


BY_PEOPLE = played_by(Participant.Kind.HUMAN, "")


@sees_its_arm
class Pair(models.Model):
    """Two participants of one kind, or one and a model."""

    class Ending(models.TextChoices):
        COMPLETED = "completed"
        NO_SHOW = "no_show"  # somebody was absent before the first match began
        ABANDONED = "abandoned"
        STOPPED = "stopped"  # by a researcher, or by a fault

    class Cause(models.TextChoices):
        """Of an early ending, where it is not the usual one."""

        STALLED = "stalled"  # a player stopped waiting for the other
        MODEL_LATE = "model_late"

    study = models.ForeignKey(Study, models.CASCADE, related_name="pairs")
    block = models.ForeignKey(Block, models.CASCADE, related_name="pairs")
    name = models.CharField(max_length=64, default=new_pair_name)
    kind = models.CharField(max_length=20, choices=Participant.Kind)
    model_agent = models.CharField(max_length=200, blank=True)  # the first, if it takes a seat
    condition = models.CharField(max_length=20, choices=Condition)
    levels = models.JSONField(default=dict)  # of the factors that vary its block
    game_set = models.ForeignKey(StudySet, models.SET_NULL, null=True, related_name="pairs")
    formed_at = models.DateTimeField(null=True)  # imported pairs have no times
    resumed_at = models.DateTimeField(null=True)  # when one came back after both had been gone
    check_at = models.DateTimeField(null=True, db_index=True)  # the next deadline for absence
    ending = models.CharField(max_length=20, choices=Ending, blank=True)
    cause = models.CharField(max_length=20, choices=Cause, blank=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        unique_together = [("study", "name")]

    def __str__(self) -> str:
        return self.name

    @property
    def played_by(self) -> str:
        """Only `BY_PEOPLE` is play between people."""
        return played_by(self.kind, self.model_agent)


@sees_its_arm
class Player(InAnArm, models.Model):
    """A place in the lobby or in a pair. One a person and block: nobody is in two pairs."""

    class Due(models.TextChoices):
        """Where the lobby or the pair has sent the participant, until their steps have followed."""

        MATCHES = "matches"
        LOBBY = "lobby"
        CUT_SHORT = "cut_short"
        NO_PARTNER = "no_partner"
        INACTIVE = "inactive"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="players")
    block = models.ForeignKey(Block, models.CASCADE, related_name="players")
    version = models.PositiveIntegerField(default=0)  # of the status; browsers ignore older ones
    due = models.CharField(max_length=20, choices=Due, blank=True)

    meets_model = models.BooleanField(default=False)  # as their condition
    queued_at = models.DateTimeField(null=True)  # queueing again keeps this place in the line
    lobby_until = models.DateTimeField(null=True)  # set only while waiting

    pair = models.ForeignKey(Pair, models.SET_NULL, null=True, related_name="players")
    side = models.PositiveSmallIntegerField(default=1)  # 1 or 2; seats are drawn for each match
    ready_for = models.PositiveSmallIntegerField(default=0)  # a match's number
    ready_at = models.DateTimeField(null=True)

    connected = models.BooleanField(default=False)
    seen_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)  # to "still there?"
    answer_by = models.DateTimeField(null=True)  # set while that is being asked
    hurried = models.BooleanField(default=False)  # their partner may soon end the pair
    may_end = models.BooleanField(default=False)  # they have been kept waiting for long enough

    survives_erasure = True  # their partner's matches refer to it

    class Meta:
        unique_together = [("participant", "block")]
        indexes = [
            models.Index(name="players_due", fields=["due"], condition=~Q(due="")),
            models.Index(name="players_online", fields=["connected"], condition=Q(connected=True)),
            models.Index(name="players_unpaired", fields=["block"], condition=Q(pair=None)),
            models.Index(
                name="players_waiting",
                fields=["block", "queued_at"],
                condition=Q(lobby_until__isnull=False),
            ),
        ]
        constraints = [
            models.UniqueConstraint(name="one_player_a_side", fields=["pair", "side"]),
            models.CheckConstraint(name="two_sides", condition=Q(side__in=[1, 2])),
            models.CheckConstraint(
                name="paired_or_waiting", condition=Q(pair=None) | Q(lobby_until=None)
            ),
        ]

    def __str__(self) -> str:
        return str(self.participant)


@receiver(post_delete, sender=Player)
def _remove_pair(instance: Player, **_: Any) -> None:
    """Previews and simulated participants take their pairs with them."""
    Pair.objects.filter(pk=instance.pair_id or 0).delete()
