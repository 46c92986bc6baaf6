"""Which set and condition a pair gets: always those that are furthest from the target."""

import math
from collections import Counter
from datetime import timedelta
from random import Random

from django.db.models import Count, QuerySet
from django.utils import timezone

from experiments.blocks.games import set_problems
from experiments.models import Participant, Step, Study, StudySet, Trial
from experiments.models.choices import CUT_SHORT
from experiments.recruiting.recruiters import PROLIFIC, recruiter_of
from experiments.tasks.play.models import Pair, Player, PlayStudy

_TIME_TO_THE_LOBBY = timedelta(minutes=2)
_Opponents = PlayStudy.Opponents
# For each setting, the arms of the study: False is against people, True against the model.
_ARMS: dict[str, list[bool]] = {
    _Opponents.PEOPLE: [False],
    _Opponents.FALLBACK: [False],
    _Opponents.MODEL: [True],
    _Opponents.BOTH: [False, True],
}


def problems(study: Study) -> list[str]:
    found = set_problems(study)
    if study.playstudy.lobby_seconds > 60 * study.idle_minutes:
        found.append("The time in the lobby must not be longer than the idle minutes.")
    if not study.condition and study.quiz_items.exclude(condition="").exists():
        found.append("Its quiz comes before a pair has a condition: set every item to Both.")
    return found


def warnings(study: Study) -> list[str]:
    design, recruiter = study.playstudy, recruiter_of(study)
    found = []
    for way_out in study.exits.filter(reason__in=CUT_SHORT, earns_reward=False):
        if recruiter.gives_credit:
            found.append(f"The exit “{way_out}” earns no credit, though the person did no wrong.")
        elif way_out.amount < study.reward:
            found.append(
                f"The exit “{way_out}” pays {way_out.amount}, which is less than the reward."
            )
    lobby_pay = design.lobby_pay * design.lobby_seconds / 3600
    best_exit = max(way_out.amount for way_out in study.exits.all())
    if (most := lobby_pay + design.win_bonus * study.games_each + best_exit) > study.bonus_cap:
        found.append(f"A person can earn {most:.2f}, which is over the cap per person.")
    if recruiter == PROLIFIC and design.opponents != _Opponents.PEOPLE:
        found.append(
            "A concealed model opponent is deception. Prolific allows that only with its "
            "prescreener for people who agree to it."
        )
    return found


def has_room(study: Study) -> bool:
    return max(_free_places(study, Participant.Kind.HUMAN).values()) > 0


def places(study: Study) -> int:
    sizes = [1 if against_model else 2 for against_model in _ARMS[study.playstudy.opponents]]
    in_a_cell = sum(size * math.ceil(study.target / size) for size in sizes)
    return in_a_cell * len(study.conditions) * study.sets.count()


def assign(participant: Participant, rng: Random) -> list[Step]:
    """Games and condition come with the partner. Until then, the steps only show the progress."""
    study, design = participant.study, participant.study.playstudy
    free = _free_places(study, participant.kind)
    participant.condition = participant.condition or study.condition
    participant.save()
    meets_model = max(free, key=lambda arm: (free[arm], rng.random()))
    Player.objects.create(participant=participant, meets_model=meets_model)
    return lobby_steps(design)


def lobby_steps(design: PlayStudy) -> list[Step]:
    return [Step(name="lobby"), *match_steps(design, [None] * design.games_each)]


def match_steps(design: PlayStudy, trials: list[Trial] | list[None]) -> list[Step]:
    waits = {"read": design.read_seconds, "review": design.review_seconds}
    return [
        Step(name=name, trial=trial, wait_seconds=waits.get(name, 0))
        for trial in trials
        for name in ("read", "play", "review", "rate", "skill")
    ]


def choose_cell(
    study: Study, first: Participant, *, against_model: bool, rng: Random
) -> tuple[str, StudySet]:
    """The condition and the set for a new pair. A preview keeps the condition that it asked for."""
    pairs = _pairs_by_cell(study, first.kind, against_model)
    conditions = [first.condition] if first.condition else study.conditions
    cells = [(condition, own) for condition in conditions for own in study.sets.all()]
    return min(cells, key=lambda cell: (pairs[cell[0], cell[1].pk], rng.random()))


def _pairs_by_cell(study: Study, kind: str, against_model: bool) -> Counter[tuple[str, int]]:
    """A pair that was cut short, or has lost somebody, has its places given out again."""
    lost = study.participants.exclude(pk__in=study.participants.with_a_place().values("pk"))
    pairs = study.pairs.filter(kind=kind, ending__in=["", Pair.Ending.COMPLETED])
    pairs = pairs.exclude(pk__in=lost.filter(player__pair__isnull=False).values("player__pair"))
    pairs = pairs.exclude(model_agent="") if against_model else pairs.filter(model_agent="")
    counts = pairs.values_list("condition", "game_set").annotate(Count("pk"))
    return Counter({(condition, game_set): count for condition, game_set, count in counts})


def _free_places(study: Study, kind: str) -> dict[bool, int]:
    """Per arm, how many more participants the target needs than are paired or on their way."""
    cells = [(condition, own.pk) for condition in study.conditions for own in study.sets.all()]
    unpaired = study.participants.filter(kind=kind, player__pair=None).with_a_place()
    free = {}
    for against_model in _ARMS[study.playstudy.opponents]:
        size, pairs = 1 if against_model else 2, _pairs_by_cell(study, kind, against_model)
        missing = sum(max(0, math.ceil(study.target / size) - pairs[cell]) for cell in cells)
        coming = unpaired.filter(player__meets_model=against_model).count()
        free[against_model] = size * missing - coming
    if False in free and _lacks_a_partner(unpaired.filter(player__meets_model=False)):
        free[False] = max(free[False], 1)
    return free


def _lacks_a_partner(unpaired: QuerySet[Participant]) -> bool:
    """Whoever holds the other place may have left, so one newcomer at a time is let in."""
    waiting = Player.objects.filter(participant__in=unpaired, lobby_until__isnull=False)
    last = waiting.order_by("queued_at").last()
    if not last or not last.queued_at or waiting.filter(connected=True).count() > 1:
        return False
    since = max(last.queued_at, timezone.now() - _TIME_TO_THE_LOBBY)
    return not unpaired.filter(started_at__gt=since).exists()
