"""The rows that make up a study besides its settings and its blocks."""

from django.core.validators import RegexValidator
from django.db import models

from experiments.models.block import FrozenWithStudy
from experiments.models.choices import ExitReason
from experiments.models.study import Study, money_field
from games.models import Game
from modeling.models import Pool


class RuleText(FrozenWithStudy):
    """Words to show for one game in place of the generated ones."""

    WARNING = (
        "Rewording changes only what people read. Boards, results and the model's predictions "
        "still follow the game's code."
    )

    study = models.ForeignKey(Study, models.CASCADE, related_name="rule_texts")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    text = models.TextField(max_length=2000)

    class Meta:
        verbose_name = "reworded rule"
        unique_together = [("study", "game")]

    def __str__(self) -> str:
        return str(self.game)


class Exit(models.Model):
    """One way to leave a study: what is said, what is paid and where the person goes next."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="exits")
    reason = models.CharField(max_length=20, choices=ExitReason)
    message = models.TextField(max_length=5000)
    code = models.CharField(max_length=100, blank=True)
    return_url = models.CharField(
        "return URL",
        max_length=1000,
        blank=True,
        validators=[RegexValidator(r"\Ahttps?://\S+\Z", "Give an http:// or https:// address.")],
        help_text="May hold {code}, {person}, {study} and {submission}.",
    )
    earns_reward = models.BooleanField(
        "earns the reward", default=False, help_text="The recruiter pays it, or grants its credit."
    )
    amount = money_field("amount", "Paid by batch, on top of any reward.")

    class Meta:
        ordering = ["pk"]
        unique_together = [("study", "reason")]

    def __str__(self) -> str:
        return self.get_reason_display().capitalize()

    @property
    def before_consent(self) -> bool:
        """Nothing of the visitor is stored then, so nothing can be owed to them."""
        return self.reason in (ExitReason.NO_CONSENT, ExitReason.FULL, ExitReason.BARRED)


class Prediction(models.Model):
    """Pins the pools that a study uses for a game, so that its export never shifts."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="predictions")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    self_play = models.ForeignKey(Pool, models.PROTECT, related_name="+")
    size = models.PositiveIntegerField()
    as_first = models.ForeignKey(Pool, models.PROTECT, related_name="+")  # against random
    as_second = models.ForeignKey(Pool, models.PROTECT, related_name="+")
    size_against_random = models.PositiveIntegerField()

    class Meta:
        ordering = ["game"]
        unique_together = [("study", "game")]

    def __str__(self) -> str:
        return str(self.self_play)

    @property
    def pools(self) -> list[tuple[Pool, int]]:
        against_random = self.size_against_random
        return [
            (self.self_play, self.size),
            (self.as_first, against_random),
            (self.as_second, against_random),
        ]
