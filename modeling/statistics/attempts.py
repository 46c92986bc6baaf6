"""A scratchpad's log as the games that somebody tried on it.

Anybody can move at any time there, so an attempt is a game only as far as it keeps to the rules.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from games import Position, Rules

FINISHED = "finished"
PLAYED_ON = "played_on"  # finished, and then more pieces were added
LEFT = "left_unfinished"
OUT_OF_TURN = "out_of_turn"  # before the end, a piece broke the rules
FATES = (FINISHED, PLAYED_ON, LEFT, OUT_OF_TURN)

Event = tuple[str, int, str]  # action, cell, colour
Piece = tuple[int, str]  # cell, colour


class Attempt(NamedTuple):
    moves: tuple[int, ...]  # its first pieces, as far as they are a legal game
    pieces: int
    fate: str

    @property
    def is_finished(self) -> bool:
        return self.fate in (FINISHED, PLAYED_ON)


def as_shown(rules: Rules) -> Rules:
    """People see a larger part of an infinite board than the agents usually play on."""
    rows, cols = rules.shown_size
    return replace(rules, rows=rows, cols=cols, infinite=False)


def attempts_in(log: Iterable[Event], rules: Rules) -> list[Attempt]:
    """Of the branches that undoing makes, an attempt is the one that got furthest."""
    start = Position.start(rules)
    attempts = []
    for branches in _branches_by_attempt(log):
        latest_first = [_replay(start, pieces) for pieces in reversed(branches)]
        attempts.append(max(latest_first, key=_progress))
    return attempts


def _progress(attempt: Attempt) -> tuple[bool, int]:
    return attempt.is_finished, len(attempt.moves)


def _branches_by_attempt(log: Iterable[Event]) -> Iterator[list[tuple[Piece, ...]]]:
    """An attempt lasts until the board is empty again, whether by clearing or by undoing."""
    board: list[Piece] = []
    branches = []
    has_grown = False
    for action, cell, colour in [*log, ("clear", 0, "")]:
        if action == "place":
            board.append((cell, colour))
            has_grown = True
        elif action != "swap" and board:  # a swap shows in the colour of the next piece
            if has_grown:
                branches.append(tuple(board))
                has_grown = False
            board = board[:-1] if action == "undo" else []
            if not board:
                yield branches
                branches = []


def _replay(position: Position, pieces: Sequence[Piece]) -> Attempt:
    """Whichever colour begins is the first player."""
    _, first_colour = pieces[0]
    for cell, colour in pieces:
        if position.outcome:
            return Attempt(position.moves, len(pieces), PLAYED_ON)
        seat = 1 if colour == first_colour else 2
        # Two tabs can each put a piece on one cell.
        if seat != position.seat or cell not in position.legal_moves:
            return Attempt(position.moves, len(pieces), OUT_OF_TURN)
        position = position.play(cell)
    return Attempt(position.moves, len(pieces), FINISHED if position.outcome else LEFT)
