"""The steps of a pair's matches, and the match that a step is about."""

from django.db.models import QuerySet

from experiments.blocks.games import create_trials
from experiments.models import Step
from experiments.tasks.play.models import Match, Player, Seating
from experiments.tasks.play.settings import settings_of
from groundwork.queries import prepared


def match_steps(player: Player) -> list[Step]:
    """For a player who has just been paired. It gives them a trial for each match."""
    assert player.pair
    settings = settings_of(player.block)
    condition = player.pair.condition
    matches = list(player.pair.matches.select_related("game").order_by("number"))
    games = [match.game for match in matches]
    trials = create_trials(player.block, player.participant, games, condition)
    Seating.objects.bulk_create(
        Seating(trial=trial, match=match, seat=match.seat_of(player.pk))
        for trial, match in zip(trials, matches, strict=True)
    )
    steps = []
    for trial, match in zip(trials, matches, strict=True):
        # Only a game's first match brings new rules to read.
        waits = {"read": settings.read_seconds if match.round == 1 else 0, "play": 0}
        if condition and not match.practice:
            waits |= {"review": settings.review_seconds, "rate": 0, "skill": 0}
        steps += [Step(name=name, trial=trial, wait_seconds=wait) for name, wait in waits.items()]
    return steps


def match_at(step: Step) -> tuple[Match, int]:
    """The step's match, and the participant's seat in it."""
    assert step.trial_id
    [seating] = _seating_in(step.trial_id)
    return seating.match, seating.seat


@prepared
def _seating_in(trial_id: int) -> QuerySet[Seating]:
    return Seating.objects.select_related("match__game", "match__pair").filter(trial=trial_id)
