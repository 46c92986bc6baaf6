"""Stored game values: proved once, and tried again only with more time or more positions."""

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
    """A value that an older solver proved still holds, but what it left open is worth a new try."""
    proved = Q(value__isnull=False, solver_version__in=solver.SOUND_VERSIONS)
    rows = Proof.objects.filter(proved | Q(solver_version=solver.VERSION))
    return {proof.game: proof for proof in sorted(rows, key=_what_it_tells)}


def _what_it_tells(proof: Proof) -> tuple[bool, int]:
    return proof.value is not None, proof.solver_version


def missing_proofs(codes: Iterable[str], seconds: float) -> list[dict[str, object]]:
    """The arguments of `prove` for each game that is unproved and has had less time."""
    solver.require_seconds(seconds)
    done = {
        code
        for code, proof in stored_proofs().items()
        if proof.value is not None or proof.seconds >= seconds
    }
    return [{"game": code, "seconds": seconds} for code in dict.fromkeys(codes) if code not in done]


def values_within(positions: int) -> dict[str, int | None]:
    """What `solve_within` would answer, for each game where a stored proof tells."""
    values: dict[str, int | None] = {}
    for code, proof in stored_proofs().items():
        if proof.proved_within is not None:
            values[code] = proof.value if proof.proved_within <= positions else None
        elif proof.unproved_within >= positions:
            values[code] = None
    return values


def missing_within(codes: Iterable[str], positions: int) -> list[dict[str, object]]:
    """The arguments of `prove` for each game that `values_within` lacks."""
    done = values_within(positions)
    return [
        {"game": code, "positions": positions} for code in dict.fromkeys(codes) if code not in done
    ]


def prove(*, game: str, seconds: float = 0, positions: int = 0, alone: bool = False) -> None:
    """Within some `positions`, or else some `seconds`.

    A worker runs other jobs in the solver's pauses. A request or a command works `alone`.
    """
    pause = (lambda: None) if alone else partial(_give_way, time.monotonic())
    if positions:
        if missing_within([game], positions):
            _store(game, solver.solve_within(parse_code(game), positions, pause))
    elif missing_proofs([game], seconds):
        _store(game, solver.solve(parse_code(game), seconds=seconds, pause=pause))


def _store(game: str, found: solver.Solution) -> None:
    """Only what is new, since another worker may have stored more meanwhile."""
    stored, _ = Proof.objects.get_or_create(
        game=game, solver_version=solver.VERSION, defaults={"seconds": 0}
    )
    row = Proof.objects.filter(pk=stored.pk)
    if found.value is None:
        row.filter(value=None, seconds__lt=found.seconds).update(seconds=found.seconds)
        row.filter(unproved_within__lt=found.positions).update(unproved_within=found.positions)
    else:
        row.filter(proved_within=None).update(
            value=found.value,
            method=found.method,
            seconds=found.seconds,
            proved_within=found.positions,
        )


def _give_way(since: float) -> None:
    """A game may take hours, so other jobs get a head start and then half of the time."""
    while True:
        require_active()
        share = _HEAD_START + (time.monotonic() - since) / 2
        if not run_next_chunk(Q(seconds__lt=share) & ~Q(kind=JOB_KIND)):
            return
