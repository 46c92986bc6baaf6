"""Matches between people, from a file with a row for each move."""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import Any, BinaryIO

from experiments.judging.task import NOTHING
from experiments.outside.cells import CellOptions
from experiments.outside.games import notes_on_games
from experiments.outside.importer import Board, Importer, Preview, counted
from experiments.outside.match_file import MatchFile, Replayed
from experiments.outside.match_rows import store_matches
from experiments.outside.move_times import UNTIMED
from experiments.outside.people import IDS_NOTE
from experiments.outside.seats import SeatOptions
from experiments.outside.studies import StudyOptions, import_study, require_free
from experiments.tasks.play.models import Match
from groundwork.errors import quoted

_BOARDS_SHOWN = 4


class MatchOptions(StudyOptions, CellOptions, SeatOptions):
    field_order = ["study", "count_from"]


class MatchImporter(Importer):
    title = "Import matches"
    columns_help = (
        "Give a row for each move, with the columns match, game, move (from 1), player, and either "
        "cell, or row and column. A game is its code, such as 4x9, 4. A column ms may give the "
        "time that each move took. A match may be unfinished."
    )
    options_form = MatchOptions

    def __init__(self, file: BinaryIO, name: str, options: dict[str, str]) -> None:
        self._slug = options["study"]
        require_free(self._slug)
        self._file = MatchFile(file, name, options)
        self._codes = list(dict.fromkeys(match.game for match in self._file.matches))
        self._notes_on_games = notes_on_games(self._codes, name)

    def preview(self) -> Preview:
        matches = self._file.matches
        moves = sum(len(match.cells) for match in matches)
        summary = (
            f"{counted(moves, 'move')} in {counted(len(matches), 'match', 'matches')} of "
            f"{counted(len(self._codes), 'game')}, by {len(self._file.people.ids):,} people."
        )
        notes = [
            f"The new study is named {self._slug}.",
            *self._file.notes,
            *self._notes_on_matches(),
            *self._notes_on_people(),
            *self._notes_on_games,
            *self._file.table.notes,
        ]
        return Preview(summary, notes, boards=[self._board(match) for match in self._samples()])

    def _notes_on_matches(self) -> Iterator[str]:
        matches = self._file.matches
        results = Counter(_result(match) for match in matches)
        counts = ", ".join(f"{count:,} {result}" for result, count in sorted(results.items()))
        yield f"By the rules, the matches are: {counts}."
        if any(match.ending == Match.Ending.ABANDONMENT for match in matches):
            yield "An unfinished match is stored as abandoned: its moves count, but no result."
        times = [seconds for match in matches for seconds in match.seconds if seconds != UNTIMED]
        if times:
            yield f"Moves with a time: {len(times):,}. Their median is {median(times):g} seconds."

    def _notes_on_people(self) -> Iterator[str]:
        ids = self._file.people.ids
        if not any(ids):
            return
        yield IDS_NOTE
        if not all(ids):
            yield f"Opponents who never moved, and so count as new people: {ids.count(''):,}."
        meetings = Counter((frozenset(match.people), match.game) for match in self._file.matches)
        if max(meetings.values()) > 1:
            yield "A pair's matches of one game are its rounds, in the order of their names."

    def _samples(self) -> list[Replayed]:
        """Of as many games as possible."""
        firsts: dict[str, Replayed] = {}
        for match in self._file.matches:
            firsts.setdefault(match.game, match)
        shown = [*firsts.values(), *self._file.matches[:_BOARDS_SHOWN]]
        return list({match.name: match for match in shown}.values())[:_BOARDS_SHOWN]

    def _board(self, match: Replayed) -> Board:
        first, second = (self._file.people.ids[person] for person in match.people)
        players = f", {quoted(first)} against {quoted(second)}" if first and second else ""
        caption = f"Match {quoted(match.name)}{players}: {_result(match)}."
        return Board(match.game, list(match.cells), caption)

    def store(self, owner: Any) -> str:
        file = self._file
        study = import_study(
            self._slug,
            file.table.name,
            owner,
            "play",
            NOTHING,
            lambda block: store_matches(block, file.matches, file.people.ids),
        )
        return study.get_absolute_url()


def _result(match: Replayed) -> str:
    if match.winner:
        return f"won by player {match.winner}"
    return "drawn" if match.ending == Match.Ending.FULL_BOARD else "unfinished"
