"""The figures in the README and the manual, against what we compute from the published data.

It is one test, because every figure shares the import, the simulations and the proofs.
"""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from analysis.export.folder import write_export
from analysis.statistics import Predictions, analyse, read_export
from experiments.published.ratings import import_ratings
from experiments.published.source import read_game_codes
from games import CATALOGUE, Position, parse_code
from games.catalogue import TIC_TAC_TOE, papers_values
from modeling import IntuitiveGamer, parse_agent, simulate, solve
from modeling.kernels.features import FEATURES
from modeling.statistics import fitted, funness, moves, payoff
from modeling.statistics.predictions import self_play
from modeling.statistics.resampling import by_game, r_squared, resample_means, resample_pools
from modeling.statistics.source import FILES
from modeling.statistics.truth import against_matches
from tests.support.docs import blocks, misquoted, page
from tests.support.games import REFERENCE
from tests.support.published import import_matches

README = "../README.md"
INTUITIVE = IntuitiveGamer()
# Each row of "Beside the paper", and the rows of results.csv that it quotes. ± adds the interval.
BESIDE_THE_PAPER = {
    "Payoff R², Intuitive Gamer": ["payoff intuitive r2 ±"],
    "The same, with partial simulations": ["payoff intuitive:partial=1 r2"],
    "Depth 3, partial": ["payoff depth3:partial=1 r2"],
    "Expert": ["payoff expert r2"],
    "Deterministic": ["payoff intuitive:temperature=0 r2"],
    "Random": ["payoff random r2"],
    "Split-half R²": ["payoff people split_half_r2"],
    "No centre, no block, no connect": [
        f"lesions intuitive:w_{weight}=0 r2" for weight in ("centre", "block", "connect")
    ],
    "Best k by RMSE, with partial simulations": [
        f"simulations {agent} best_k_by_rmse" for agent in ("intuitive", "intuitive:partial=1")
    ],
    "RMSE and Wasserstein distance at k = 6": [
        f"simulations intuitive {distance}_at_k6" for distance in ("rmse", "wasserstein")
    ],
    "Accuracy on game values: Intuitive Gamer, people": [
        f"optimal {who} accuracy" for who in ("intuitive", "people")
    ],
    "R² with real matches: Intuitive Gamer, people": [
        f"real_play {who} r2" for who in ("intuitive", "people")
    ],
    "Funness R²: Intuitive Gamer, Expert, Random, traits": [
        f"funness {who} r2" for who in ("intuitive", "expert", "random", "traits")
    ],
    "The same held out, and split-half": [
        "funness intuitive r2_held_out",
        "funness people split_half_r2",
    ],
    "Move log-likelihood: Intuitive Gamer, Expert, Random": [
        f"moves {agent} log_likelihood" for agent in ("intuitive", "expert", "random")
    ],
    "Admixture of these three": [
        f"admixture {agent} weight" for agent in ("intuitive", "expert", "random")
    ],
    "Players flagged, post-play fun ratings left": ["data play flagged", "data play fun_ratings"],
    "Draw offers: payoff, length, fun": [
        f"draw_offers intuitive b_{term}" for term in ("payoff", "length", "fun")
    ],
    "Positions a game: Intuitive Gamer, Expert": [
        f"cost {agent} positions" for agent in ("intuitive", "expert")
    ],
}
# By page, the same for the estimators that the paper lacks. Each is quoted with its interval.
NEW_ESTIMATORS = {
    "judgements.md": {
        "Payoff R², Intuitive Gamer": ["payoff intuitive r2_over_games"],
        "Payoff: noise ceiling, and split-half": ["payoff people noise_ceiling"],
        "Funness R², Intuitive Gamer": ["funness intuitive r2_over_games"],
        "Funness: noise ceiling, and split-half": ["funness people noise_ceiling"],
        "Best k": ["simulations intuitive best_k_matched"],
        "Best k, with a floor": ["simulations intuitive best_k_with_floor"],
        "Best k, with partial simulations": ["simulations intuitive:partial=1 best_k_matched"],
    },
    "thinking.md": {
        "Held-out gain from knowing a person": ["individuals intuitive held_out_gain"],
        "Reliability of the three weights": [
            f"individuals intuitive reliability_w_{weight}"
            for weight in ("centre", "connect", "block")
        ],
        "The group's weights for the centre, connecting and blocking": [
            f"individuals intuitive group_w_{weight}" for weight in ("centre", "connect", "block")
        ],
        "Time ratio for a bit of uncertainty: Intuitive Gamer, Expert": [
            f"times {agent} time_ratio_per_bit" for agent in ("intuitive", "expert")
        ],
        "Time ratio of a late move, and of the last": [
            f"times people time_ratio_{stage}" for stage in ("late", "last")
        ],
        "Games begun and finished, for a judgement": [
            f"scratchpad people games_{how_far}" for how_far in ("begun", "finished")
        ],
        "Scratchpad moves over chance: Intuitive Gamer, Expert": [
            f"scratchpad {agent} log_likelihood_over_chance" for agent in ("intuitive", "expert")
        ],
    },
}
# The paper's figure, and how far ours may be from it.
REPRODUCED = {
    "payoff intuitive r2": (0.81, 0.02),
    "payoff random r2": (0.47, 0.02),
    "payoff people split_half_r2": (0.82, 0.02),
    "simulations intuitive rmse_at_k6": (0.096, 0.002),
    "funness intuitive r2": (0.57, 0.02),
    "funness intuitive r2_held_out": (0.62, 0.02),
    "funness traits r2": (0.18, 0.02),
    "moves intuitive log_likelihood": (-2.413, 0.001),
    "moves random log_likelihood": (-3.094, 0.001),
    "draw_offers intuitive b_payoff": (-4.2, 0.3),
    "data play flagged": (18, 0),
    "data play fun_ratings": (798, 0),
    "fitted intuitive held_out_log_likelihood": (-2.31, 0.01),
}


