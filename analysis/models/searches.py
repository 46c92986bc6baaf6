from django.conf import settings
from django.db import models

from experiments.models.study import between
from modeling import parse_agent
from modeling.funness import FunnessModel
from modeling.models import Job
from modeling.models.runs import OwnedQuerySet
from modeling.ranking import CRITERIA, Ranking

_RANGE = "A number, or a range such as 3-10."


class Search(models.Model):
    """A look through the space of rules for the games that do best by one criterion."""

    title = models.CharField(max_length=100)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    criterion = models.CharField("rank by", max_length=20, choices=CRITERIA, default="fairness")
    agent = models.CharField(
        max_length=200, default="intuitive", help_text="For funness, it must be intuitive."
    )
    rival = models.CharField(max_length=200, default="random", help_text="For disagreement.")
    rows = models.CharField(max_length=20, default="3-10", help_text=_RANGE)
    columns = models.CharField(max_length=20, default="3-10", help_text=_RANGE)
    k = models.CharField("pieces in a row", max_length=20, default="3-6", help_text=_RANGE)
    modifiers = models.JSONField(default=list, blank=True)
    at_once = models.PositiveSmallIntegerField(
        "modifiers at once", default=2, validators=between(0, 4), help_text="The most."
    )
    games = models.PositiveIntegerField(
        default=1000,
        validators=between(1, 20_000),
        help_text="If there are more, this many are drawn.",
    )
    n = models.PositiveIntegerField(
        "simulations a game",
        default=400,
        validators=between(10, 10_000),
        help_text="Finalists get ten times as many.",
    )
    top = models.PositiveSmallIntegerField("games wanted", default=20, validators=between(1, 200))
    seed = models.PositiveIntegerField(default=0, validators=between(0, 10**9))

    # For funness: the regression as it was then, and the study that it came from.
    funness = models.JSONField(default=dict, editable=False)
    fitted_to = models.CharField(max_length=50, blank=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    jobs = models.ManyToManyField(Job, editable=False, related_name="+")

    objects = OwnedQuerySet.as_manager()

    class Meta:
        verbose_name = "search for games"
        verbose_name_plural = "searches for games"

    def __str__(self) -> str:
        return self.title

    @property
    def ranking(self) -> Ranking:
        funness = FunnessModel(**self.funness) if self.funness else None
        return Ranking(self.criterion, parse_agent(self.agent), parse_agent(self.rival), funness)


class Candidate(models.Model):
    search = models.ForeignKey(Search, models.CASCADE, related_name="candidates")
    game = models.CharField(max_length=200)
    first_score = models.FloatField(null=True)  # which only chooses the finalists
    finalist = models.BooleanField(default=False)
    # A finalist's, all from fresh simulations.
    score = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    payoff = models.FloatField(null=True)
    rival_payoff = models.FloatField(null=True)
    draw_rate = models.FloatField(null=True)
    mean_length = models.FloatField(null=True)

    class Meta:
        unique_together = [("search", "game")]

    def __str__(self) -> str:
        return self.game
