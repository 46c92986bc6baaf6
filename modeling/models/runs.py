from typing import Any, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from games.models import Game
from groundwork.jobs.models import Job
from modeling.agents import Agent, BadAgent, parse_agent
from modeling.simulation import DEFAULT_POOL_SIZE, MAX_POOL_SIZE
from modeling.solver import MAX_SECONDS

MAX_AGENTS = 50


class OwnedQuerySet(models.QuerySet):
    def visible_to(self, user: Any) -> Self:
        return self if user.is_superuser else self.filter(owner=user)


class Run(models.Model):
    """What a researcher has asked of the models. The results are in pools, which all runs share."""

    title = models.CharField(max_length=120)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    games = models.ManyToManyField(Game, blank=True, related_name="+")
    agents = models.TextField(default="intuitive", blank=True, max_length=10_000)
    pool_size = models.PositiveIntegerField(
        default=DEFAULT_POOL_SIZE,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_POOL_SIZE)],
        help_text="Games of self-play for each game and agent. The paper used 400, and 50 for "
        "depth3, expert and mcts. Raise it later, and only the new ones are played.",
    )
    seed = models.PositiveIntegerField(default=0, validators=[MaxValueValidator(2**31 - 1)])
    solver_seconds = models.PositiveIntegerField(
        "seconds to solve each game",
        default=0,
        validators=[MaxValueValidator(MAX_SECONDS)],
        help_text="With 0, the solver does not run.",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    jobs = models.ManyToManyField(Job, editable=False, related_name="+")

    objects = OwnedQuerySet.as_manager()

    class Meta:
        verbose_name = "model run"

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        try:
            agents = self.parsed_agents
        except BadAgent as error:
            raise ValidationError({"agents": str(error)}) from None
        if len(agents) > MAX_AGENTS or not (agents or self.solver_seconds):
            raise ValidationError({"agents": f"Give 1 to {MAX_AGENTS} agents, one a line."})
        self.agents = "\n".join(map(str, agents))

    @property
    def parsed_agents(self) -> list[Agent]:
        lines = filter(str.strip, self.agents.splitlines())
        return list(dict.fromkeys(map(parse_agent, lines)))
