"""Whether people take longer over a move where an agent is less sure, and later in a match.

Each person is compared only with themselves in the same match. So nothing arises from slow
people, large boards, or clocks that differ between matches.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from games import parse_code
from modeling.statistics.clustered import (
    FEWEST_CLUSTERS,
    UNKNOWN,
    Estimate,
    Regression,
    caveats,
    mean_of,
    people_in,
)
from modeling.statistics.findings import ALL, PEOPLE, CannotEstimate, Findings
from modeling.statistics.moves import STAGES as THIRDS
from modeling.statistics.performance import log_seconds

# A move that wins or fills the board is much quicker than other late ones, so it stands apart.
STAGES = (*THIRDS, "last")
FEWEST_MOVES = 30  # in all, and in each band of uncertainty that is drawn
_LEAST_SPREAD = 0.02  # of a predictor; with less, a ratio for one unit would be far beyond the data
_HIGHEST_BAND = 5  # bits; it holds all higher ones too


def times_fit(
    moves: pd.DataFrame, matches: pd.DataFrame, scored: dict[str, pd.DataFrame]
) -> Findings:
    """`scored` is from `score_moves`, for these moves."""
    table = moves.reset_index(drop=True).join(next(iter(scored.values()))[["stage", "cluster"]])
    table = table.assign(value=log_seconds(table), item=table.game, weight=1.0)
    table = table.assign(stage=table.stage.mask(_ends_the_match(table, matches), "last"))
    timed = table.dropna(subset=["value"])
    if timed.empty:
        raise CannotEstimate("No move has a time. Simulated participants have none.")
    later = timed[~_is_in_first_turn(timed)]
    used = later[later.duplicated(["match", "seat"], keep=False)]
    if len(used) < FEWEST_MOVES or used.cluster.nunique() < FEWEST_CLUSTERS:
        raise CannotEstimate(
            f"It needs {FEWEST_MOVES} timed moves after the first turns, by {FEWEST_CLUSTERS} "
            f"pairs or as many people against a model. It has {len(used)}, "
            f"by {used.cluster.nunique()}."
        )
    if _within(used, used[["value"]]).std() < 1e-9:
        raise CannotEstimate("Each person's moves in a match all took the same time.")

    found = Findings()
    found.add_estimate(PEOPLE, "seconds_a_move", mean_of(used).mapped(np.exp))
    _add_stages(found, used)
    bands = []
    for agent, chances in scored.items():
        if agent != "random":  # its uncertainty is the number of legal moves, which is held fixed
            with_entropy = used.assign(entropy=chances.entropy)
            _add_uncertainty(found, agent, with_entropy)
            bands += [{"agent": agent, **band} for band in _bands(with_entropy)]
    if bands:
        found.tables["uncertainty"] = pd.DataFrame(bands)
    found.add(ALL, "participants", people_in(used).max() + 1)
    found.add(ALL, "timed_moves", len(timed))
    found.add(ALL, "moves_compared", len(used))
    found.add(ALL, "games", used.item.nunique())
    found.notes += _notes(table, used, matches)
    return found


def _ends_the_match(moves: pd.DataFrame, matches: pd.DataFrame) -> pd.Series:
    played_out = matches[matches.ending.isin(["line", "full_board"])]
    return moves.move == moves.match.map(played_out.set_index("match").pieces)


def _is_in_first_turn(moves: pd.DataFrame) -> pd.Series:
    """That turn includes taking in the rules, and in some games it has several pieces."""
    all_rules = {game: parse_code(game) for game in moves.game.unique()}
    first_round = {
        game: rules.first.first_turn + rules.second.first_turn for game, rules in all_rules.items()
    }
    return moves.move <= moves.game.map(first_round)


def _add_stages(found: Findings, moves: pd.DataFrame) -> None:
    early, *later = STAGES
    rows = [(early, 1.0, np.nan, np.nan)]
    for stage in later:
        others = [other for other in later if other != stage]
        ratio = _ratio(moves, moves.stage == stage, _indicators(moves.stage, others))
        found.add_estimate(PEOPLE, f"time_ratio_{stage}", ratio)
        rows.append((stage, *ratio[:3]))
    table = pd.DataFrame(rows, columns=["stage", "value", "low", "high"]).dropna(subset=["value"])
    if len(table) > 1:
        found.tables["stages"] = table


def _add_uncertainty(found: Findings, agent: str, moves: pd.DataFrame) -> None:
    controls = _progress(moves)
    ratio = _ratio(moves, moves.entropy, controls)
    found.add_estimate(agent, "time_ratio_per_bit", ratio)
    unadjusted = _ratio(moves, moves.entropy, controls[[]])
    found.add_estimate(agent, "time_ratio_per_bit_unadjusted", unadjusted)
    if not np.isnan(ratio.value):
        time, entropy = _residuals(moves, moves.entropy, controls)
        found.add(agent, "partial_r2", np.corrcoef(time, entropy)[0, 1] ** 2)


def _bands(moves: pd.DataFrame) -> Iterator[dict[str, float]]:
    """Each whole bit of uncertainty against the lowest, with no straight line assumed."""
    band = moves.entropy.astype(int).clip(upper=_HIGHEST_BAND)
    sizes = band.value_counts().sort_index()
    drawn = list(sizes.index[sizes >= FEWEST_MOVES])
    if len(drawn) < 2:
        return
    for bits in drawn:
        ratio = Estimate(1.0)
        if bits != drawn[0]:
            others = _indicators(band, list(sizes.index.difference([drawn[0], bits])))
            ratio = _ratio(moves, band == bits, _progress(moves).join(others))
        about = {"entropy": moves.entropy[band == bits].mean(), "moves": sizes[bits]}
        yield about | {"value": ratio.value, "low": ratio.low, "high": ratio.high}


def _progress(moves: pd.DataFrame) -> pd.DataFrame:
    """As a match goes on, cells get fewer and uncertainty falls, whatever the position."""
    controls = _indicators(moves.stage, list(STAGES[1:]))
    return controls.assign(choices=np.log(moves.empty_cells), move=np.log(moves.move))


def _indicators(values: pd.Series, levels: list) -> pd.DataFrame:
    return pd.DataFrame({level: values == level for level in levels}, values.index, dtype=float)


def _ratio(moves: pd.DataFrame, predictor: pd.Series, controls: pd.DataFrame) -> Estimate:
    """The factor by which time grows with each unit of the predictor."""
    time, varied = _residuals(moves, predictor, controls)
    if time.std() < 1e-9 or varied.std() < _LEAST_SPREAD:
        return UNKNOWN
    slope = Regression(moves.assign(value=time), varied[:, None]).estimate(np.ones(1))
    # The controls leave a little of the predictor in every move, so count where it truly varies.
    varies = predictor.groupby([moves.match, moves.seat]).transform("nunique") > 1
    if moves.cluster[varies].nunique() < FEWEST_CLUSTERS:
        slope = Estimate(slope.value)
    return slope.mapped(np.exp)


def _residuals(
    moves: pd.DataFrame, predictor: pd.Series, controls: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """What the controls leave of log time and of the predictor. Controls may repeat each other."""
    both = _within(moves, moves[["value"]].assign(predictor=predictor.astype(float)))
    if controls.shape[1]:
        design = _within(moves, controls)
        both = both - design @ np.linalg.lstsq(design, both, rcond=1e-9)[0]
    return both[:, 0], both[:, 1]


def _within(moves: pd.DataFrame, columns: pd.DataFrame) -> np.ndarray:
    """Less the mean of that person in that match."""
    means = columns.groupby([moves.match, moves.seat]).transform("mean")
    return np.asarray((columns - means).to_numpy(float))


def _notes(moves: pd.DataFrame, used: pd.DataFrame, matches: pd.DataFrame) -> Iterator[str]:
    untimed = moves.value.isna().sum()
    if untimed:
        yield f"Moves left out because they have no time above zero: {untimed:,}."
    yield from caveats(used, "pairs")
    if "move_limit_seconds" in matches:
        clocked = used.match.isin(matches.match[matches.move_limit_seconds.notna()]).sum()
        if clocked:
            yield (
                f"Moves made under a time limit: {clocked:,}. A limit cuts off the longest times, "
                "which brings every ratio closer to 1."
            )
