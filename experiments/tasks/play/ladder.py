"""Model opponents from weak to strong. One agent, or one mixture, is a ladder of one rung."""

from typing import Any

from django import forms

from experiments.tasks.play.models import Match
from groundwork.text_fields import LinesField
from modeling import BadAgent
from modeling.mixtures import parse_mixture

MAX_RUNGS = 10


class LadderField(LinesField):
    """One rung stays a plain text, as in designs that know no ladders."""

    def clean(self, value: Any) -> str | list[str]:
        lines = [line for line in super().clean(value).split("\n") if line.strip()]
        if len(lines) > MAX_RUNGS:
            raise forms.ValidationError(f"A ladder has at most {MAX_RUNGS} agents.")
        try:
            rungs = [str(parse_mixture(line)) for line in lines]
        except BadAgent as error:
            raise forms.ValidationError(str(error)) from None
        return rungs if len(rungs) > 1 else rungs[0]


def rung_for(match: Match, rungs: int) -> int:
    """From 1. It goes up with each win of the person's so far, and down with each loss."""
    earlier = match.pair.matches.filter(number__lt=match.number, practice=False)
    rung = 1
    for decided in earlier.exclude(winner=None).order_by("number"):
        has_lost = decided.winner == decided.seat_of(None)
        rung = max(rung - 1, 1) if has_lost else min(rung + 1, rungs)
    return rung
