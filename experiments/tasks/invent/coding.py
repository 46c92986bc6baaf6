"""What a researcher does with inventions: gives each a code, and saves them as a set."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from experiments.researchers import history
from experiments.tasks.invent.models import Coding, CreatedGame
from games import format_code, parse_code
from games.models import GameSet
from groundwork.errors import InputError, Refused

CATEGORY = "invented"


@transaction.atomic
def set_coding(
    user: Any, invention: CreatedGame, coding: str, code: str = "", *, shown: str
) -> None:
    """`shown` is its `state` on the page that was sent, so that a stale page overwrites nothing."""
    if coding == Coding.RESEARCHER and not code.strip():
        raise InputError("Give a code, such as 6x7, 4 G.")
    wanted = CreatedGame(coding=coding, code=format_code(parse_code(code)) if code else "")
    study = invention.participant.study
    study.lock()
    stored = CreatedGame.objects.filter(pk=invention.pk).first()
    if not stored:
        raise Refused("This invention has been erased.")
    if stored.coding == Coding.PARTICIPANT:
        raise Refused("Its author built this game, so its code is their answer and stays.")
    if stored.state == wanted.state:  # a second press
        return
    if stored.state != shown:
        raise Refused(
            f"Somebody has made it “{stored.state}” meanwhile. Save again to replace that."
        )
    CreatedGame.objects.filter(pk=invention.pk).update(coding=wanted.coding, code=wanted.code)
    history.record(user, study, f"The invention of {invention.participant}: {wanted.state}.")


def save_as_set(name: str, inventions: Iterable[CreatedGame]) -> GameSet:
    """Of those that have a code. A game that several people invented comes once."""
    codes = [invention.code for invention in inventions if invention.code]
    if not codes:
        raise Refused("No invention has a code yet.")
    return GameSet.of(name, dict.fromkeys(codes, CATEGORY))
