import statistics

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from experiments.models.study import between, canonical_agent
from games import Player, Rules
from games.codes import MAX_CODE_LENGTH
from games.rules import MAX_K, MAX_SIDE, MIN_K
from groundwork.errors import InputError
from groundwork.jobs.models import Job
from modeling import IntuitiveGamer, parse_agent
from modeling.funness import FunnessModel
from modeling.models.runs import OwnedQuerySet
from modeling.ranking import CRITERIA, Ranking
from modeling.rule_space import Board, boards_in, read_range

FINAL_FACTOR = 10  # finalists get this many times the simulations
_MOST_MINUTES_A_GAME = 30  # since one game is not split between workers
_LIMITS = {"rows": (1, MAX_SIDE), "columns": (1, MAX_SIDE), "k": (MIN_K, MAX_K)}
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

    def clean(self) -> None:
        self.agent = canonical_agent(self.agent, "agent")
        self.rival = canonical_agent(self.rival, "rival")
        if self.criterion == "disagreement" and self.agent == self.rival:
            raise ValidationError({"rival": "Disagreement needs two different agents."})
        if self.criterion == "funness" and self.agent != str(IntuitiveGamer()):
            raise ValidationError(
                {"agent": "Funness is predicted from the Intuitive Gamer's play."}
            )
        if not self.boards:
            raise ValidationError("On none of these boards is there room for a line.")
        if FINAL_FACTOR * max(self._seconds_a_game()) > 60 * _MOST_MINUTES_A_GAME:
            raise ValidationError(
                f"One finalist could take over {_MOST_MINUTES_A_GAME} minutes. "
                "Ask for fewer simulations, smaller boards or a quicker agent."
            )

    @property
    def boards(self) -> list[Board]:
        ranges = []
        for name, limits in _LIMITS.items():
            try:
                ranges.append(read_range(getattr(self, name), *limits))
            except InputError as error:
                raise ValidationError({name: str(error)}) from None
        return boards_in(*ranges, gravity="gravity" in self.modifiers)

    @property
    def finalists(self) -> int:
        return max(3 * self.top, self.top + 30)

    @property
    def rough_minutes(self) -> int:
        """Of one core, if there are as many games as it asks for."""
        pools = self.games + FINAL_FACTOR * min(self.games, self.finalists)
        return round(pools * statistics.fmean(self._seconds_a_game()) / 60)

    def _seconds_a_game(self) -> list[float]:
        ranking, sizes = self.ranking, {board[:2] for board in self.boards}
        return [
            ranking.effort(Rules(*size, Player(MIN_K), Player(MIN_K)), self.n) for size in sizes
        ]

    @property
    def ranking(self) -> Ranking:
        funness = FunnessModel(**self.funness) if self.funness else None
        return Ranking(self.criterion, parse_agent(self.agent), parse_agent(self.rival), funness)


class Candidate(models.Model):
    search = models.ForeignKey(Search, models.CASCADE, related_name="candidates")
    game = models.CharField(max_length=MAX_CODE_LENGTH)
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
