"""How far each agent comes from chance towards the flexible one, on held-out games."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from modeling.agents.fitted import HELD_OUT, HeldOutGamer
from modeling.fitting import Choices, chances_by, read_choices
from modeling.kernels.features import FEATURES
from modeling.statistics import held_out
from modeling.statistics.clustered import Estimate, share_of
from modeling.statistics.data import Data
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.fitted import play_against, usual_opponent
from modeling.statistics.moves import boards_before

OPENING_MOVES = 4
# Kinds of cell that describe play in misère, by the feature that marks them.
HABITS = {
    "own_line": "Completes the mover's line, and loses",
    "other_line": "Would complete the opponent's line",
    "own_connects": "Joins a live run of the mover's",
    "other_connects": "Joins a live run of the opponent's",
    "own_touches": "Touches a piece of the mover's",
    "other_touches": "Touches a piece of the opponent's",
    "edge": "Is on an edge",
    "corner": "Is a corner",
}


def flexible_fit(agent: HeldOutGamer, scored: dict[str, pd.DataFrame], data: Data) -> Findings:
    """`scored` is from `score_moves`, for the moves that the agent was fitted to."""
    moves = scored[str(agent)]
    folds = held_out.folds_of(agent, moves)
    chance = -np.log(moves.empty_cells)
    others = [name for name in scored if name not in (str(agent), "random")]
    scores = pd.DataFrame({name: _scores(name, scored, folds) for name in (str(agent), *others)})
    gains = scores.sub(chance, axis=0).round(12)  # an agent that guesses gains exactly 0
    found = Findings()
    for name in scores:
        held_out.add_by_family(found, name, "held_out_log_likelihood", moves, scores[name])
        held_out.add_by_family(found, name, "gain_over_chance", moves, gains[name])
    held_out.add_by_family(found, "random", "held_out_log_likelihood", moves, chance)
    # If the way may have no length, a share of it has no bounds.
    beats_chance = held_out.per_move(moves, gains.flexible).low > 0
    for name in others:
        lead = held_out.per_move(moves, gains.flexible - gains[name])
        found.add_estimate(name, "behind_flexible", lead)
        if beats_chance:
            share = share_of_the_way(moves, gains[name], gains.flexible)
            found.add_estimate(name, "share_of_the_way", share)
    misere = held_out.in_misere(moves)
    found.add(ALL, "moves", len(moves))
    found.add(ALL, "games", moves.game.nunique())
    found.add(ALL, "misere_games", moves.game[misere].nunique())
    found.notes += held_out.notes_on_random_play(agent)
    found.tabulate("shares", "share_of_the_way")
    found.tables["gains"] = held_out.gains_by_game(moves, gains)
    if misere.any():
        played, matches = play_against(usual_opponent(data), data)
        played = played.reset_index(drop=True).assign(cluster=moves.cluster)[misere]
        _add_phases(found, played, gains.flexible[misere])
        found.tables["misere"] = _habits(agent, played, matches)
    found.tables["layers"] = _layers_of(agent)
    return found


def _scores(name: str, scored: Mapping[str, pd.DataFrame], folds: np.ndarray) -> np.ndarray:
    if name in HELD_OUT:  # its lapse was fitted on the other folds already
        return np.asarray(np.log(scored[name].p_at_1))
    return held_out.like_for_like(scored[name], folds)


def share_of_the_way(moves: pd.DataFrame, gains: pd.Series, whole_way: pd.Series) -> Estimate:
    """The ratio of two mean gains over chance. Its interval is by the delta method."""
    share = gains.sum() / whole_way.sum()
    linearised = share + (gains - share * whole_way) / whole_way.mean()
    return held_out.per_move(moves, linearised)


def _add_phases(found: Findings, played: pd.DataFrame, gains: pd.Series) -> None:
    """The gain over chance in the openings of misère games, and after them."""
    in_opening = played.move <= OPENING_MOVES
    for phase, among in (("opening", in_opening), ("later", ~in_opening)):
        if among.any():
            gain = held_out.per_move(played[among], gains[among])
            found.add_estimate("flexible", f"gain_over_chance_misere_{phase}", gain)


def _habits(agent: HeldOutGamer, played: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    """How often people take each kind of cell, and how often the agent and chance would."""
    parts: list[pd.DataFrame] = []
    for game, moves in played.groupby("game"):
        boards = boards_before(moves, matches)
        choices = read_choices(str(game), [(match.cells, match.pieces) for match in boards])
        chances = chances_by(agent.weights_for(str(game)).misere, choices)
        parts += _habits_by_move(moves, choices, chances)
    rows = []
    for habit, moves in pd.concat(parts).groupby("habit", sort=False):
        table = moves.assign(value=moves.taken, item=moves.game, weight=1.0)
        people = share_of(table, len(moves))
        rows.append((habit, len(moves), PEOPLE, people.value, people.low, people.high))
        for name in ("flexible", "chance"):
            rows.append((habit, len(moves), name, moves[name].mean(), np.nan, np.nan))
    return pd.DataFrame(rows, columns=["habit", "moves", "agent", "value", "low", "high"])


def _habits_by_move(
    moves: pd.DataFrame, choices: Choices, chances: np.ndarray
) -> Iterator[pd.DataFrame]:
    """For each kind of cell, the moves at which some legal cells were of it and some were not."""
    starts = choices.starts
    for feature, habit in HABITS.items():
        marked = choices.features[:, list(FEATURES).index(feature)].astype(float)
        table = moves[["cluster", "game"]].assign(
            habit=habit,
            taken=marked[starts],
            flexible=np.add.reduceat(marked * chances, starts),
            chance=np.add.reduceat(marked, starts) / choices.sizes,
        )
        yield table[table.chance.between(0, 1, inclusive="neither")]


def _layers_of(agent: HeldOutGamer) -> pd.DataFrame:
    """The size and the penalty that each fit chose."""
    fits = {f"All but fold {number}": fit for number, (_, fit) in enumerate(agent.folds, 1)}
    rows = []
    for family in ("usual", "misere"):
        for name, fit in (fits | {"All folds": agent.fit}).items():
            policy = getattr(fit, family)
            if policy.weights:
                units, penalty = policy.layer
                rows.append((family, name, len(units), f"{penalty:g}", policy.lapse))
    return pd.DataFrame(rows, columns=["games", "fitted to", "units", "penalty", "lapse"])
