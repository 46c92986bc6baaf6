"""Proving a game's value: who wins if both play perfectly."""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from games import Position, Rules, parse_code
from groundwork.errors import InputError
from modeling.simulation import Simulations

# Raise it when a stored answer could be wrong, or the search would take other positions.
VERSION = 1
DEFAULT_SECONDS = 60
MAX_SECONDS = 86_400
REPORT_POSITIONS = 200_000  # a report's budget for each game
ESTIMATE_GAMES = 50
SEARCH = "proof-number search"

_POSITIONS_A_TURN = 10_000  # a fraction of a second
_LARGEST_TABLE = 2**22  # entries; 100 MB for each player's question
_PAIRING_TRIES = 300


@dataclass(frozen=True)
class Solution:
    value: int | None  # player 1's: 1, 0 or -1; None if nothing was proved
    method: str
    seconds: float  # of CPU time
    positions: int = 0  # searched. A proof takes the same number on every machine


class _Question:
    """Can one side force a win? `answer` is None until that is known."""

    def __init__(self, position: Position, side: int) -> None:
        from modeling.kernels.proofs import search, table, windows

        self.grid = windows.make_grid(position)
        self.search = np.zeros(1, search.SEARCH)[0]
        self.search["attacker"] = side
        self.method = SEARCH
        self.table = table.make_table(min(_LARGEST_TABLE, 4 << 2 * len(position.legal_moves)))
        self.answer: bool | None = None

    def take_turn(self, number: int) -> None:
        from modeling.kernels.proofs.search import advance

        if number == 0:
            self._try_shortcuts()
            return
        positions = min(_POSITIONS_A_TURN, 10**number)  # the other question may be an easy one
        proof, disproof = advance(self.grid, self.search, self.table, positions)
        self.answer = None if proof and disproof else not proof

    def _try_shortcuts(self) -> None:
        from modeling.kernels.proofs import pairing, tactics

        grid = self.grid
        survey = self.search["survey"]
        generator = self.search["generator"]
        side = int(self.search["attacker"])
        verdict = tactics.judge(grid, survey, side, generator)
        if verdict == tactics.OPEN and grid["moves"] >= grid["alternates_from"]:
            # The player whose line would give `side` the win.
            line_maker = 1 - side if grid["misere"] else side
            tries = range(_PAIRING_TRIES)
            if any(
                pairing.find_pairing(grid, survey["pairing"], line_maker, generator) for _ in tries
            ):
                verdict = tactics.PAIRED
        names = {
            tactics.NO_LINE: "no room for a line",
            tactics.ERDOS_SELFRIDGE: "Erdos-Selfridge bound",
            tactics.PAIRED: "pairing strategy",
        }
        if verdict in names:
            self.answer = False
            self.method = names[verdict]


def require_seconds(seconds: float) -> None:
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(
            f"The seconds must be above 0 and at most {MAX_SECONDS:,}, not {seconds:g}."
        )


def solve(
    start: Rules | Position,
    *,
    seconds: float = DEFAULT_SECONDS,
    pause: Callable[[], object] = lambda: None,
) -> Solution:
    """Search for about `seconds` of CPU time. `pause` is called often, and is not timed."""
    require_seconds(seconds)
    return _search(start, pause, seconds=seconds)


def solve_within(
    start: Rules | Position, positions: int, pause: Callable[[], object] = lambda: None
) -> Solution:
    """The answer is the same on every machine: a proof that took more `positions` is none."""
    found = _search(start, pause, positions=positions)
    if found.positions > positions:
        return Solution(None, "", found.seconds, positions)
    return found


def _search(
    start: Rules | Position,
    pause: Callable[[], object],
    *,
    seconds: float = math.inf,
    positions: float = math.inf,
) -> Solution:
    """The limits only end the search, and never steer it."""
    position = start if isinstance(start, Position) else Position.start(start)
    if position.outcome:
        return Solution(position.outcome.payoff, "the game is over", 0)
    compile_kernels()
    questions = [_Question(position, side) for side in range(2)]
    spent = 0.0
    for turn in itertools.count():
        began = time.thread_time()
        for question in questions:
            if question.answer is None and not any(other.answer for other in questions):
                question.take_turn(turn)
        spent += time.thread_time() - began
        answers = [question.answer for question in questions]
        searched = sum(int(question.search["positions"]) for question in questions)
        is_spent = spent >= seconds or searched > positions
        if True in answers or None not in answers or (turn and is_spent):
            break
        pause()
    if True in answers:
        value = 1 if answers[0] else -1
        method = SEARCH
    elif None in answers:
        return Solution(None, "", spent, searched)
    else:
        value = 0
        method = " and ".join(sorted({question.method for question in questions}))
    return Solution(value, method + _scope(position.rules), spent, searched)


def estimate_value(rules: Rules, games: Simulations) -> Solution:
    """The paper's rule, which proves nothing: games of MCTS average within 0.01 of a value."""
    value = round(games.payoff) if abs(games.payoff - round(games.payoff)) <= 0.01 else None
    return Solution(
        value, f"estimate from {len(games)} games of MCTS{_scope(rules)}", games.seconds
    )


def _scope(rules: Rules) -> str:
    """A value of the stand-in says nothing of the board with no edges."""
    return f" (on the {rules.rows}x{rules.cols} stand-in)" if rules.infinite else ""


@cache
def compile_kernels() -> None:
    """So that compiling is not counted as solving."""
    question = _Question(Position.start(parse_code("3x3, 3"), [4]), 0)
    question.take_turn(0)
    question.take_turn(1)
