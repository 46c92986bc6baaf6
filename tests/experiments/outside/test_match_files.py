"""How a file of moves is understood, or why it is refused."""

import pytest

from experiments.outside import match_file
from groundwork.errors import InputError
from groundwork.uploads import tables
from tests.support.outside import DRAWN, MOVES_HEADER, WON, moves_of, read_moves
from tests.support.sheets import WAYS, as_csv

pytestmark = [pytest.mark.usefixtures("prepared"), pytest.mark.once]

DOUBLE = "4x5, 3 (P1 2p)"
ROWS = [
    *moves_of("m10"),
    *moves_of("m2", DRAWN, people=("id-two", "id-é")),
    *moves_of("m3", (19, 7, 0), DOUBLE),
]


def boards_of(rows, **options):
    return {board.caption: board.cells for board in read_moves(rows, **options).preview().boards}


def notes_of(rows, **options):
    return " ".join(read_moves(rows, **options).preview().notes)


@pytest.mark.parametrize("way", WAYS)
def test_rows_in_any_order_and_however_they_were_saved(way):
    preview = read_moves(WAYS[way]([MOVES_HEADER, *reversed(ROWS)])).preview()
    assert preview.summary == "17 moves in 3 matches of 2 games, by 3 people."
    assert {board.caption: tuple(board.cells) for board in preview.boards} == {
        "Match 'm2', 'id-two' against 'id-é': drawn.": DRAWN,
        "Match 'm3', 'id-one' against 'id-two': unfinished.": (19, 7, 0),
        "Match 'm10', 'id-one' against 'id-two': won by player 1.": WON,
    }
    assert "Moves with a time: 17. Their median is 1.502 seconds." in preview.notes
    assert f"These games are new here, and will be added: {DOUBLE}." in preview.notes


@pytest.mark.parametrize(
    ("row", "column", "value", "cause"),
    [
        (4, "cell", "4", "move 3 of match 'm10' is illegal: move 1, in row 2, took that cell"),
        (4, "cell", "12", "cell 12 is off the 3x3 board, counted from 0 or from 1"),
        (4, "cell", "9", "cell 9 is off the 3x3 board, counted from 0. Row 3 shows"),
        (4, "cell", "b2", "cell must be a whole number, not 'b2'"),
        (4, "cell", "1.5", "cell must be a whole number"),
        (4, "cell", "NA", "cell is empty"),
        (6, "move", "7", "move 7 of match 'm10' follows a gap: move 5 is missing"),
        (6, "move", "4", "move 4 of match 'm10' is already in row 5"),
        (2, "move", "0", "move is 0, but moves count from 1"),
        (4, "game", "chess", "the game is unknown. Bad game code 'chess'"),
        (4, "game", "4x4, 3", "match 'm10' is of 4x4, 3 here, but of 3x3, 3 in row 2"),
        (4, "player", "id-two", "is by 'id-two', but it is the turn of 'id-one'"),
        (3, "player", "id-one", "is by 'id-one', but it is the turn of the other player"),
        (4, "player", "x" * 201, "an id has at most 200 characters"),
        (3, "player", "ID-two", "'id-two' and 'ID-two' may be one person or two"),
        (3, "player", "id-two\u200b", "may be one person or two"),
        (3, "player", "Computer", "'Computer' names a program"),
        (3, "player", "simulated-3fa2", "names a program or simulated data"),
        (4, "ms", "-5", "ms is '-5'"),
        (4, "ms", "1700000000000", "Give the time that the move took"),
        (4, "ms", "1,234", "could mean 1234 or 1.234"),
        (4, "ms", "inf", "It must be a plain number"),
    ],
)
def test_a_bad_cell_is_refused_by_its_row(row, column, value, cause):
    rows = [MOVES_HEADER, *map(list, ROWS)]
    rows[row - 1][MOVES_HEADER.index(column)] = value
    with pytest.raises(InputError, match=f"^file.csv, row {row}: .*{cause}"):
        read_moves(rows)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([MOVES_HEADER, *moves_of("a", (*WON, 8))], "row 7: move 6 .* was over with move 5"),
        ([MOVES_HEADER, *moves_of("a", (4, 4))], "row 3: move 2 .* is illegal"),
        ([MOVES_HEADER], "no rows below its header"),
        (ROWS, "no header"),
        ([["match", "game", "move", "cell"]], "it lacks player"),
        ([["match", "game", "move", "player", "row"]], "it lacks cell, or row and column"),
        (as_csv([MOVES_HEADER, *ROWS])[:-7], "row 18: .* Is the file cut off"),
        ([MOVES_HEADER, [*ROWS[1][:5], "1.234"]], "row 2: ms is 1.234, which could mean 1234"),
    ],
)
def test_a_bad_file_is_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_moves(rows)


