"""The model's predictions for a study's games."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from experiments.blocks.task import kind_of
from experiments.models import Prediction, Study
from games import Position
from games.models import Game
from groundwork.jobs.models import Job
from groundwork.jobs.queue import queue_job, settle
from modeling import FunnessFeatures, RandomGamer, Simulations, parse_agent, pools
from modeling.funness import GAMES_AGAINST_RANDOM
from modeling.models import Pool


@dataclass(frozen=True)
class Predicted:
    pool: Pool
    games: Simulations
    features: FunnessFeatures


@transaction.atomic
def queue_predictions(study: Study) -> list[Job]:
    """Pin a pool for each game, queue whatever is missing, and return the jobs to wait for."""
    study.lock()
    _pin(study)
    missing = {
        frozenset(batch.items()): batch
        for prediction in _pinned(study)
        for pool, size in prediction.pools
        for batch in pools.missing_batches(pool, size)
    }
    active = study.jobs.filter(kind=pools.JOB_KIND, status=Job.Status.ACTIVE)
    for job in active.all():
        waiting = job.chunks.filter(done=False).values_list("pk", "arguments")
        # What is still wanted stays queued; what older settings asked for goes.
        unwanted = [pk for pk, batch in waiting if not missing.pop(frozenset(batch.items()), None)]
        for start in range(0, len(unwanted), 10_000):  # SQLite limits a query's parameters
            job.chunks.filter(pk__in=unwanted[start : start + 10_000]).delete()
        settle(job)
    if missing:
        study.jobs.add(queue_job(pools.JOB_KIND, f"Predictions for {study.slug}", missing.values()))
    return [*active, *kind_of(study).queue_predictions(study)]


def _pin(study: Study) -> None:
    """Pins that still match the settings stay, and with them the version of their agent."""
    games = study.all_games
    study.predictions.exclude(
        game__in=games,
        size=study.pool_size,
        self_play__agent=study.agent,
        self_play__seed=study.model_seed,
    ).delete()
    pinned = set(study.predictions.values_list("game", flat=True))
    agent, random = parse_agent(study.agent), RandomGamer()
    for game in games:
        if game.pk not in pinned:
            start = Position.start(game.rules)
            study.predictions.create(
                game=game,
                self_play=pools.find_pool(start, agent, agent, seed=study.model_seed),
                size=study.pool_size,
                as_first=pools.find_pool(start, agent, random, seed=study.model_seed),
                as_second=pools.find_pool(start, random, agent, seed=study.model_seed),
                size_against_random=GAMES_AGAINST_RANDOM,
            )


def _pinned(study: Study) -> QuerySet[Prediction]:
    roles = ("self_play", "as_first", "as_second")
    pinned = study.predictions.select_related("game", *roles)
    return pinned.prefetch_related(*(f"{role}__batches" for role in roles))


def stored_predictions(study: Study) -> dict[Game, Predicted]:
    """The games whose simulations are all there."""
    predicted = {}
    for prediction in _pinned(study):
        own, first, second = (pools.stored_simulations(*pinned) for pinned in prediction.pools)
        if own and first and second:
            features = FunnessFeatures.of(own, first, second)
            predicted[prediction.game] = Predicted(prediction.self_play, own, features)
    return predicted
