from django.db import models

from experiments.models import Study
from experiments.models.fields import FloatField
from experiments.models.study import between, canonical_agent, money_field


class PlayStudy(Study):
    class Opponents(models.TextChoices):
        PEOPLE = "people", "People only"
        FALLBACK = "fallback", "People; the model if nobody comes in time"
        MODEL = "model", "The model only"
        BOTH = "both", "People or the model, as two conditions"

    TASK_FIELDS = (
        *("read_seconds", "review_seconds", "win_bonus", "offer_cooldown_seconds"),
        *("lobby_seconds", "lobby_pay", "grace_seconds", "silence_seconds", "answer_seconds"),
        *("patience_seconds", "opponents", "opponent_agent", "model_move_seconds"),
    )
    FROZEN_FIELDS = (*Study.FROZEN_FIELDS, *TASK_FIELDS)

    read_seconds = models.PositiveIntegerField(
        "seconds to read", default=5, validators=between(0, 240), help_text="The least, per game."
    )
    review_seconds = models.PositiveIntegerField(
        "seconds to review",
        default=30,
        validators=between(0, 240),
        help_text="The least time with a finished match, before the sliders.",
    )
    win_bonus = money_field("bonus per win", "Paid by batch.", "0.50")
    lobby_pay = money_field("pay an hour in the lobby", "For the time waited, paid by batch.")
    offer_cooldown_seconds = models.PositiveIntegerField(
        "seconds between draw offers", default=10, validators=between(0, 600)
    )
    lobby_seconds = models.PositiveIntegerField(
        "seconds in the lobby", default=300, validators=between(5, 3600), help_text="The most."
    )
    grace_seconds = models.PositiveIntegerField(
        "seconds to reconnect",
        default=90,
        validators=between(15, 3600),
        help_text="Keep it over 60: a hidden tab may call only once a minute.",
    )
    silence_seconds = models.PositiveIntegerField(
        "seconds of silence",
        default=120,
        validators=between(5, 3600),
        help_text="Whoever keeps their partner waiting this long is asked “still there?”.",
    )
    answer_seconds = models.PositiveIntegerField(
        "seconds to answer “still there?”", default=60, validators=between(5, 3600)
    )
    patience_seconds = models.PositiveIntegerField(
        "seconds of patience",
        default=300,
        validators=between(5, 3600),
        help_text="Whoever is kept waiting this long may end the pair.",
    )
    opponents = models.CharField(max_length=20, choices=Opponents, default=Opponents.PEOPLE)
    opponent_agent = models.CharField(
        "model opponent", max_length=200, default="intuitive", help_text="Any agent."
    )
    model_move_seconds = FloatField(
        "the model's seconds a move",
        default=4.6,
        validators=between(0, 30),
        help_text="The median.",
    )

    class Meta:
        verbose_name_plural = "play studies"

    def clean(self) -> None:
        super().clean()
        self.opponent_agent = canonical_agent(self.opponent_agent, "opponent_agent")

    def placeholders(self) -> dict[str, object]:
        return super().placeholders() | {
            "games": self.games_each,
            "bonus": f"{self.win_bonus:.2f} {self.currency}",
            "review_seconds": self.review_seconds,
        }