@pytest.mark.parametrize(
    "mark",
    [
        ("participant_kind", "simulated"),
        ("played_by", "human-model"),
        ("agent", "expert"),
        ("is_bot", "TRUE"),
        ("is_human", "0"),
        ("status", "withdrew"),
        ("excluded", "researcher"),
        ("practice", "true"),
        ("timed_out", "1"),
    ],
)
def test_marked_rows_never_come_in_as_people(mark):
    column, value = mark
    rows = [[*MOVES_HEADER, column], *([*row, ""] for row in ROWS)]
    rows[8][-1] = value
    with pytest.raises(InputError, match=r"row 9: .*Remove"):
        read_moves(rows)


def test_other_spellings_of_an_accent_and_a_number():
    rows = [MOVES_HEADER, *moves_of("a", people=("Zoë", "b"))]
    rows[3][3:5] = "Zoe\u0308", "1.000e+00"
    assert boards_of(rows) == {"Match 'a', 'Zoë' against 'b': won by player 1.": list(WON)}


@pytest.mark.parametrize("origin", [0, 1])
@pytest.mark.parametrize("columns", [["cell"], ["row", "column"], ["cell", "row", "column"]])
def test_the_file_shows_where_it_counts_from(origin, columns):
    rows = [["match", "game", "move", "player", *columns]]
    for start, cell in zip(moves_of("a", (19, 7, 0), DOUBLE), (19, 7, 0), strict=True):
        place = {"cell": cell, "row": cell // 5, "column": cell % 5}
        rows.append([*start[:4], *(place[column] + origin for column in columns)])
    assert [*boards_of(rows).values()] == [[19, 7, 0]]
    assert f"count from {origin}" in notes_of(rows)
    with pytest.raises(InputError, match=f"counted from {1 - origin}"):
        read_moves(rows, count_from=str(1 - origin))


def test_a_file_that_fits_both_counts_needs_the_option():
    rows = [MOVES_HEADER, *moves_of("a", (4, 1, 8))]
    with pytest.raises(InputError, match="--count-from 0 or 1"):
        read_moves(rows)
    assert [*boards_of(rows, count_from="1").values()] == [[3, 0, 7]]


def test_a_cell_must_agree_with_its_row_and_column():
    rows = [["match", "game", "move", "seat", "cell", "row", "col"], ["a", DOUBLE, 1, 1, 6, 2, 1]]
    with pytest.raises(InputError, match="row 2: cell 9 is not row 2, column 1"):
        read_moves([rows[0], [*rows[1][:4], 9, 2, 1]])
    assert [*boards_of(rows).values()] == [[5]]


@pytest.mark.parametrize(
    "seats", [("1", "2"), ("1.0", "2.0"), ("0", "1"), ("P1", "Player 2"), ("O", "X"), ("1", "-1")]
)
def test_seats_make_two_people_of_each_match(seats):
    rows = [MOVES_HEADER, *moves_of("a", people=seats), *moves_of("b", people=seats)]
    assert read_moves(rows).preview().summary.endswith("by 4 people.")
    assert "player is read as a seat" in notes_of(rows)
    assert read_moves(rows, player_is="person").preview().summary.endswith("by 2 people.")


def test_seats_that_change_places_need_the_option():
    rows = [MOVES_HEADER, *moves_of("a", people="12"), *moves_of("b", people="21")]
    with pytest.raises(InputError, match=r"row 7.*--player-is seat or person"):
        read_moves(rows)
    with pytest.raises(InputError, match=r"row 7: .* it is the turn of seat 1"):
        read_moves(rows, player_is="seat")
    assert "Match 'b', '2' against '1': won by player 1." in boards_of(rows, player_is="person")


def test_beside_a_column_of_people_player_is_the_seat():
    seated = zip(moves_of("a", people="12"), moves_of("a"), strict=True)
    rows = [[*MOVES_HEADER, "participant"], *([*row, named[3]] for row, named in seated)]
    assert [*boards_of(rows)] == ["Match 'a', 'id-one' against 'id-two': won by player 1."]


def test_the_limits(monkeypatch):
    rows = [MOVES_HEADER, *moves_of("a"), *moves_of("b")]
    monkeypatch.setattr(match_file, "MAX_ROUNDS", 1)
    with pytest.raises(InputError, match="row 7: a person has at most 1 matches"):
        read_moves(rows)
    monkeypatch.setattr(tables, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="row 11: a file has at most 10 rows"):
        read_moves(rows)
