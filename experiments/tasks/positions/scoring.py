"""Which answers are right, by what the solver has proved."""

from dataclasses import dataclass
from typing import Any

from experiments.tasks.positions.listed import Listed
from experiments.tasks.positions.models import PositionAnswer

EVEN = 50  # on the slider


@dataclass(frozen=True)
class AnswerKey:
    """For one position and one kind of response."""

    listed: Listed
    response: str
    proof: Any  # as `PositionsTask.proofs` gives it

    @property
    def offered(self) -> tuple[int, ...]:
        if self.response == "choice":
            return self.listed.choices
        return self.listed.position.legal_moves

    @property
    def best_moves(self) -> list[int] | None:
        best: list[int] | None = self.proof.best_among(self.offered)
        return best

    @property
    def payoff(self) -> int | None:
        """Player 1's, with best play."""
        value: int | None = self.proof.value
        if value is None or self.listed.position.seat == 1:
            return value
        return -value

    @property
    def is_proved(self) -> bool:
        if self.response == "ahead":
            return self.payoff is not None
        return self.best_moves is not None

    @property
    def is_indifferent(self) -> bool:
        """Whether it is proved that no answer is better than another."""
        if self.response == "ahead":
            return self.payoff == 0
        return self.best_moves == list(self.offered)

    def is_right(self, answer: PositionAnswer) -> bool | None:
        """None if the solver cannot tell. No answer is a wrong answer."""
        if self.response == "ahead":
            if not self.payoff:
                return None
            return answer.ahead is not None and (answer.ahead - EVEN) * self.payoff > 0
        best = self.best_moves
        if best is None:
            return None
        if self.response == "clicks":
            return 2 * sum(cell in best for cell in answer.clicks) > answer.clicks_allowed
        return answer.cell in best
