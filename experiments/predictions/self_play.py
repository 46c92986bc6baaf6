"""Queueing the model's predictions for a study."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import transaction
from django.db.models import QuerySet

from experiments.blocks.registry import tasks_of
from experiments.models import Prediction, Study
from experiments.predictions.stored import pinned_predictions
from games import Position
from games.models import Game
from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import delete_job, draft_job, queue_job, settle, start_job
from groundwork.portions import portions, portions_to_write
from modeling import Agent, RandomGamer, parse_agent, pools
from modeling.funness import GAMES_AGAINST_RANDOM
from modeling.simulation import batch_size

PLAN_KIND = "plan_predictions"
# What is queued in a moment, and so may be queued while participants wait.
_FEW_GAMES = 150
_FEW_CHUNKS = 1000


class _Overtaken(Exception):
    """Somebody has changed the study, or queued its predictions, since it was read."""


def queue_predictions(study: Study) -> list[Job]:
    """Pin a pool for each game, queue whatever is missing, and return the jobs to wait for.

    It writes in portions, so within a transaction call `follow_with_predictions`.
    """
    while True:
        with suppress(_Overtaken):
            _queue_self_play(study)
            break
    one_of_each = {type(task): task for task in tasks_of(study)}  # each queues for the whole study
    of_tasks = [job for task in one_of_each.values() for job in task.queue_predictions()]
    return list(dict.fromkeys([*_active(study), *of_tasks]))


def follow_with_predictions(study: Study) -> None:
    """After a change to a locked study. If there is much to queue, a worker does that."""
    if _is_little(study):
        queue_predictions(study)
        return
    _unpin_other_models(study)
    title = f"Planning the predictions for {study.slug}"
    study.jobs.add(queue_job(PLAN_KIND, title, [{"study_id": study.pk}]))


def plan_predictions(*, study_id: int) -> None:
    study = Study.objects.filter(pk=study_id).first()
    if study:  # unless it has been deleted
        queue_predictions(study)


def _is_little(study: Study) -> bool:
    games = study.games_in_use[: _FEW_GAMES + 1]
    waiting = Chunk.objects.filter(job__in=_active(study), done=False)
    if len(games) > _FEW_GAMES or waiting[: _FEW_CHUNKS + 1].count() > _FEW_CHUNKS:
        return False
    agent = parse_agent(study.agent)
    matches = study.pool_size + 2 * GAMES_AGAINST_RANDOM
    return sum(matches / batch_size(game.rules, agent, agent) for game in games) <= _FEW_CHUNKS


def _active(study: Study) -> QuerySet[Job]:
    return study.jobs.filter(kind=pools.JOB_KIND, status=Job.Status.ACTIVE)


def _queue_self_play(study: Study) -> None:
    study.refresh_from_db()
    state = _state_of(study)
    games = study.all_games
    _pin(study, games, state)
    predictions = pinned_predictions(study)
    pinned = [pool for prediction in predictions for pool in prediction.pools]
    missing = {frozenset(batch.items()): batch for batch in pools.all_missing_batches(pinned)}
    for job in _active(study):
        waiting = job.chunks.filter(done=False).values_list("pk", "arguments")
        # What is still wanted stays queued; what older settings asked for goes.
        unwanted = []
        for chunk_id, chunk in waiting:
            keys = [frozenset(batch.items()) for batch in pools.batches_in(chunk)]
            wanted = [missing.pop(key) for key in keys if key in missing]
            if not wanted:
                unwanted.append(chunk_id)
        for chunk_ids in portions_to_write(unwanted):
            with _unchanged(study, state):
                Chunk.objects.filter(pk__in=chunk_ids).delete()
                settle(job)
    if missing:
        chunks = pools.as_chunks(missing.values(), (pool for pool, _ in pinned))
        draft = draft_job(pools.JOB_KIND, f"Predictions for {study.slug}", chunks)
        _start(draft, study, state)
    if list(study.games_in_use.values_list("pk", flat=True)) != [game.pk for game in games]:
        raise _Overtaken


def _start(draft: Job, study: Study, state: list[object]) -> None:
    try:
        with _unchanged(study, state):
            study.jobs.add(start_job(draft))
    except _Overtaken:
        delete_job(draft)
        raise


def _state_of(study: Study) -> list[object]:
    last_job = study.jobs.filter(kind=pools.JOB_KIND).order_by("pk").last()
    return [study.agent, study.model_seed, study.pool_size, last_job]


@contextmanager
def _unchanged(study: Study, state: list[object]) -> Iterator[None]:
    with transaction.atomic():
        study.lock()
        if _state_of(study) != state:
            raise _Overtaken
        yield


def _unpin_other_models(study: Study) -> None:
    """Pins that still match the settings stay, and with them the version of their agent."""
    study.predictions.exclude(
        size=study.pool_size, self_play__agent=study.agent, self_play__seed=study.model_seed
    ).delete()


def _pin(study: Study, games: list[Game], state: list[object]) -> None:
    with _unchanged(study, state):
        _unpin_other_models(study)
        study.predictions.exclude(game__in=study.games_in_use).delete()
    pinned = set(study.predictions.values_list("game", flat=True))
    for portion in portions(game for game in games if game.pk not in pinned):
        predictions = _predictions_for(study, portion)
        with _unchanged(study, state):
            Prediction.objects.bulk_create(predictions, ignore_conflicts=True)


def pairings_of(agent: Agent) -> list[tuple[Agent, Agent]]:
    """Who plays a prediction's pools, in the order of `Prediction.pools`."""
    random = RandomGamer()
    return [(agent, agent), (agent, random), (random, agent)]


def _predictions_for(study: Study, games: list[Game]) -> list[Prediction]:
    pairings = pairings_of(parse_agent(study.agent))
    starts = [Position.start(game.rules) for game in games]
    wanted = [(start, first, second) for start in starts for first, second in pairings]
    pools_by_game = portions(pools.find_pools(wanted, seed=study.model_seed), len(pairings))
    return [
        Prediction(
            study=study,
            game=game,
            self_play=self_play,
            size=study.pool_size,
            as_first=as_first,
            as_second=as_second,
            size_against_random=GAMES_AGAINST_RANDOM,
        )
        for game, (self_play, as_first, as_second) in zip(games, pools_by_game, strict=True)
    ]
