"""How a file of judgements is understood, or why it is refused."""

import pytest

from groundwork.errors import InputError
from tests.support.outside import RATINGS_HEADER, read_ratings
from tests.support.sheets import WAYS

pytestmark = [pytest.mark.usefixtures("prepared"), pytest.mark.once]

ROWS = [
    ["id-é", "3x3, 3", "60", "80", ""],
    ["id-é", "4 x 9,4", "75,4", "0", ""],
    ["id-two", "3x3, 3", "NA", "NA", "35"],
    ["id-three", "3x3, 3", "", "", ""],
]


def answers(*rows, **options):
    """Win, draw and fun, as they would be stored."""
    named = [[f"id-{index}", "3x3, 3", *row] for index, row in enumerate(rows)]
    shown = read_ratings([RATINGS_HEADER, *named], **options).preview().rows
    return [" ".join(filter(None, (win, draw, fun))) for *_, win, draw, _, fun in shown]


@pytest.mark.parametrize("way", WAYS)
def test_however_it_was_saved(way):
    preview = read_ratings(WAYS[way]([RATINGS_HEADER, *ROWS])).preview()
    assert preview.summary == "3 judgements of 2 games by 2 people: 2 of the outcome and 1 of fun."
    assert [row[1:] for row in preview.rows] == [
        ["id-é", "3x3, 3", "60", "80", "0.04", ""],
        ["id-é", "4x9, 4", "75", "0", "0.5", ""],
        ["id-two", "3x3, 3", "", "", "", "35"],
    ]
    assert any(note.startswith("Left out for having no answer: 1 row") for note in preview.notes)


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("win", "101", "win is '101', which is not from 0 to 100"),
        ("draw", "-1", "draw is '-1'"),
        ("win", "likely", "win is 'likely'. It must be a plain number"),
        ("win", "%", "win is '%'"),
        ("draw", "", "it has only one of win and draw"),
        ("game", "3X3 3", "'id-é' has already judged 3x3, 3 in row 2"),
        ("game", "3x3", "the game is unknown"),
        ("participant", "", "participant is empty"),
        ("participant", "preview-1a", "names a program"),
    ],
)
def test_a_bad_cell_is_refused_by_its_row(column, value, cause):
    rows = [RATINGS_HEADER, *map(list, ROWS)]
    rows[2][RATINGS_HEADER.index(column)] = value
    with pytest.raises(InputError, match=f"^file.csv, row 3: .*{cause}"):
        read_ratings(rows)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["participant", "game", "win"]], "it lacks draw"),
        ([["participant", "game", "payoff"]], "it lacks win and draw, or fun"),
        ([RATINGS_HEADER, ROWS[3]], "no row with an answer"),
        ([[*RATINGS_HEADER, "model"], [*ROWS[0], "gpt"]], "row 2: model is 'gpt'"),
        ([[*RATINGS_HEADER, "match"], [*ROWS[0], "7"]], "row 2: .* after playing or watching"),
    ],
)
def test_a_bad_file_is_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_ratings(rows)


def test_the_scale_is_taken_from_the_file():
    assert answers(["0.57", "1", ""], ["", "", "0,29"]) == ["57 100", "29"]
    assert answers(["5%", "2 %", ""]) == ["5 2"]
    assert answers(["60", "1", ""]) == ["60 1"]


@pytest.mark.parametrize(
    "rows",
    [
        [["1", "0", ""]],
        [["", "", "7"], ["", "", "2"]],
        [["60", "20", "7"]],
        [["60", "20", ""], ["0.6", "0.2", ""]],
    ],
)
def test_an_unclear_scale_needs_the_option(rows):
    with pytest.raises(InputError, match="--scale 0-100 or 0-1"):
        answers(*rows)
    assert answers(*rows, scale="0-100")[0].split()[0] == next(filter(None, rows[0]))


def test_a_stated_scale_is_held_to():
    assert answers(["1", "0", ""], scale="0-1") == ["100 0"]
    with pytest.raises(InputError, match="row 3: win is '60', which is not from 0 to 1"):
        answers(["0.6", "0.2", ""], ["60", "20", ""], scale="0-1")


def test_a_chance_among_all_matches_is_converted():
    rows = [["30", "60", ""], ["0", "100", ""], ["67", "34", ""]]
    assert answers(*rows, win_is="overall") == ["75 60", "50 100", "100 34"]
    with pytest.raises(InputError, match="row 5: win and draw add up to 120"):
        answers(*rows, ["60", "60", ""], win_is="overall")


def test_many_answers_that_look_like_such_chances_need_the_option():
    rows = [["30", "60", ""]] * 30
    with pytest.raises(InputError, match="--win-is if-no-draw or overall"):
        answers(*rows)
    assert answers(*rows, win_is="if-no-draw")[0] == "30 60"
    assert answers(*rows, ["60", "60", ""])[0] == "30 60"
