from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.db import transaction

from experiments.design.presets import add_sets, condition_of, furnish
from experiments.models import Condition, ExitReason
from experiments.models.choices import CUT_SHORT
from experiments.tasks.play import wording
from experiments.tasks.play.models import PlayStudy
from games.catalogue import PLAY_SETS

PRESETS = {
    "both": "Live play, with each pair judging either outcomes or fun",
    Condition.OUTCOME.value: "Live play, then: who wins, and how likely is a draw?",
    Condition.FUN.value: "Live play, then: how fun is the game?",
}
# At about the paper's rate: 25 minutes in all, of which the instructions take 2.
_PAY = {"reward": Decimal("5.25"), "lobby_pay": Decimal("12.50")}
_FOR_INSTRUCTIONS = Decimal("0.45")


@transaction.atomic
def create_study(
    preset: str, *, sets: Iterable[Iterable[str]] = PLAY_SETS, **fields: Any
) -> PlayStudy:
    """A draft with the paper's design, on the paper's sets unless others are given."""
    study = PlayStudy(kind="play", condition=condition_of(preset), **_PAY | fields)
    furnish(study, wording.QUIZ, wording.SURVEY)
    add_sets(study, sets)
    study.exits.filter(reason=ExitReason.NO_PARTNER).update(amount=_FOR_INSTRUCTIONS)
    study.exits.filter(reason__in=CUT_SHORT).update(amount=study.reward)
    return study
