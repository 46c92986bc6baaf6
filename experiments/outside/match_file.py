"""Reading a file with a row for each move, and replaying it. Nothing here writes anything."""

import re
import struct
from array import array
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from experiments.outside.cells import CELL_NAMES, CellOptions, CellReader
from experiments.outside.games import GAME_NAMES, read_game
from experiments.outside.importer import open_question
from experiments.outside.move_times import TIME_NAMES, TimeReader
from experiments.outside.people import (
    MARK_NAMES,
    MAX_ID,
    PARTICIPANT_NAMES,
    People,
    is_set,
    require_a_person,
)
from experiments.outside.seats import PERSON, SEAT, SeatOptions, seat_word, seats_named_by
from experiments.tasks.play.models import Match
from games import IllegalMove, Position, parse_code
from games.position import obstacle_at
from groundwork.errors import InputError, quoted
from groundwork.uploads.tables import Cells, Table, given, whole_number

MAX_ROUNDS = 10_000  # matches of one game by one person
_NOT_IN_EARNEST = {"practice": "is practice", "timed_out": "has a piece that a clock placed"}
_NAMES = {
    "match": "match_id",
    "move": "move_number ply",
    "player": "player_id",
    "seat": "",
    **(GAME_NAMES | CELL_NAMES | TIME_NAMES | PARTICIPANT_NAMES | MARK_NAMES),
    **dict.fromkeys(_NOT_IN_EARNEST, ""),
}


class _Move(NamedTuple):
    number: int
    row: int  # of the file
    cell_from_0: int
    cell_from_1: int
    seat: int  # this and the next are places in the list of labels
    person: int
    seconds: float


# Rows come in any order, so all are held until the file ends. Packed, each takes 32 bytes.
_PACKED = struct.Struct("6id")


class _Rows(NamedTuple):
    """Those of one match."""

    game: str
    first_row: int
    packed: bytearray

    def in_order(self) -> list[_Move]:
        return sorted(map(_Move._make, _PACKED.iter_unpack(self.packed)))


class Replayed(NamedTuple):
    name: str
    game: str
    people: tuple[int, int]  # by seat
    cells: "array[int]"
    seconds: "array[float]"
    ending: str
    winner: int | None


