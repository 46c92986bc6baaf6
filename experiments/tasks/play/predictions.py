"""What the model makes of each finished match: every position, and every draw offer."""

from django.db import transaction

from experiments.models import Study
from experiments.predictions.queueing import queue_unqueued, storing_for
from experiments.tasks.play.models import Match, Move
from games.position import replay
from groundwork.jobs.models import Job
from modeling import parse_agent, pools
from modeling.distributions import find_distributions

JOB_KIND = "predict_match"
GAMES_FROM_AN_OFFER = 400


@transaction.atomic
def queue_matches(study: Study) -> list[Job]:
    """Queue the finished matches that are neither done nor queued; return the jobs to wait for."""
    study.lock()
    ended = Match.objects.filter(pair__study=study).exclude(ending="")
    new = list(ended.filter(needs_job=True).values_list("pk", flat=True))
    Match.objects.filter(pk__in=new).update(needs_job=False)
    wanted = ended.exclude(predicted_by=_settings_of(study)).order_by("pk")
    ids = wanted.values_list("pk", flat=True)
    return queue_unqueued(study, JOB_KIND, "Move predictions", "match_id", ids)


def queue_new_matches() -> None:
    """Ending a match only marks it, because waking a worker must not hold up a move."""
    studies = Match.objects.filter(needs_job=True).values("pair__study")
    for study in Study.objects.filter(pk__in=studies):
        queue_matches(study)


def predict_match(*, match_id: int) -> None:
    match = Match.objects.select_related("game", "pair__study").filter(pk=match_id).first()
    if not match:  # a preview that has been removed
        return
    study = match.pair.study
    agent = parse_agent(study.agent)
    moves = list(match.moves.all())
    positions = replay(match.game.rules, match.cells)
    found = find_distributions(positions[:-1], agent, seed=study.model_seed)
    for move, distribution in zip(moves, found, strict=True):
        move.distribution = distribution
    offers = list(match.offers.all())
    for offer in offers:
        position = positions[offer.pieces]
        if not position.outcome:
            offer.pool = pools.find_pool(position, agent, agent, seed=study.model_seed)
            for batch in list(pools.missing_batches(offer.pool, GAMES_FROM_AN_OFFER)):
                pools.fill_batch(**batch)
    with storing_for(study):
        Move.objects.bulk_update(moves, ["distribution"])
        match.offers.bulk_update(offers, ["pool"])
        Match.objects.filter(pk=match_id).update(predicted_by=_settings_of(study))


def _settings_of(study: Study) -> str:
    return f"{study.agent}|{study.model_seed}"