class OnEveryCore(Predictions):
    def _simulate(self, games):
        if not games.agent.stochastic and not games.opponent.stochastic:
            return super()._simulate(games)  # it is over before threads would have started
        options = {"opponent": games.opponent, "n": games.n, "threads": os.cpu_count()}
        return simulate(games.start, games.agent, **options)


def proved_values():
    """Of the games that the solver's page does not list as open."""
    listed = page("solver.md").partition("stay open:")[2].split("\n\n")[1]
    provable = [game for game in CATALOGUE if f"`{game}`" not in listed]
    with ThreadPoolExecutor(2) as threads:
        values = threads.map(lambda game: solve(parse_code(game), seconds=300).value, provable)
    return {game: value for game, value in zip(provable, values, strict=True) if value is not None}


class Results:
    """The rows of results.csv, by "analysis agent measure"."""

    def __init__(self, findings):
        self.rows = {
            f"{name} {agent} {measure}": numbers
            for name, found in findings.items()
            for agent, measure, *numbers in found.rows
        }

    def __call__(self, *keys):
        figures = []
        for key in keys:
            numbers = self.rows[key.removesuffix(" ±")]
            figures += numbers if key.endswith("±") else numbers[:1]
        return figures


@pytest.mark.slow
@pytest.mark.once
def test_every_figure_is_what_we_compute(prepared, published_data, tmp_path, monkeypatch, capsys):
    for load, folder in ((import_ratings, "ratings"), (import_matches, "play")):
        study = load(published_data)[0]
        write_export(study, tmp_path / folder, only=FILES)
    data = read_export(tmp_path / "ratings", tmp_path / "play")
    predictions = OnEveryCore()
    results = results_of(data, predictions)

    wrong = [
        *beside_the_paper(results),
        *where_we_differ(data, predictions, results),
        *fitted_player(results),
        *new_estimators(results),
        *headlines(results),
        *solver(proved_values()),
        *agreement(data, predictions),
        *counts_of_the_data(tmp_path),
        *work_of_the_agents(predictions),
    ]
    assert not wrong, "\n".join(wrong)
    for key, (papers, within) in REPRODUCED.items():
        assert results(key) == [pytest.approx(papers, abs=within)], key
    assert results("fitted fitted held_out_log_likelihood")[0] >= -2.15

    assert data.sources[0].flags == []
    kept = json.loads((published_data / "human-data/play-exp/play_human_fun.json").read_text())
    codes = read_game_codes(published_data)
    after_play = data.judgements["play"].dropna(subset="fun").groupby("game").fun
    assert {codes[key]: sorted(ratings) for key, ratings in kept.items()} == {
        game: sorted(ratings) for game, ratings in after_play
    }

    monkeypatch.chdir(tmp_path)
    exec(blocks("analyses.md", "python")[0])
    assert "0.808" in capsys.readouterr().out


