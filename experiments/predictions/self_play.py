"""Queueing the model's predictions for a study."""

from django.db import transaction

from experiments.blocks.registry import tasks_of
from experiments.models import Study
from experiments.predictions.stored import pinned_predictions
from games import Position
from groundwork.jobs.models import Job
from groundwork.jobs.queue import queue_job, settle
from modeling import RandomGamer, parse_agent, pools
from modeling.funness import GAMES_AGAINST_RANDOM


@transaction.atomic
def queue_predictions(study: Study) -> list[Job]:
    """Pin a pool for each game, queue whatever is missing, and return the jobs to wait for."""
    study.lock()
    _pin(study)
    missing = {
        frozenset(batch.items()): batch
        for prediction in pinned_predictions(study)
        for pool, size in prediction.pools
        for batch in pools.missing_batches(pool, size)
    }
    active = study.jobs.filter(kind=pools.JOB_KIND, status=Job.Status.ACTIVE)
    for job in active.all():
        waiting = job.chunks.filter(done=False).values_list("pk", "arguments")
        # What is still wanted stays queued; what older settings asked for goes.
        unwanted = []
        for chunk_id, batch in waiting:
            if missing.pop(frozenset(batch.items()), None) is None:
                unwanted.append(chunk_id)
        for start in range(0, len(unwanted), 10_000):  # SQLite limits a query's parameters
            job.chunks.filter(pk__in=unwanted[start : start + 10_000]).delete()
        settle(job)
    if missing:
        study.jobs.add(queue_job(pools.JOB_KIND, f"Predictions for {study.slug}", missing.values()))
    of_tasks = [job for task in tasks_of(study) for job in task.queue_predictions()]
    return list(dict.fromkeys([*active, *of_tasks]))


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
    agent = parse_agent(study.agent)
    random = RandomGamer()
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
