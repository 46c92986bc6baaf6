"""How each person did in each match, as the tables that `trends` takes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from games import parse_code
from modeling.statistics.chances import BLOCK, WIN, chances_in
from modeling.statistics.findings import PEOPLE
from modeling.statistics.moves import GAIN, boards_before, gains_in

SECONDS = "seconds"  # kept as logarithms, so that one long pause does not outweigh a match
MISSED = {WIN: "missed_wins", BLOCK: "missed_blocks"}
OUTCOMES = ("wins", "losses", "first_player_wins", "draws")


class RoundMeasure(NamedTuple):
    name: str
    agent: str = PEOPLE


def seatings_in(matches: pd.DataFrame, participants: pd.DataFrame) -> pd.DataFrame:
    """A row for each analysed person and match that came to an end.

    An abandoned match has only early moves, which would set a dropout's last round apart.
    `stayed` says whether the person played that game to its last round.
    """
    ended = matches[matches.ending.notna() & (matches.ending != "abandonment")]
    ended = ended.assign(
        cluster=ended.pair,
        item=ended.game,
        opponent=ended.model_opponent.fillna(""),
        rung=ended.get("rung", np.nan),
    )
    seats = [ended.assign(seat=seat, person=ended[f"player{seat}"]) for seat in (1, 2)]
    seatings = pd.concat(seats, ignore_index=True)
    arms = participants[participants.study.isin(matches.study)].set_index("participant").arm
    seatings = seatings[seatings.person.isin(arms.index)]
    columns = ["match", "person", "cluster", "item", "round", "seat", "opponent", "rung"]
    seatings = seatings[[*columns, "payoff", "excluded"]].assign(arm=seatings.person.map(arms))
    own_last = seatings.groupby(["person", "item"])["round"].transform("max")
    last_of_arm = seatings.groupby("arm")["round"].transform("max")
    # Somebody with no arm may have left before a later factor was drawn.
    last = last_of_arm.where(seatings.arm != "", seatings["round"].max())
    return seatings.assign(stayed=own_last == last)


def outcomes(seatings: pd.DataFrame) -> dict[RoundMeasure, pd.DataFrame]:
    decided = seatings[~seatings.excluded]
    own_payoff = decided.payoff * np.where(decided.seat == 1, 1, -1)
    if (seatings.opponent == "").all():
        # One person's win is the other's loss, so people's wins as a whole cannot rise.
        happened = {"first_player_wins": decided.payoff == 1, "draws": decided.payoff == 0}
    else:
        happened = {"wins": own_payoff == 1, "losses": own_payoff == -1}
    tables = {
        RoundMeasure(name): decided.assign(value=values.astype(float), weight=1.0)
        for name, values in happened.items()
    }
    on_ladder = seatings.dropna(subset=["rung"])
    if len(on_ladder):
        tables[RoundMeasure("rung")] = on_ladder.assign(value=on_ladder.rung, weight=1.0)
    return tables


def likelihoods(
    seatings: pd.DataFrame, moves: pd.DataFrame, scored: dict[str, pd.DataFrame]
) -> Iterator[tuple[RoundMeasure, pd.DataFrame]]:
    """Chance is subtracted move by move, since it differs between boards and stages."""
    for agent, chances in scored.items():
        if agent != "random":
            gains = moves.assign(value=gains_in(chances))
            yield RoundMeasure(GAIN, agent), _mean_by_seating(seatings, gains)


def misses(
    seatings: pd.DataFrame, moves: pd.DataFrame, matches: pd.DataFrame
) -> Iterator[tuple[RoundMeasure, pd.DataFrame]]:
    """Each seating weighs as much as the chances that it had."""
    moves = moves[moves.match.isin(seatings.match)]
    rows = []
    for match, boards in zip(moves.match.unique(), boards_before(moves, matches), strict=True):
        for chance in chances_in(parse_code(boards.game), boards.cells, boards.pieces):
            rows.append((match, *chance))
    chances = pd.DataFrame(rows, columns=["match", "seat", "kind", "value"])
    chances = chances.astype({"match": str, "seat": int, "value": float})
    for kind, name in MISSED.items():
        table = _mean_by_seating(seatings, chances[chances.kind == kind])
        yield RoundMeasure(name), table.assign(weight=table.observations)


def times(seatings: pd.DataFrame, moves: pd.DataFrame) -> pd.DataFrame:
    return _mean_by_seating(seatings, moves.assign(value=log_seconds(moves)))


def log_seconds(moves: pd.DataFrame) -> pd.Series:
    """By the browser's clock, or else the server's, which for simulated players times a program."""
    by_server = moves.seconds.where(moves.played_by.str.startswith("human"))
    seconds = (moves.response_ms / 1000).fillna(by_server)
    return np.log(seconds.where(seconds > 0).astype(float))


def _mean_by_seating(seatings: pd.DataFrame, observed: pd.DataFrame) -> pd.DataFrame:
    by_seating = observed.dropna(subset=["value"]).groupby(["match", "seat"], as_index=False)
    means = by_seating.value.agg(value="mean", observations="size")
    return seatings.merge(means, on=["match", "seat"]).assign(weight=1.0)
