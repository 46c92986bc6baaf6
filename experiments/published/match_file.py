"""Reading the published matches, and replaying them. Nothing here touches the database."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from experiments.published.checksums import verified
from experiments.published.source import STIMULI, read_by_game, read_game_codes, rule_text_of
from games import Position, Rules, parse_code
from groundwork.errors import InputError, quoted

MATCHES = Path("human-data/play-exp/human-v-human/final-play/final_agg.json")
# Each flag, and what was done about it.
IRREGULAR = {
    "no_moves": "a draw was agreed before any move",
    "merged_moves": "one snapshot adds two pieces, which are split by the move order",
    "result_overwritten": "recorded as a draw after a line or a surrender; the draw is kept",
    "two_endings": "a surrender or an agreed draw besides a line or a full board, which is kept",
    "moves_after_end": "moves follow a surrender or an agreed draw, and are kept",
    "bad_time": "a move's time is zero or negative, and is left empty",
    "missing_time": "the last move has no time",
}

_CONDITIONS = {"exp_utility": "outcome", "fun": "fun"}
_SLIDERS = {"outcome": ("win", "draw", "skill"), "fun": ("fun", "skill")}
_FIELDS = (
    *("arena", "order2player", "boards", "move_times", "outcome", "surrender_info"),
    *("draw_accepts", "draw_info", "judgement_type", "player_judgements"),
)

Entry = dict[str, Any]  # one match's fields


@dataclass(frozen=True)
class RecordedMatch:
    game: str
    rule_text: str
    pair: str
    condition: str
    people: tuple[str, str]  # by seat, as are the judgements
    judgements: list[dict[str, int]]  # empty where somebody gave none
    cells: tuple[int, ...]
    seconds: list[float | None]
    ending: str
    winner: int | None
    offers: list[tuple[int, int, bool]]  # the sender's seat, the pieces, whether it was accepted
    irregular: list[str]


def read_matches(folder: Path) -> list[RecordedMatch]:
    return verified(folder / MATCHES, _read_games(folder), "matches")


def _read_games(folder: Path) -> Iterator[tuple[str, str, list[RecordedMatch]]]:
    path = folder / MATCHES
    codes = read_game_codes(folder)
    for key, fields in read_by_game(path).items():
        if key not in codes:
            raise InputError(f"{path}: the game {quoted(key, 200)} is not in {STIMULI.name}.")
        place = f"game '{codes[key]}'"
        matches = []
        for number, entry in enumerate(_entries(fields, f"{path}, {place}"), 1):
            where = f"{path}, {place}, match {number}"
            try:
                matches.append(_match(entry, codes[key], rule_text_of(key)))
            except InputError as error:
                raise InputError(f"{where}: {error}") from None
            except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
                raise InputError(f"{where}: a field is malformed ({error!r:.100}).") from None
        yield place, codes[key], matches


def _entries(fields: Any, where: str) -> list[Entry]:
    for name in _FIELDS:
        if not isinstance(fields, dict) or not isinstance(fields.get(name), list):
            raise InputError(f"{where}: the list {name} is missing.")
        count = len(fields[name])
        matches = len(fields["arena"])
        if count != matches:
            raise InputError(f"{where}: {name} has {count} entries, but arena has {matches}.")
    return [{name: fields[name][index] for name in _FIELDS} for index in range(matches)]


def _match(entry: Entry, code: str, rule_text: str) -> RecordedMatch:
    people = str(entry["order2player"]["1"]), str(entry["order2player"]["2"])
    if entry["outcome"] not in ("Draw", *people):
        raise InputError(f"outcome is {quoted(entry['outcome'])}, neither Draw nor a player.")
    winner = None if entry["outcome"] == "Draw" else 1 + people.index(entry["outcome"])
    position, added = _replay(parse_code(code), json.loads(entry["boards"]))
    times = [float(time) for time in entry["move_times"][1:]]
    ending = _ending(entry, position, winner)
    condition = _CONDITIONS[entry["judgement_type"]]
    answered = sorted(
        (ms, int(seat), _pieces(board, position), fate == "accept")
        for fate in ("accept", "reject")
        for seat, ms, board in entry["draw_info"][fate]
    )
    return RecordedMatch(
        game=code,
        rule_text=rule_text,
        pair=str(entry["arena"]),
        condition=condition,
        people=people,
        judgements=[_sliders(entry["player_judgements"][name], condition) for name in people],
        cells=position.moves,
        seconds=list(_seconds(added, times)),
        ending=ending,
        winner=winner,
        offers=[offer[1:] for offer in answered],
        irregular=_flags(entry, position, ending, added, times),
    )


def _flat(board: list[list[int]]) -> tuple[int, ...]:
    return tuple(seat for row in board for seat in row)


def _replay(rules: Rules, boards: Any) -> tuple[Position, list[int]]:
    """The final position, and how many pieces each snapshot added."""
    position = Position.start(rules)
    added = []
    for number, (before, after) in enumerate(pairwise(map(_flat, boards)), 1):
        new = [cell for cell, seat in enumerate(after) if seat != before[cell]]
        added.append(len(new))
        while new:
            of_the_mover = [cell for cell in new if after[cell] == position.seat]
            if not of_the_mover:
                break
            new.remove(of_the_mover[0])
            position = position.play(of_the_mover[0])
        if position.board != after:
            raise InputError(f"no legal moves lead to snapshot {number} of boards.")
    return position, added


def _pieces(board: Any, final: Position) -> int:
    count = sum(map(bool, _flat(board)))
    if Position.start(final.rules, final.moves[:count]).board != _flat(board):
        raise InputError("a draw offer or a surrender has a board that the match never reached.")
    return count


def _seconds(added: list[int], times: list[float]) -> Iterator[float | None]:
    """A time that covers two pieces is the time of neither."""
    for index, count in enumerate(added):
        if count == 1 and index < len(times) and times[index] > 0:
            yield times[index]
        else:
            yield from [None] * count


def _ending(entry: Entry, position: Position, winner: int | None) -> str:
    """The ending that gives the recorded result. The board comes first."""
    if position.outcome and position.outcome.winner == winner:
        return "line" if winner else "full_board"
    if winner and entry["surrender_info"] and entry["surrender_info"][0] == 3 - winner:
        return "surrender"
    if not winner and entry["draw_accepts"]:
        return "agreement"
    raise InputError("no line, full board, surrender or agreement gives its outcome.")


def _flags(
    entry: Entry, position: Position, ending: str, added: list[int], times: list[float]
) -> list[str]:
    surrender = entry["surrender_info"]  # the seat, the time and the board
    stops_ms = list(entry["draw_accepts"])
    if surrender:
        stops_ms.append(surrender[1])
    several = len(stops_ms) + bool(position.outcome) > 1
    played_on = surrender and _pieces(surrender[2], position) < len(position.moves)
    found = {
        "no_moves": not position.moves and ending == "agreement",
        "merged_moves": max(added, default=0) > 1,
        "result_overwritten": several and ending == "agreement",
        "two_endings": several and ending != "agreement",
        "moves_after_end": played_on or any(ms < 1000 * sum(times) for ms in stops_ms),
        "bad_time": min(times, default=1) <= 0,
        "missing_time": len(times) < len(added),
    }
    return [flag for flag in IRREGULAR if found[flag]]


def _sliders(given: Any, condition: str) -> dict[str, int]:
    values = [float(value) for value in given]  # a missing one is NaN, or the text "nan"
    if all(map(math.isnan, values)):
        return {}
    in_range = all(value in range(101) for value in values)
    if len(values) != len(_SLIDERS[condition]) or not in_range:
        raise InputError(f"player_judgements holds {quoted(given)}, not sliders from 0 to 100.")
    return dict(zip(_SLIDERS[condition], map(int, values), strict=True))
