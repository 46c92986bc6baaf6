"""Stored game values: proved once, and tried again only with more time."""

import time
from collections.abc import Iterable
from functools import partial

from django.db.models import Q

from games import parse_code
from groundwork.jobs.chunks import run_next_chunk
from groundwork.jobs.running import require_active
from modeling import solver
from modeling.models import Proof

JOB_KIND = "solve"
_HEAD_START = 30  # seconds


def stored_proofs() -> dict[str, Proof]:
    return {proof.game: proof for proof in Proof.objects.filter(solver_version=solver.VERSION)}


def missing_proofs(codes: Iterable[str], seconds: float) -> list[dict[str, object]]:
    """The arguments of `prove` for each game that is unproved and has had less time."""
    solver.require_seconds(seconds)
    done = {
        code
        for code, proof in stored_proofs().items()
        if proof.value is not None or proof.seconds >= seconds
    }
    return [{"game": code, "seconds": seconds} for code in dict.fromkeys(codes) if code not in done]


def prove(*, game: str, seconds: float, alone: bool = False) -> None:
    """A worker runs other jobs in the solver's pauses. A request or a command works `alone`."""
    if not missing_proofs([game], seconds):
        return
    pause = (lambda: None) if alone else partial(_give_way, time.monotonic())
    found = vars(solver.solve(parse_code(game), seconds=seconds, pause=pause))
    stored, _ = Proof.objects.get_or_create(
        game=game, solver_version=solver.VERSION, defaults=found
    )
    unproved = Proof.objects.filter(pk=stored.pk, value=None)
    if found["value"] is not None or found["seconds"] > stored.seconds:
        unproved.update(**found)


def _give_way(since: float) -> None:
    """A game may take hours, so other jobs get a head start and then half of the time."""
    while True:
        require_active()
        share = _HEAD_START + (time.monotonic() - since) / 2
        if not run_next_chunk(Q(seconds__lt=share) & ~Q(kind=JOB_KIND)):
            return
