"""Which set and condition a pair gets: always those that are furthest from the target."""

import math
from collections import Counter
from random import Random

from django.db.models import Count

from experiments.models import ExitReason, Participant, Step, Study, StudySet, Trial
from experiments.play.models import Pair, Player, PlayStudy
from experiments.sets import set_problems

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
    blameless = [ExitReason.PARTNER_LEFT, ExitReason.TECHNICAL_FAULT]
    return [
        f"The exit “{way_out}” pays {way_out.amount}, which is less than the reward."
        for way_out in study.exits.filter(reason__in=blameless, amount__lt=study.reward)
    ]


def has_room(study: Study) -> bool:
    return max(_free_places(study, Participant.Kind.HUMAN).values()) > 0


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
    return free
