"""Planted learning is found, and none is found where there is none."""

from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from analysis.report.legend import Legend
from analysis.report.sections import SECTIONS
from games import Position, parse_code
from modeling import IntuitiveGamer, RandomGamer
from modeling.statistics import clustered, trends
from modeling.statistics.findings import CannotEstimate
from modeling.statistics.learning import learning_fit
from modeling.statistics.moves import GAIN, score_moves
from modeling.statistics.parts import AnalysisPart
from modeling.statistics.predictions import Predictions

GAME = "4x4, 4"
LADDER = (0.0, 0.5, 1.0)  # how often each rung plays the Intuitive Gamer's move


def move_of(position, skill, rng):
    if rng.random() >= skill:
        return rng.choice(position.legal_moves)
    chances = IntuitiveGamer().evaluate(position).probabilities
    return rng.choices(range(len(chances)), chances)[0]


def play(skills, rng):
    position = Position.start(parse_code(GAME))
    while not position.outcome:
        position = position.play(move_of(position, skills[position.seat], rng))
    return position


def analysed(people, ladder=(0.5,)):
    """Each of `people` is an arm, and their skill and their seconds in each of their rounds."""
    rng = Random(0)
    matches = []
    moves = []
    for index, (_, rounds) in enumerate(people):
        person = f"p{index}"
        rung = 0
        for number, (skill, seconds) in enumerate(rounds, 1):
            seat = 1 + (index // 2 + number) % 2
            end = play({seat: skill, 3 - seat: ladder[rung]}, rng)
            about = {"match": f"{person}:{number}", "game": GAME, "played_by": "human-model"}
            matches.append(
                about
                | {"pair": person, "round": number, "player1": None, "player2": None}
                | {f"player{seat}": person, "model_opponent": f"agent {rung}", "ending": "line"}
                | {"payoff": end.outcome.payoff, "rung": rung + 1 if ladder[1:] else np.nan}
                | {"cells": " ".join(map(str, end.moves)), "pieces": len(end.moves)}
            )
            for move in range(seat, len(end.moves) + 1, 2):
                moves.append(
                    about
                    | {"move": move, "seat": seat, "participant": person, "seconds": 99}
                    | {"cell": end.moves[move - 1], "empty_cells": 17 - move}
                    | {"response_ms": 1000 * seconds * rng.lognormvariate(0, 0.3)}
                )
            step = {seat: 1, 3 - seat: -1, None: 0}[end.outcome.winner]
            rung = min(max(rung + step, 0), len(ladder) - 1)
    matches = pd.DataFrame(matches).assign(study="s", excluded=False)
    moves = pd.DataFrame(moves)
    arms = [arm for arm, _ in people]
    names = [f"p{index}" for index in range(len(people))]
    participants = pd.DataFrame({"study": "s", "participant": names, "arm": arms})
    scored = score_moves(moves, matches, [IntuitiveGamer(), RandomGamer()], Predictions())
    part = AnalysisPart("learning", "", matches, list(dict.fromkeys(filter(None, arms))))
    return learning_fit(part, moves, scored, participants)


def sentences(found):
    section = SECTIONS["learning_against_model"]
    return " ".join(section.summarise(found, Legend()))


STEADY = [(0.5, 4)] * 5
LEARNING = [(0.25 * step, 4 * 0.8**step) for step in range(5)]


def test_planted_learning_is_found_in_its_own_arm():
    found = analysed([("steady", STEADY), ("learning", LEARNING)] * 24)
    by_arm = found.tables["trends"].set_index(["arm", "measure"])
    learners = by_arm.loc["learning"]
    assert (learners.low[["wins", GAIN]] > 0).all()
    assert (learners.high[["losses", "missed_wins", "missed_blocks"]] < 0).all()
    assert learners.value.seconds == pytest.approx(-0.2, abs=0.02)
    assert (by_arm.loc["steady"].p_holm > 0.05).all()
    assert "Compared with steady, each round in learning changes" in sentences(found)
    assert sentences(found).startswith("All arms pooled. From round 1 to round 5, there is a clear")
    assert found.value("people", "seconds_round_1") == pytest.approx(4, rel=0.05)


def test_it_is_no_learning_if_the_weak_and_slow_leave():
    found = analysed([("", [(0.9, 2)] * 5), ("", [(0.0, 8)] * 2)] * 16)
    assert "no measure shows a clear trend, of 6 tested" in sentences(found)
    for number in (1, 5):
        assert found.value("people", f"seconds_round_{number}") == pytest.approx(2, rel=0.1)
    assert "count only in its trends: 16." in " ".join(found.notes)


def test_climbing_a_ladder_is_not_taken_for_learning():
    found = analysed([("", [(0.9, 4)] * 5)] * 24, LADDER)
    assert found.value("people", "rung_round_1") == pytest.approx(1)
    assert found.value("people", "rung_trend") > 0.1
    assert "no measure shows a clear trend" in sentences(found)
    assert "The mean rung went from 1.00 to 2." in sentences(found)


def test_too_little_play_gives_no_claim():
    assert "too few" in sentences(analysed([("", LEARNING)] * 2))
    with pytest.raises(CannotEstimate, match="two rounds"):
        analysed([("", STEADY[:1])] * 4)


def sample(rng, *, pairs, games=1, of_pairs=0, of_games=0):
    """Partners' trends are alike, and so are the trends in one game. On average there is none."""
    index = pd.MultiIndex.from_product(
        [range(2 * pairs), range(games), range(1, 5)], names=["person", "item", "round"]
    )
    table = index.to_frame(index=False).assign(weight=1.0, opponent="")
    table["cluster"] = table.person // 2
    table["seat"] = 1 + (table.person + table["round"]) % 2
    slopes = rng.normal(0, of_pairs, pairs)[table.cluster]
    slopes += rng.normal(0, of_games, games)[table.item]
    odds = rng.normal(size=2 * pairs)[table.person] + slopes * (table["round"] - 2.5)
    return table.assign(value=1.0 * (rng.random(len(table)) < expit(odds)))


@pytest.mark.parametrize(
    "design", [{"pairs": 8, "of_pairs": 1}, {"pairs": 8, "games": 6, "of_games": 1}]
)
def test_about_one_trend_in_twenty_is_false(design):
    rng = np.random.default_rng(0)
    false = [trends.trend(sample(rng, **design)).p < 0.05 for _ in range(100)]
    assert 0.01 <= np.mean(false) <= 0.09


def test_the_seat_is_no_trend():
    table = sample(np.random.default_rng(0), pairs=8)
    table["seat"] = 1 + table["round"] % 2
    table["value"] = 1.0 * (table.seat == 1)
    assert trends.trend(table).value == pytest.approx(0)
    assert np.isnan(trends.trend(table[table["round"] <= 2]).value), "the two are confounded"


def test_seats_weigh_the_same_in_a_round():
    table = pd.DataFrame({"seat": [1, 1, 1, 2], "value": [1, 1, 1, 0], "cluster": range(4)})
    table = trends.with_equal_seats(table.assign(round=1, item=0, weight=1.0))
    assert clustered.mean_of(table).value == pytest.approx(0.5)


def test_a_share_of_everything_still_has_an_interval():
    table = pd.DataFrame({"cluster": [*range(10)] * 3, "item": 0, "value": 1.0, "weight": 1.0})
    assert clustered.share_of(table, 30)[:3] == pytest.approx((1, 0.722, 1), abs=0.001)
