"""Each fit gets back the parameters that its participants were simulated with."""

from random import Random

import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command
from scipy.spatial.distance import jensenshannon
from scipy.special import expit

from analysis.export.folder import write_export
from firstplay import CannotEstimate, Predictions, read_export
from games import CATALOGUE, Position, parse_code
from modeling import FunnessFeatures, IntuitiveGamer, RandomGamer, parse_agent, reason, simulate
from modeling.mixtures import parse_mixture
from modeling.statistics import admixture, funness, moves, offers, payoff, watchers
from modeling.statistics.sample_size import number_of_simulations

GAMES = [code for code in CATALOGUE if parse_code(code).cells <= 50]
RIVAL = parse_agent("expert:iterations=20")
AGENTS = [IntuitiveGamer(), RIVAL, RandomGamer()]
MIXTURE = f"0.5*intuitive + 0.2*{RIVAL} + 0.3*random"


def judged(agent, k=6):
    pools = {game: simulate(parse_code(game), parse_agent(agent), seed=9) for game in GAMES}
    return pd.DataFrame(
        {"game": game, "payoff": estimate.payoff}
        for seed, (game, pool) in enumerate(pools.items())
        for estimate in reason(pool, k=k, seed=seed)
    )


def weights(found, measure):
    return [found.value(str(agent), measure) for agent in AGENTS]


@pytest.mark.parametrize("truth", ["intuitive", "random"])
def test_the_payoff_fit_picks_the_agent_behind_the_judgements(truth):
    found = payoff.payoff_fit(judged(truth), AGENTS[::2], Predictions())
    other = "random" if truth == "intuitive" else "intuitive"
    assert found.value(truth, "r2_plain") > found.value(other, "r2_plain") + 0.15


def test_the_sweep_peaks_at_the_true_weight():
    sweep = payoff.lesions(judged("intuitive:w_block=0.5"), Predictions()).tables["sweep"]
    assert sweep.loc[sweep.value.idxmax(), ["parameter", "weight"]].tolist() == ["w_block", 0.5]


@pytest.mark.parametrize("k", [2, 6, 20])
def test_the_number_of_simulations(k):
    found = number_of_simulations(judged("intuitive", k), Predictions())
    for distance in ("rmse", "wasserstein_unbinned"):
        assert found.value("intuitive", f"best_k_by_{distance}") == pytest.approx(k, rel=0.2)


def test_funness_coefficients():
    predictions = Predictions()
    rng = np.random.default_rng(0)
    pools = ([*map(predictions.pool, funness.pools_for(game, AGENTS[0]))] for game in GAMES)
    raw = pd.DataFrame([FunnessFeatures.of(*game_pools) for game_pools in pools], GAMES)
    z = (raw - raw.mean()) / raw.std(ddof=0)
    means = (
        50 + 8 * z.balance + 0 * z.reward_for_thinking + 6 * z.length - 3 * z.length**2
    ).repeat(20)
    ratings = pd.DataFrame({"game": means.index, "fun": rng.normal(means, 10)})
    found = funness.funness_fit(ratings, AGENTS[:1], predictions)
    terms = ("intercept", "balance", "reward_for_thinking", "length", "length_squared")
    assert [found.value("intuitive", f"b_{term}") for term in terms] == pytest.approx(
        [50, 8, 0, 6, -3], abs=1
    )
    assert found.value("intuitive", "p_without_balance") < 1e-6
    assert found.value("intuitive", "p_without_reward_for_thinking") > 0.01


def played(spec, count):
    """Matches and moves, with the very views that the analysis will use."""
    mixture = parse_mixture(spec)
    choice = Random(0)
    rng = np.random.default_rng(0)
    matches = []
    rows = []
    for match in range(count):
        game = ("5x5, 4", "7x7, 4", "4x6, 4")[match % 3]
        position = Position.start(parse_code(game))
        while not position.outcome:
            cell = mixture.draw(choice).evaluate(position).sample(rng)
            about = {"match": match, "game": game, "participant": f"p{match % 10}"}
            empty = len(position.legal_moves)
            rows.append(
                about | {"move": len(position.moves) + 1, "cell": cell, "empty_cells": empty}
            )
            position = position.play(cell)
        cells = " ".join(map(str, position.moves))
        matches.append(
            {"match": match, "game": game, "cells": cells, "pieces": len(position.moves)}
        )
    return pd.DataFrame(rows), pd.DataFrame(matches)


