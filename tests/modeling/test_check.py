import dataclasses

import pytest
from hypothesis import given

from games import Position, parse_code
from modeling import Evaluation, IntuitiveGamer, ModelCheckFailed, RandomGamer, check_model
from tests.support.games import any_rules

RULES = parse_code("3x4, 3 (P2 2p)")


class Searcher:
    """Minimax to a fixed depth: it copies and advances positions as planning agents do."""

    def score(self, position, seat, depth):
        if position.outcome or not depth:
            return position.outcome.payoff * (3 - 2 * seat) if position.outcome else 0
        best = max if position.seat == seat else min
        return best(self.score(position.play(c), seat, depth - 1) for c in position.legal_moves)

    def evaluate(self, position):
        values = {c: self.score(position.play(c), position.seat, 2) for c in position.legal_moves}
        return Evaluation.of(position, values, {c: 10.0**value for c, value in values.items()})


@pytest.mark.parametrize("agent", [RandomGamer(), IntuitiveGamer(), Searcher()])
def test_the_model_passes(agent):
    assert check_model(RULES, agent, games=3) >= 3 * 5


@given(any_rules())
def test_for_any_mix_of_rules(rules):
    assert check_model(rules, RandomGamer(), games=2) >= 2


class LeakyPosition(Position):
    """The classic bug: the new position and the old one share their board."""

    def play(self, cell):
        advanced = super().play(cell)
        object.__setattr__(self, "board", advanced.board)
        return advanced


class StuckPosition(Position):
    def play(self, cell):
        return self


class BlindPosition(Position):
    """Plain rules that miss every line, unlike the kernel."""

    def play(self, cell):
        return dataclasses.replace(super().play(cell), outcome=None)


class Meddler(RandomGamer):
    def evaluate(self, position):
        object.__setattr__(position, "moves", (*position.moves, 0))
        return super().evaluate(position)


@pytest.mark.parametrize(
    ("kind", "agent", "named"),
    [
        (LeakyPosition, RandomGamer(), "an earlier position changed"),
        (StuckPosition, RandomGamer(), "did not change the position"),
        (BlindPosition, RandomGamer(), "result: the rules say None"),
        (Position, Meddler(), "the agent changed its input"),
    ],
)
def test_a_faulty_model_fails_with_the_game_seed_and_moves(kind, agent, named):
    with pytest.raises(ModelCheckFailed, match=rf"Game '.*', seed 7, moves \[.*\]: .*{named}"):
        check_model(kind.start(RULES), agent, seed=7)
