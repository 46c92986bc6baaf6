"""What the table of modifiers promises of each entry."""

import io
from dataclasses import fields

import pytest
from hypothesis import given
from PIL import Image

from games import InputError, Player, Position, Rules, format_code, parse_code, rule_text
from games.animation import draw_gif
from games.drawing import BLOCKED, draw_svg
from games.forms import RulesForm, controls_for
from games.lists import read_game_list
from games.modifiers import MODIFIERS, modifiers_in
from modeling.rule_space import VARIANTS, boards_in, sample_games
from tests.support.games import any_rules


def test_it_has_every_field_of_the_rules():
    names = {field.name for kind in (Rules, Player) for field in fields(kind)}
    others = {"rows", "cols", "first", "second", "infinite", "opens_with_two"}
    assert {modifier.name for modifier in MODIFIERS} == names - others


@given(any_rules(max_side=25, max_k=25))
def test_the_controls_of_a_game_give_that_game(rules):
    form = RulesForm(controls_for(rules) | {"code": ""})
    assert form.is_valid()
    assert form.rules == rules


def test_a_search_can_try_each_and_no_two_games_read_alike():
    boards = boards_in(range(4, 6), range(4, 6), range(3, 4), gravity=True)
    codes = sample_games(boards, VARIANTS, at_once=3, count=100_000, seed=0)
    games = list(map(parse_code, codes))
    assert set().union(*map(modifiers_in, games)) == {modifier.name for modifier in MODIFIERS}
    assert len(set(map(rule_text, games))) == len(codes) > 1000
    assert {"4x5, 3", "4x5, 3 G", "5x4, 3 G", "5x5, 3 (B 12)", "4x4, 3 (B 5 6 9 10)"} < set(codes)
    assert "5x4, 3" not in codes


def test_the_words_for_connect6_and_for_a_board_with_holes():
    assert rule_text(parse_code("19x19, 6 T2 (P1 1p)")).endswith(
        "A turn is 2 pieces. On their first turn only, the first player places 1 piece. "
        "A complete line ends the game at once, even in the middle of a turn."
    )
    assert rule_text(parse_code("4x5, 3 (B 1 10 14)")).endswith(
        "In row 1 from the top, the blocked cell is in column 2 from the left. "
        "In row 3 from the top, the blocked cells are in columns 1, 5 from the left."
    )


def listed(text):
    return list(read_game_list(io.BytesIO(text.encode()), "games.csv").categories)


def test_an_uploaded_list_has_a_column_for_each():
    assert listed("size,k,blocked\n4x4,3,no\n5x5,4,0") == ["4x4, 3", "5x5, 4 (B 0)"]
    assert listed(
        "Rows;Columns;K;Gravity;Exact;Pieces a turn;P2 turn;P1 opening;Blocked cells\n"
        "6;7;4;yes;;;;;\n19;19;6;no;no;2;;1;\n5;5;4;;x;1;2.0;;6, 12 18\n5;5;4;;;;;;7.0\n"
    ) == ["6x7, 4 G", "19x19, 6 T2 (P1 1p)", "5x5, 4 E (P2 T2) (B 6 12 18)", "5x5, 4 (B 7)"]
    assert listed("5x5, 4 (B 6, 12)\n6x7,4 G\n") == ["5x5, 4 (B 6 12)", "6x7, 4 G"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('code,gravity\n"6x7, 4 G",no', "contradict"),
        ('code,turn\n"6x7, 4 T2",1', "contradict"),
        ('code,blocked\n"6x7, 4 (B 1 2)",1', "contradict"),
        ('code,p1_opens_with_two\n"6x7, 4 (P1 3p)",yes', "contradict"),
        ("size,k,turn\n6x7,4,0", "turn must be from 1 to 4, not 0"),
        ("size,k,blocked\n6x7,4,6.12", "whole number"),  # a spreadsheet's reading of 6,12
    ],
)
def test_a_list_that_is_unclear_is_refused(text, named):
    with pytest.raises(InputError, match=named):
        listed(text)


def test_pictures_show_blocked_cells_and_gravity():
    rules = parse_code("3x3, 3 G (B 0 4)")
    svg = draw_svg(rules)
    assert "with gravity, with blocked cells" in svg
    assert svg.count(f'h10v10h-10z" fill="{BLOCKED}"') == 2
    gif = draw_gif(Position.start(rules, [6]), seconds=1, caption=format_code(rules))
    first_frame = Image.open(io.BytesIO(gif)).convert("L")
    assert first_frame.getpixel((30, 30)) < 100 < first_frame.getpixel((150, 30))