def test_the_admixture_of_moves():
    found = admixture.move_admixture(
        moves.score_moves(*played(MIXTURE, 180), AGENTS, Predictions()), 0
    )
    assert weights(found, "mixture_weight") == pytest.approx([0.5, 0.2, 0.3], abs=0.04)
    assert weights(found, "weight_at_temperature_1") == pytest.approx([0.5, 0.2, 0.3], abs=0.04)
    # The paper averages over temperatures, which pulls the weights off.
    assert weights(found, "weight_by_person") == pytest.approx([0.5, 0.2, 0.3], abs=0.12)


def test_alpha_and_temperature():
    table, matches = played("0.7*intuitive:temperature=2 + 0.3*random", 300)
    found = moves.move_fit(moves.score_moves(table, matches, AGENTS[::2], Predictions()), 0)
    assert found.value("intuitive", "tuned_temperature") == 2
    assert found.value("intuitive", "tuned_alpha") == pytest.approx(0.7, abs=0.051)
    assert found.value("random", "log_likelihood") == pytest.approx(
        -np.log(table.empty_cells).mean()
    )
    assert found.value("random", "top3") == pytest.approx((3 / table.empty_cells).clip(0, 1).mean())


@pytest.mark.slow
@pytest.mark.once
def test_watchers_from_a_study_of_simulated_participants(make_watch, tmp_path):
    study = make_watch(sets=[["5x5, 4", "4x6, 4"]], matches_per_game=1)
    call_command("simulate_participants", "watch", n=30, agent=MIXTURE)
    write_export(study, tmp_path)
    data = read_export(tmp_path)
    names = [str(agent) for agent in AGENTS]
    boards = list(watchers.gather_boards(data.stimuli, data.suggestions, AGENTS, Predictions()))
    found = watchers.watcher_admixture(boards, names, 0)
    for measure in ("mixture_weight", "weight", "likeliest_weight", "likeliest_weight_by_person"):
        assert weights(found, measure) == pytest.approx([0.5, 0.2, 0.3], abs=0.1), measure
    fit = watchers.watcher_fit(boards, names, 0)
    assert fit.value("intuitive", "tvd") < min(weights(fit, "tvd")[1:])
    assert fit.value("random", "p_jsd") < 0.05


def test_distances_worked_out_in_full():
    board = pd.Series(
        {"board": 1, "game": "g", "stage": "late", "played_cell": 0, "empty_cells": 2}
        | {"study": "s", "stimulus": 1}
    )
    clicks = np.array([[5.0, 0], [5, 0]])
    uniform = np.full((2, 1), 0.5)
    found = watchers.watcher_fit(
        [watchers.Watched(board, np.arange(2), ["a", "b"], clicks, uniform)], ["random"], 0
    )
    assert found.value("random", "tvd") == pytest.approx(0.5)
    assert found.value("random", "tvd_both_smoothed") == pytest.approx(0.725 / 2)
    assert found.value("random", "jsd") == pytest.approx(jensenshannon([1, 0], [0.5, 0.5], 2) ** 2)
    assert (found.value("people", "tvd"), ("random", "tvd_over_split_half") in found.undefined) == (
        0,
        True,
    )


def test_the_draw_offer_regression_and_its_refusal_of_separated_data():
    table, matches = played("random", 600)
    rng = np.random.default_rng(0)
    predictions = Predictions()
    offered = matches.assign(pieces=matches.pieces - 3, seat=rng.integers(1, 3, len(matches)))
    people = {"sender": [f"s{n}" for n in offered.match], "receiver": offered.match.astype(str)}
    offered = offered.assign(fate="declined", **people)
    pools = map(predictions.pool, offers.pools_for(offered, AGENTS[0]))
    worth = 0.5 * np.where(offered.seat == 2, 1, -1) * [pool.payoff for pool in pools]
    fun = dict(zip(table.game.unique(), (20, 50, 80), strict=True))
    accepts = rng.random(len(worth)) < expit(1 - 4 * worth - 0.02 * offered.game.map(fun))
    offered["fate"] = np.where(accepts, "accepted", "declined")
    found = offers.offer_fit(offered, fun, AGENTS[:1], predictions)
    for name, truth in {"intercept": 1, "payoff": -4, "fun": -0.02, "length": 0}.items():
        error = found.value("intuitive", f"b_{name}") - truth
        assert abs(error) < 2.5 * found.value("intuitive", f"se_{name}"), name
    slope = found.results.set_index("measure").loc["log_odds_payoff"]
    assert slope.low < -4 < slope.high < 0

    offered["fate"] = np.where(offered.game == table.game[0], "accepted", "declined")
    with pytest.raises(CannotEstimate, match="separate"):
        offers.offer_fit(offered[:30], fun, AGENTS[:1], predictions)