def results_of(data, predictions):
    """The default report, and the parts that `--agent fitted` adds to it."""
    findings = analyse(data, predictions).findings
    player = fitted.cross_fit(data, seed=0)
    scored = moves.score_moves(data.moves, data.matches, [INTUITIVE, player], predictions)
    findings["fitted"] = fitted.held_out_fit(player, scored)
    rated = data.judgements["rating"]
    findings["fitted_payoff"] = payoff.payoff_fit(rated, [player], predictions)
    findings["fitted_funness"] = funness.funness_fit(rated, [INTUITIVE, player], predictions)
    results = Results(findings)
    flags = [flag for flag in data.sources[1].flags if flag.reason == "standard_answers"]
    results.rows["data play flagged"] = [len(flags)]
    results.rows["data play fun_ratings"] = [data.judgements["play"].fun.count()]
    return results


def beside_the_paper(results):
    table = page("analyses.md").partition("| Result | Ours | Expected |")[2].partition("\n\n")[0]
    assert re.findall(r"^\| (.*?) \|", table, re.M) == list(BESIDE_THE_PAPER)
    for label, keys in BESIDE_THE_PAPER.items():
        cell = ", ".join("# [#, #]" if key.endswith("±") else "#" for key in keys)
        yield from misquoted("analyses.md", f"| {label} | {cell} |", *results(*keys))


def where_we_differ(data, predictions, results):
    rated = data.judgements["rating"]
    accuracies = results(
        *(f"optimal {who} accuracy_by_papers_rule" for who in ("intuitive", "people"))
    )
    phrase = "the paper's # estimates, `accuracy_by_papers_rule` is # and #"
    yield from misquoted("analyses.md", phrase, len(papers_values()), *accuracies)
    yield from misquoted("analyses.md", "the # finite games", *results("optimal intuitive games"))

    by_seed = [
        against_matches(data.matches, {}, [INTUITIVE], Predictions(seed)) for seed in range(8)
    ]
    fits = [found.value("intuitive", "r2") for found in by_seed]
    real = by_seed[0].tables["games"].set_index("game").truth
    yield from misquoted(
        "analyses.md",
        "the authors' own give #, where our seeds 0 to 7 give # to #",
        r_squared(authors_payoffs()[real.index].to_numpy(), real.to_numpy()),
        min(fits),
        max(fits),
    )

    rng = np.random.default_rng(0)
    pools = [predictions.pool(self_play(game, INTUITIVE)) for game in real.index]
    judged = by_game(rated, "payoff")
    draws = (resample_pools(pools, rng), resample_means([judged[game] for game in real.index], rng))
    resampled = [r_squared(drawn, real.to_numpy()).mean() for drawn in draws]
    yield from misquoted("analyses.md", "as the payoff fit does, gives # and #", *resampled)

    fun = rated.dropna(subset="fun")
    anchored = fun.participant[fun.game == TIC_TAC_TOE]
    others = funness.finite(fun[~fun.participant.isin(anchored)])
    phrase = "keeps the # ratings of the # people"
    yield from misquoted("analyses.md", phrase, len(others), others.participant.nunique())


def fitted_player(results):
    scores = [
        "fitted fitted held_out_log_likelihood",
        "fitted intuitive like_for_like_log_likelihood",
    ]
    for phrase, keys in {
        "Held-out log-likelihood of a move | # | # |": scores,
        "where chance is # | # | # |": [
            f"{score}_misere" for score in ("fitted random held_out_log_likelihood", *scores)
        ],
        "Payoff R², from self-play | # [#, #] | # [#, #] |": [
            "fitted_payoff fitted r2_over_games ±",
            "payoff intuitive r2_over_games ±",
        ],
        "Funness R², from self-play | # [#, #] | # [#, #] |": [
            "fitted_funness fitted r2_over_games ±",
            "fitted_funness intuitive r2_over_games ±",
        ],
        "pooled over all # moves": ["fitted all moves"],
        "Like for like, it gains # [#, #] a move, and is ahead in # of # games": [
            "fitted fitted like_for_like_gain ±",
            "fitted fitted like_for_like_games_won",
            "fitted all games",
        ],
    }.items():
        yield from misquoted("fitted.md", phrase, *results(*keys))
    yield from misquoted("fitted.md", "The # candidate features", len(FEATURES))


