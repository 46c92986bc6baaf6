"""Proving a game's value: who wins if both play perfectly."""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from games import Position, Rules, format_code, parse_code
from groundwork.errors import InputError
from modeling.simulation import Simulations

# Raise it when the search would take other positions, or could prove more.
VERSION = 2
SOUND_VERSIONS = (1, VERSION)  # what they have proved still holds
DEFAULT_SECONDS = 60
MAX_SECONDS = 86_400
REPORT_POSITIONS = 200_000  # a report's budget for each game
ESTIMATE_GAMES = 50

_POSITIONS_A_TURN = 10_000  # a fraction of a second
# From this turn, each question has had a report's whole budget. So no report depends on `LATE`.
_LATE_TURN = 25


@dataclass(frozen=True)
class Solution:
    value: int | None  # player 1's: 1, 0 or -1; None if nothing was proved
    method: str
    seconds: float  # of CPU time
    positions: int = 0  # searched. A proof takes the same number on every machine


class _Question:
    """Can one side force a win? `answer` is None until that is known."""

    def __init__(self, position: Position, side: int) -> None:
        from modeling import provers

        if not provers.ProofNumbers.applies_to(position):
            raise InputError(
                f"The solver does not know the rules of {format_code(position.rules)}."
            )
        self.position = position
        self.side = side
        self.plain = provers.ProofNumbers(position, side)
        self.provers: list[provers.Prover] = [self.plain]
        self.answer: bool | None = None
        self.method = ""

    @property
    def positions(self) -> int:
        return sum(prover.positions for prover in self.provers)

    def take_turn(self, number: int) -> None:
        from modeling import provers

        if number == 0:
            self.method = self.plain.reason_against() or ""
            self.answer = False if self.method else None
            return
        for kind in {1: provers.EARLY, _LATE_TURN: provers.LATE}.get(number, ()):
            if kind.applies_to(self.position):
                self.provers.append(kind(self.position, self.side))
        positions = min(_POSITIONS_A_TURN, 10 ** min(number, 9))  # the other question may be easy
        for prover in self.provers:
            if self.answer is None and not prover.has_given_up:
                self.answer = prover.advance(positions)
                self.method = prover.method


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
        searched = sum(question.positions for question in questions)
        is_spent = spent >= seconds or searched > positions
        if True in answers or None not in answers or (turn and is_spent):
            break
        pause()
    if True in answers:
        value = 1 if answers[0] else -1
        method = questions[answers.index(True)].method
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
    for code in ("3x3, 3", "3x3, 3 G"):
        question = _Question(Position.start(parse_code(code), [7]), 0)
        question.take_turn(0)
        question.take_turn(1)
