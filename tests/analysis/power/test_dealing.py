"""Power deals a design as a running study does."""

import numpy as np
import pandas as pd
import pytest

from analysis.power.design import blueprint_of
from experiments.participation.simulated import queue_participants
from modeling.statistics.power.dealing import deal
from modeling.statistics.power.noise import Noise
from tests.support.designs import playing, rating, watching

GAMES = ["3x4, 3", "4x4, 3", "3x5, 3", "2x5, 3"]


def dealt(study, people, *, twice=False):
    blueprint = blueprint_of(study)
    blueprint = blueprint.with_twice_the_games() if twice else blueprint
    return deal(blueprint, people, np.random.default_rng(0))


def test_each_arm_and_game_gets_as_many_judgements_as_in_a_real_run(
    make_blocks, run_jobs, exported
):
    study = make_blocks(
        rating("first", games=GAMES, anchors=["3x3, 3"], games_per_person=2, ask="both"),
        rating("again", games_from="first", ask="both", scratchpad=False),
        factors={"length": {"long": {}, "short": {"again": {"skip": True}}}},
        opened=False,
    )
    queue_participants(study, 8)
    run_jobs()
    real = exported(study, "judgements").rename(columns={"condition": "ask"})
    trials = dealt(study, 8)
    for rows, columns in ((real.block == "first", ["ask", "game"]), (real.block != "", ["ask"])):
        blocks = set(real.block[rows])
        ours = trials[trials.block.isin(blocks)].groupby(["block", *columns]).size()
        assert ours.to_dict() == real[rows].groupby(["block", *columns]).size().to_dict()
    assert set(trials.factor_length[trials.block == "again"]) == {"long"}
    assert trials.groupby(["participant", "block"]).game.agg(frozenset).nunique() <= 6


def test_partners_share_a_set_and_take_turns_to_start(make_blocks):
    sets = {"a": GAMES[:2], "b": GAMES[2:]}
    study = make_blocks(playing(sets=sets, rounds=2, opponents="both"), opened=False)
    trials = dealt(study, 8)
    paired = trials[trials.factor_opponents == "people"]
    assert set(paired.groupby("match").seat.agg(frozenset)) == {frozenset({1, 2})}
    assert set(paired.groupby("match").cluster.nunique()) == {1}
    assert set(trials.groupby(["participant", "game"]).seat.sum()) == {3}
    assert set(trials.groupby(["factor_opponents", "game"]).participant.nunique()) == {2}
    assert set(trials.opponents[trials.factor_opponents == "model"]) == {("intuitive",)}


def test_orders_and_stimuli_are_balanced(make_blocks):
    blocks = [rating(shuffle="ways"), watching(shuffle="ways", matches_per_game=2)]
    trials = dealt(make_blocks(*blocks, opened=False), 6)
    watched = trials[trials.task == "watch"]
    assert watched.order_ways.value_counts().to_dict() == {"rating watch": 3, "watch rating": 3}
    assert watched.stimulus.value_counts().to_dict() == {0: 3, 1: 3}


def test_twice_the_games_keeps_the_anchors_and_each_persons_work(make_blocks):
    study = make_blocks(rating(games=GAMES, anchors=["3x3, 3"]), opened=False)
    trials = dealt(study, 10, twice=True)
    assert set(trials.groupby("participant").size()) == {5}
    assert sorted(trials.game.value_counts()) == [5] * 8 + [10]
    assert trials.code.nunique() == 5


def test_the_parts_of_the_noise_are_recovered():
    people = np.repeat(np.arange(600), 60)
    trials = pd.DataFrame({"participant": people, "cluster": people // 2, "block": "play"})
    trials["game"] = np.tile(np.arange(60), 600) + 60 * (trials.cluster % 10)
    true = Noise(mean=1, game=4, pair=0.5, match=1, person=0.7, answer=2)
    found = Noise.of(trials.assign(value=true.sampler(trials)(np.random.default_rng(0))))
    assert vars(found) == pytest.approx(vars(true), rel=0.2)