class MatchFile:
    """Its `matches` are in the order of their names, with 2 before 10."""

    def __init__(self, file: BinaryIO, name: str, options: dict[str, str]) -> None:
        self.table = table = Table(file, name, _NAMES)
        table.require("match", "game", "move")
        self._seat_column, self._person_column = _columns_of_players(table, options)
        self._cells = CellReader(table, options)
        self._times = TimeReader(table)
        self._rows: dict[str, _Rows] = {}  # by match
        self._places = {"": 0}  # of each text that names a seat or a person
        for row, cells in table:
            with table.blaming(row):
                self._read(row, cells)
        self._labels = list(self._places)
        self._times.require_plain_numbers()
        names = sorted(self._rows, key=_naturally)
        for match in names:
            self._require_every_number(match)
        self._seats = self._settle_seats(names[0])
        self.people = People()
        self._rounds = Counter[tuple[int, str]]()  # by person and game
        people = [self._people_of(match) for match in names]
        origin = self._settle_origin(names)
        self.matches = [
            Replayed(match, self._rows[match].game, players, *self._replay(match, origin))
            for match, players in zip(names, people, strict=True)
        ]
        self.notes = [self._cells.note(origin), *self._notes_on_players()]
        self._rows.clear()

    def _read(self, row: int, cells: Cells) -> None:
        require_a_person(cells)
        for column, fault in _NOT_IN_EARNEST.items():
            if is_set(cells, column):
                raise InputError(f"its match {fault}, which an import cannot mark. Remove it.")
        match = given(cells, "match")
        if len(match) > MAX_ID:
            raise InputError(f"a match's name has at most {MAX_ID} characters.")
        game = read_game(cells)
        if match not in self._rows:
            self._rows[match] = _Rows(game, row, bytearray())
        rows = self._rows[match]
        if game != rows.game:
            raise InputError(
                f"match {quoted(match)} is of {game} here, but of {rows.game} in row "
                f"{rows.first_row}. Give each match a name of its own."
            )
        number = whole_number(cells, "move")
        if number < 1:
            raise InputError(f"move is {number}, but moves count from 1.")
        readings = self._cells.read(row, cells, parse_code(game))
        seat = self._place_of(cells, self._seat_column)
        person = self._place_of(cells, self._person_column)
        seconds = self._times.read(row, cells)
        rows.packed.extend(_PACKED.pack(number, row, *readings, seat, person, seconds))

    def _place_of(self, cells: Cells, column: str) -> int:
        label = given(cells, column) if column else ""
        return self._places.setdefault(label, len(self._places))

    def _refusal(self, match: str, move: _Move, fault: str) -> InputError:
        cause = f"move {move.number} of match {quoted(match)} {fault}"
        return self.table.refusal(move.row, cause)

    def _require_every_number(self, match: str) -> None:
        moves = self._rows[match].in_order()
        for due, move in enumerate(moves, 1):
            if move.number < due:
                fault = f"is already in row {moves[due - 2].row}. Each piece has its own number."
                raise self._refusal(match, move, fault)
            if move.number > due:
                raise self._refusal(match, move, f"follows a gap: move {due} is missing.")

    def _moves(self) -> Iterator[tuple[str, _Move]]:
        for match, rows in self._rows.items():
            yield from ((match, move) for move in rows.in_order())

    def _settle_seats(self, first_match: str) -> tuple[str, str] | None:
        """The names of seats 1 and 2, if the file has a column of seats."""
        if not self._seat_column:
            return None
        self._words = [seat_word(label) for label in self._labels]
        counts = Counter(self._words[move.seat] for _, move in self._moves())
        opener = self._words[self._rows[first_match].in_order()[0].seat]
        if self._seat_column == self._person_column:
            seats = seats_named_by(counts, opener)
            if not seats:
                self._seat_column = ""
                return None
            self._require_turns(seats, could_be_people=True)
            self._person_column = ""
            return seats
        commonest = [word for word, _ in counts.most_common(2)]
        others = [word for word in commonest if word != opener]
        seats = seats_named_by(commonest, opener) or (opener, others[0] if others else "")
        self._require_turns(seats, could_be_people=False)
        return seats

    def _require_turns(self, seats: tuple[str, str], *, could_be_people: bool) -> None:
        for match, move in self._moves():
            seat = parse_code(self._rows[match].game).seat_of_move(move.number - 1)
            if self._words[move.seat] == seats[seat - 1]:
                continue
            fault = (
                f"is by {quoted(self._labels[move.seat])}, but it is the turn of seat {seat}, "
                f"which the file calls {quoted(seats[seat - 1])}."
            )
            if could_be_people and move.number == 1:
                doubt = (
                    f"in row {move.row}, move 1 of match {quoted(match)} {fault} If player is a "
                    "person, or a colour that moves first only in some matches, it is no seat."
                )
                raise open_question(self.table, doubt, SeatOptions, "player_is")
            raise self._refusal(match, move, fault)

    def _people_of(self, match: str) -> tuple[int, int]:
        named = self._named_players(match) if self._person_column else {}
        first, second = (
            named[seat] if seat in named else self.people.add_unnamed() for seat in (1, 2)
        )
        return first, second

    def _named_players(self, match: str) -> dict[int, int]:
        """By seat. The second is unknown if the match stopped before their first move."""
        rows = self._rows[match]
        rules = parse_code(rows.game)
        named: dict[int, int] = {}
        for move in rows.in_order():
            label = self._labels[move.person]
            with self.table.blaming(move.row):
                person = self.people.number_of(label)
            seat = rules.seat_of_move(move.number - 1)
            if named.setdefault(seat, person) != person or named.get(3 - seat) == person:
                due = named[seat]
                whose = quoted(self.people.ids[due]) if due != person else "the other player"
                fault = f"is by {quoted(label)}, but it is the turn of {whose}."
                raise self._refusal(match, move, fault)
        for person in named.values():
            self._rounds[person, rows.game] += 1
            if self._rounds[person, rows.game] > MAX_ROUNDS:
                cause = f"a person has at most {MAX_ROUNDS:,} matches of one game."
                raise self.table.refusal(rows.first_row, cause)
        return named

    def _settle_origin(self, names: list[str]) -> int:
        origins = self._cells.origins()
        if len(origins) == 1:
            return origins[0]
        # A fault that is there in both readings is more use than the question.
        faults = [self._first_fault(names, origin) for origin in origins]
        if faults[0] and faults[1]:
            raise faults[0]
        doubt = "no move shows whether cells, rows and columns count from 0 or from 1."
        raise open_question(self.table, doubt, CellOptions, "count_from")

    def _first_fault(self, names: list[str], origin: int) -> InputError | None:
        try:
            for match in names:
                self._replay(match, origin)
        except InputError as fault:
            return fault
        return None

    def _replay(
        self, match: str, origin: int
    ) -> tuple["array[int]", "array[float]", str, int | None]:
        """Its cells, their times, its ending and its winner."""
        rows = self._rows[match]
        moves = rows.in_order()
        position = Position.start(parse_code(rows.game))
        for move in moves:
            cell = move.cell_from_1 if origin else move.cell_from_0
            if position.outcome:
                fault = f"comes after the end: the game was over with move {move.number - 1}."
                raise self._refusal(match, move, fault)
            if self._cells.by_column:
                cols = position.rules.cols
                landing = [legal for legal in position.legal_moves if legal % cols == cell]
                if not landing:
                    raise self._refusal(match, move, "is illegal: its column is full.")
                (cell,) = landing
            if position.board[cell]:
                earlier = moves[position.moves.index(cell)]
                fault = f"is illegal: move {earlier.number}, in row {earlier.row}, took that cell."
                raise self._refusal(match, move, fault)
            try:
                position = position.play(cell)
            except IllegalMove:
                fault = f"is illegal: its cell {obstacle_at(position, cell)}."
                raise self._refusal(match, move, fault) from None
        seconds = array("d", (move.seconds for move in moves))
        winner = position.outcome.winner if position.outcome else None
        return array("H", position.moves), seconds, _ending_of(position), winner

    def _notes_on_players(self) -> Iterator[str]:
        if self._seats:
            first, second = map(quoted, self._seats)
            yield f"{self._seat_column} is read as a seat: {first} moves first, {second} second."
        if self._person_column:
            yield f"{self._person_column} is read as a person's id, the same in every match."
        else:
            yield (
                "The file names nobody, so each match counts as two new people. If people played "
                "several matches, add a column participant, or the intervals will be too narrow."
            )


def _columns_of_players(table: Table, options: dict[str, str]) -> tuple[str, str]:
    """That of the seats and that of the people. Both are `player` while that is an open matter."""
    seat = "seat" if "seat" in table.columns else ""
    person = "participant" if "participant" in table.columns else ""
    stated = options.get("player_is")
    if "player" not in table.columns:
        if not seat and not person:
            raise table.lacking("player")
    elif stated == SEAT:
        seat = seat or "player"
    elif stated == PERSON:
        person = person or "player"
    else:
        seat = seat or "player"
        person = person or "player"
    if "player" not in (seat, person):
        table.ignore("player")
    return seat, person


def _naturally(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def _ending_of(position: Position) -> str:
    if not position.outcome:
        return Match.Ending.ABANDONMENT.value
    return (Match.Ending.LINE if position.outcome.winner else Match.Ending.FULL_BOARD).value
