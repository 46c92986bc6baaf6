"""Stored values of each move in a position: proved once, and tried again only with more time."""

import hashlib
from collections.abc import Sequence

from django.db import transaction

from games import Position, format_code, parse_code
from modeling import solver
from modeling.models import MoveProof
from modeling.move_values import MoveValues, solve_moves


def stored_move_values(positions: Sequence[Position]) -> list[MoveValues | None]:
    """None for a position that the solver has not tried yet."""
    pairs = zip(positions, _stored(positions), strict=True)
    return [_values_in(proof, position) if proof else None for position, proof in pairs]


def worth_trying(positions: Sequence[Position], seconds: float) -> list[Position]:
    """Those that have an unproved move, and have had less time or an older solver."""
    pairs = zip(positions, _stored(positions), strict=True)
    return [position for position, proof in pairs if not _is_settled(proof, position, seconds)]


def _is_settled(proof: MoveProof | None, position: Position, seconds: float) -> bool:
    if proof is None or proof.solver_version not in solver.SOUND_VERSIONS:
        return False
    has_had_time = proof.solver_version == solver.VERSION and proof.seconds >= seconds
    return has_had_time or None not in _values_in(proof, position).by_cell.values()


def prove_moves(*, game: str, moves: list[int], seconds: float) -> None:
    position = Position.start(parse_code(game), moves)
    if not worth_trying([position], seconds):
        return
    found = solve_moves(position, seconds=seconds).by_cell
    fresh = {
        "game": game,
        "moves": ",".join(map(str, moves)),
        "solver_version": solver.VERSION,
        "values": [found.get(cell) for cell in range(position.rules.cells)],
        "seconds": seconds,
    }
    with transaction.atomic():
        proofs = MoveProof.objects.select_for_update()
        proof, _ = proofs.get_or_create(key=_key_of(position), defaults=fresh)
        if proof.solver_version in solver.SOUND_VERSIONS:  # a bonus may rest on what is proved
            fresh["values"] = [
                found.get(cell) if value is None else value
                for cell, value in enumerate(proof.values)
            ]
        if proof.solver_version == solver.VERSION:
            fresh["seconds"] = max(seconds, proof.seconds)
        proofs.filter(pk=proof.pk).update(**fresh)


def _stored(positions: Sequence[Position]) -> list[MoveProof | None]:
    keys = [_key_of(position) for position in positions]
    stored = MoveProof.objects.in_bulk(keys, field_name="key")
    return [stored.get(key) for key in keys]


def _values_in(proof: MoveProof, position: Position) -> MoveValues:
    return MoveValues({cell: proof.values[cell] for cell in position.legal_moves})


def _key_of(position: Position) -> str:
    name = f"{format_code(position.rules)}|{position.moves}"
    return hashlib.sha256(name.encode()).hexdigest()