def new_estimators(results):
    for name, rows in NEW_ESTIMATORS.items():
        for label, keys in rows.items():
            cell = ", ".join("# [#, #]" for _ in keys)
            figures = results(*(f"{key} ±" for key in keys))
            yield from misquoted(name, f"| {label} | {cell} |", *figures)


def headlines(results):
    fits = results("payoff intuitive r2", "funness intuitive r2")
    yield from misquoted(README, "R² # for payoffs and # for fun", *fits)
    scores = results(
        "fitted fitted held_out_log_likelihood", "fitted intuitive like_for_like_log_likelihood"
    )
    yield from misquoted(README, "# under its fitted one, and # under the paper's model", *scores)


def solver(proved):
    estimates = papers_values()
    confirmed = [game for game, value in estimates.items() if proved.get(game) == value]
    yield from misquoted("solver.md", "proves # of the # games", len(proved), len(CATALOGUE))
    phrase = "values of # of the paper's # games"
    yield from misquoted(README, phrase, len(proved), len(CATALOGUE))
    yield from misquoted("solver.md", "These # stay open", len(CATALOGUE) - len(proved))
    phrase = "gives values for #. The solver confirms # of those"
    yield from misquoted("solver.md", phrase, len(estimates), len(confirmed))


def agreement(data, predictions):
    people = data.judgements["rating"].groupby("game").payoff.mean()
    ours = [predictions.pool(self_play(game, INTUITIVE)).payoff for game in people.index]
    pools = (ours, authors_payoffs()[people.index])
    fits = [r_squared(np.array(payoffs), people.to_numpy()) for payoffs in pools]
    yield from misquoted("models.md", "R² #; the authors' pools give #", *fits)
    files = (REFERENCE / f"{agent}-values.jsonl" for agent in ("intuitive", "expert"))
    positions = [len(path.read_text().splitlines()) for path in files]
    yield from misquoted("models.md", "# for `intuitive`, # for `expert`", *positions)


def counts_of_the_data(folder):
    rated = pd.read_csv(folder / "ratings/judgements.csv")
    counts = []
    for column in ("payoff", "fun"):
        given = rated.dropna(subset=column)
        counts += [len(given), given.participant.nunique()]
    phrase = "# outcome judgements from # people, # fun ratings from #"
    yield from misquoted("data.md", phrase, *counts)
    matches, *others = (
        pd.read_csv(folder / f"play/{name}.csv")
        for name in ("matches", "moves", "draw_offers", "judgements")
    )
    phrase = "# matches of # pairs, with # pieces, # answered draw offers and # judgements"
    yield from misquoted("data.md", phrase, len(matches), matches.pair.nunique(), *map(len, others))


def work_of_the_agents(predictions):
    section = page("performance.md").partition("## The paper's pools")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `([a-z][^`]*)` \| (\d+) \|", section, re.M)
    assert len(rows) == 8
    for spec, n in rows:
        if spec != "mcts" or os.environ.get("FIRSTPLAY_TEST_WHOLE_CATALOGUE"):  # it takes 13 min
            pools = [
                predictions.pool(self_play(game, parse_agent(spec), int(n))) for game in CATALOGUE
            ]
            positions = np.mean([pool.positions / len(pool) for pool in pools])
            yield from misquoted("performance.md", f"| `{spec}` | {n} | # |", positions)
    lengths = [
        predictions.pool(self_play(game, parse_agent(spec), 10_000)).mean_length
        for game in ("7x7, 4", "10x10, 5")
        for spec in ("intuitive", "random")
    ]
    yield from misquoted("performance.md", "(# against # moves, and # against #)", *lengths)
    first_move = parse_agent("expert").evaluate(Position.start(parse_code("10x10, 5")))
    yield from misquoted("performance.md", "evaluates # positions", first_move.positions)


def authors_payoffs():
    """Of their saved self-play of the Intuitive Gamer, by game."""
    pools = pd.read_csv(REFERENCE / "self-play.csv").query("agent == 'intuitive'").set_index("game")
    return (pools.p1_wins - pools.p2_wins) / (pools.p1_wins + pools.draws + pools.p2_wins)
