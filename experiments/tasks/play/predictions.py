"""What the model makes of each finished match: every position, and every draw offer."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from experiments.models import Study
from experiments.predictions.queueing import queue_unqueued, storing_for
from experiments.tasks.play.models import DrawOffer, Match, Move
from games import Position
from games.models import Game
from games.position import replay
from groundwork.jobs.models import Job
from modeling import Agent, parse_agent, pools
from modeling.distributions import distribution_ids
from modeling.simulation import batch_size

JOB_KIND = "predict_match"
GAMES_FROM_AN_OFFER = 400
_GAMES_OF_EFFORT_A_MATCH = 50  # about one match in eight has an offer
_MOST_MOVES_A_CHUNK = 2000


def queue_matches(study: Study) -> list[Job]:
    """Queue the finished matches that are neither done nor queued; return the jobs to wait for."""
    return _queue(study, Match.objects.filter(pair__study=study).exclude(ending=""))


@transaction.atomic
def _queue(study: Study, ended: QuerySet[Match]) -> list[Job]:
    study.lock()
    new = list(ended.filter(needs_job=True).values_list("pk", flat=True))
    Match.objects.filter(pk__in=new).update(needs_job=False)
    wanted = ended.exclude(predicted_by=_settings_of(study)).order_by("pk")
    ids = wanted.values_list("pk", flat=True)
    size = _matches_per_chunk(study, wanted)
    return queue_unqueued(study, JOB_KIND, "Move predictions", "match_id", ids, per_chunk=size)


def _matches_per_chunk(study: Study, matches: QuerySet[Match]) -> int:
    """For a quick agent, claiming a chunk and storing its results cost more than a match does."""
    agent = parse_agent(study.agent)
    sizes = []
    for game in Game.objects.filter(pk__in=matches.values("game")):
        by_effort = batch_size(game.rules, agent, agent) // _GAMES_OF_EFFORT_A_MATCH
        sizes.append(min(by_effort, _MOST_MOVES_A_CHUNK // game.rules.cells))
    return max(1, min(sizes, default=1))


def queue_new_matches() -> None:
    """Ending a match only marks it, because waking a worker must not hold up a move."""
    by_study = defaultdict(list)
    for match_id, study_id in Match.objects.filter(needs_job=True).values_list("pk", "pair__study"):
        by_study[study_id].append(match_id)
    for study in Study.objects.filter(pk__in=by_study):
        _queue(study, Match.objects.filter(pk__in=by_study[study.pk]))


def predict_match(*, match_id: int, others: Sequence[int] = ()) -> None:
    """The others are further matches of its study."""
    matches = Match.objects.filter(pk__in=[match_id, *others])
    study = Study.objects.filter(pk__in=matches.values("pair__study")).first()
    if not study:  # previews that have been removed
        return
    agent = parse_agent(study.agent)
    reached = {
        match.pk: replay(match.game.rules, match.cells)
        for match in matches.prefetch_related("game")
    }
    moves = list(Move.objects.filter(match__in=reached).order_by("match_id", "number"))
    before_each = [reached[move.match_id][move.number - 1] for move in moves]
    found = distribution_ids(before_each, agent, seed=study.model_seed)
    for move, distribution_id in zip(moves, found, strict=True):
        move.distribution_id = distribution_id
    offers = list(DrawOffer.objects.filter(match__in=reached).order_by("match_id", "number"))
    offered_at = {offer: reached[offer.match_id][offer.pieces] for offer in offers}
    _play_on(offered_at, agent, seed=study.model_seed)
    with storing_for(study):
        still_there = set(matches.values_list("pk", flat=True))
        # These rows exist, so this only updates them, several times as fast as `bulk_update`.
        Move.objects.bulk_create(
            [move for move in moves if move.match_id in still_there],
            update_conflicts=True,
            unique_fields=["pk"],
            update_fields=["distribution"],
        )
        DrawOffer.objects.bulk_update(offers, ["pool"])
        matches.update(predicted_by=_settings_of(study))


def _play_on(offered_at: dict[DrawOffer, Position], agent: Agent, *, seed: int) -> None:
    """Give each offer a full pool of self-play from its position, unless the game was over."""
    offers = [offer for offer, position in offered_at.items() if not position.outcome]
    wanted = [(offered_at[offer], agent, agent) for offer in offers]
    found = list(pools.find_pools(wanted, seed=seed))
    for offer, pool in zip(offers, found, strict=True):
        offer.pool = pool
    for batch in list(pools.all_missing_batches((pool, GAMES_FROM_AN_OFFER) for pool in found)):
        pools.fill_batch(**batch)


def _settings_of(study: Study) -> str:
    return f"{study.agent}|{study.model_seed}"
