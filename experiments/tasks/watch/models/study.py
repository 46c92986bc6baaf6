from django.db import models

from experiments.models import Study
from experiments.models.fields import FloatField
from experiments.models.study import SEEDS, between, canonical_agent, new_seed
from experiments.tasks.watch.stops import FEWEST_MOVES


class WatchStudy(Study):
    TASK_FIELDS = ("read_seconds", "move_seconds", "clicks", "suggest_seconds")
    SOURCE_FIELDS = ("source", "people_only", "self_play_agent", "fewest_moves", "sample_seed")
    FROZEN_FIELDS = (*Study.FROZEN_FIELDS, *TASK_FIELDS, *SOURCE_FIELDS, "matches_per_game")

    read_seconds = models.PositiveIntegerField(
        "seconds to read", default=5, validators=between(0, 240), help_text="The least, per game."
    )
    move_seconds = FloatField("seconds a move", default=2, validators=between(0, 30))
    clicks = models.PositiveSmallIntegerField(
        "clicks at a stop", default=5, validators=between(1, 20)
    )
    suggest_seconds = models.PositiveIntegerField(
        "seconds at a stop", default=5, validators=between(0, 240), help_text="The least."
    )

    source = models.ForeignKey(
        "play.PlayStudy",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="matches from",
    )
    people_only = models.BooleanField(
        "only matches between people",
        default=True,
        help_text="Without this, a play study's model and simulated matches count too, marked.",
    )
    self_play_agent = models.CharField(
        "agent for self-play", max_length=200, default="intuitive", help_text="Any agent."
    )
    matches_per_game = models.PositiveSmallIntegerField(default=4, validators=between(1, 50))
    fewest_moves = models.PositiveSmallIntegerField(
        "fewest moves in a match", default=FEWEST_MOVES, validators=between(FEWEST_MOVES, 625)
    )
    sample_seed = models.PositiveIntegerField(
        default=new_seed, validators=SEEDS, help_text="For the choice of matches and their stops."
    )

    class Meta:
        verbose_name_plural = "watch studies"

    def clean(self) -> None:
        super().clean()
        self.self_play_agent = canonical_agent(self.self_play_agent, "self_play_agent")

    @property
    def sampled_by(self) -> tuple[object, ...]:
        """When one of these changes, the matches are sampled afresh."""
        players = self.people_only if self.source_id else self.self_play_agent
        return self.source_id, players, self.fewest_moves, self.sample_seed

    def placeholders(self) -> dict[str, object]:
        return super().placeholders() | {"games": self.games_each, "clicks": self.clicks}
