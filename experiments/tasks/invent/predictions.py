"""What the study's agent makes of the inventions that have a code."""

from collections.abc import Iterable

from django.db import transaction

from experiments.models import Study
from experiments.predictions.queueing import queue_missing
from experiments.predictions.self_play import pairings_of
from experiments.predictions.stored import Predicted, predicted_from
from experiments.tasks.invent.models import CreatedGame
from games import Position, parse_code
from groundwork.jobs.models import Job
from groundwork.portions import portions
from modeling import parse_agent, pools
from modeling.agents.base import unknown_to
from modeling.funness import GAMES_AGAINST_RANDOM

JOB_KIND = "play_inventions"


def _wanted(study: Study, code: str) -> list[tuple[pools.Players, int]]:
    """With its size, each pool that a game's funness features need."""
    agent = parse_agent(study.agent)
    start = Position.start(parse_code(code))
    if unknown_to(agent, start.rules):
        return []
    players = [(start, first, second) for first, second in pairings_of(agent)]
    sizes = [study.pool_size, GAMES_AGAINST_RANDOM, GAMES_AGAINST_RANDOM]
    return list(zip(players, sizes, strict=True))


def _codes_in(study: Study) -> list[str]:
    coded = CreatedGame.objects.filter(participant__study=study).exclude(code="")
    return list(coded.order_by("code").values_list("code", flat=True).distinct())


def queue_inventions(study: Study) -> list[Job]:
    """Return the jobs to wait for."""
    wanted = [pool for code in _codes_in(study) for pool in _wanted(study, code)]
    found = list(pools.find_pools((players for players, _ in wanted), seed=study.model_seed))
    missing = pools.all_missing_batches(zip(found, (size for _, size in wanted), strict=True))
    chunks = list(pools.as_chunks(missing, found))
    with transaction.atomic():
        study.lock()
        return queue_missing(study, JOB_KIND, "Predictions of inventions", chunks)


def predictions_of(study: Study, codes: Iterable[str]) -> dict[str, Predicted]:
    """For the games whose simulations are all there."""
    predicted = {}
    for portion in portions(dict.fromkeys(filter(None, codes)), 100):
        wanted = {code: _wanted(study, code) for code in portion}
        all_players = [players for of_a_game in wanted.values() for players, _ in of_a_game]
        found = pools.stored_pools(all_players, seed=study.model_seed)
        stored = dict(zip(all_players, found, strict=True))
        for code, of_a_game in wanted.items():
            sized = [(stored[players], size) for players, size in of_a_game]
            prediction = predicted_from(sized) if sized else None
            if prediction:
                predicted[code] = prediction
    return predicted
