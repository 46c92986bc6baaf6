import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import BadRules, Directions, Player, format_code, parse_code
from games.codes import abridged
from tests.support.games import any_rules


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("4 × 4, 3", "4x4, 3"),
        ("4X4,3 hv", "4x4, 3 HV"),
        ("4 x 4 3", "4x4, 3"),
        ("4x4,3L", "4x4, 3 L"),
        ("∞ × ∞, 5", "infxinf, 5"),
        ("Inf x Inf, 5", "infxinf, 5"),
        ("\ufeff 4x4,\u00a03\u202f(p2\u00a02P)\n", "4x4, 3 (P2 2p)"),
        ("4x4, 3 (P1 HV) (P2 HV)", "4x4, 3 HV"),
        ("4x4, 3 D (P1 D)", "4x4, 3 D"),
        ("5x5, 4 (P2 K4)", "5x5, 4"),
        ("5x5, 4 (P1 K3)", "5x5, 3 (P2 K4)"),
        ("6x7, 4 (P2 K3) (P2 HV) (P1 2p) L", "6x7, 4 L (P1 2p) (P2 HV) (P2 K3)"),
        ("6x7, 4 (P2 2p, K3 D)", "6x7, 4 (P2 D) (P2 K3) (P2 2p)"),
        ("1x25, 25", "1x25, 25"),
        ("6x7 4g", "6x7, 4 G"),
        ("5x5, 4 t2 g e hv l", "5x5, 4 L HV E G T2"),
        ("9x9, 5 (P1 T2) (P2 T2)", "9x9, 5 T2"),
        ("9x9, 5 T1 (P1 1p)", "9x9, 5"),
        ("9x9, 5 T2 (P2 2p)", "9x9, 5 T2"),
        ("19x19, 6 (p1 1P) T2", "19x19, 6 T2 (P1 1p)"),
        ("5x5, 4 (P2 4p T3 K3 D)", "5x5, 4 (P2 D) (P2 K3) (P2 T3) (P2 4p)"),
        ("5x5, 4 (b18, 6 12 6) (P1 2p)", "5x5, 4 (P1 2p) (B 6 12 18)"),
        ("infxinf, 5 E T2", "infxinf, 5 E T2"),
    ],
)
def test_reads_what_people_type(typed, canonical):
    assert format_code(parse_code(typed)) == canonical


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("", "rows x columns"),
        ("4x4", "rows x columns"),
        ("4x4, 3.5", "whole number"),
        ("26x4, 3", "from 1 to 25, not 26"),
        ("4x0, 3", "from 1 to 25, not 0"),
        ("-4x4, 3", "from 1 to 25, not -4"),
        ("4x4, 1", "from 2 to 25, not 1"),
        ("4x4, 3 (P2 K26)", "from 2 to 25, not 26"),
        ("infx4, 3", "both sides"),
        ("4x4, 3 banana", "'banana'"),
        ("4x4, 3 2p", "'2p'"),
        ("4x4, 3 (P3 HV)", "(P3 HV)"),
        ("4x4, 3 (P1)", "(P1)"),
        ("4x4, 3 (P1 L)", "'L'"),
        ("4x4, 3 (P1 HV", "bracket"),
        ("4x4, 3 HV D", "D and HV contradict"),
        ("4x4, 3 HV (P2 D)", "D and HV contradict each other for player 2"),
        ("4x4, 3 (P2 K2) (P2 K4)", "K2 and K4 contradict"),
        ("4x4, 3" + " L" * 2000, "at most 4000 characters"),
        ("4x4, 3 T5", "from 1 to 4 pieces, not 5"),
        ("4x4, 3 (P1 0p)", "from 1 to 4 pieces, not 0"),
        ("4x4, 3 T2 (P2 T3)", "T2 and T3 contradict each other for player 2"),
        ("4x4, 3 (P1 G)", "'G'"),
        ("4x4, 3 (B 16)", "blocked cell 16 is off the board (cells 0 to 15)"),
        ("4x4, 3 (B -1)", "off the board"),
        ("4x4, 3 (B 1.5)", "whole number, not '1.5'"),
        ("4x4, 3 (B)", "names no cell"),
        ("4x4, 3 (B 1) (B 2)", "(B 1) and (B 2) contradict"),
        ("1x2, 2 (B 0 1)", "Every cell is blocked"),
        ("infxinf, 5 G", "neither gravity nor blocked"),
        ("infxinf, 5 (B 3)", "neither gravity nor blocked"),
    ],
)
def test_a_refusal_names_the_cause(typed, named):
    with pytest.raises(BadRules) as refusal:
        parse_code(typed)
    assert named in str(refusal.value).partition(": ")[2]


@given(any_rules(max_side=25, max_k=25))
def test_every_game_has_a_code_that_reads_back(rules):
    assert parse_code(format_code(rules)) == rules


def test_any_board_can_be_written_and_a_caption_only_counts_its_blocked_cells():
    blocked = ", ".join(map(str, range(1, 625)))
    typed = f"25x25, 25 L E G (P1 HV T3 4p) (P2 D K24 T4 3p) (B {blocked})"
    code = format_code(parse_code(typed))
    assert parse_code(code).open_cells == 1
    assert re.search(r"3p\) \(624 blocked #\w{4}\), by people$", abridged(f"{code}, by people"))
    assert abridged("5x5, 4 (B 1 2 3 4 5)") != abridged("5x5, 4 (B 1 2 3 4 6)")
    assert abridged("5x5, 4 (B 6 12 18)") == "5x5, 4 (B 6 12 18)"


def test_a_player_is_the_same_however_their_opening_is_given():
    assert Player(3, opening=2) == Player(3, Directions.ALL, True)
    assert Player(3, opens_with_two=True, turn=2) == Player(3, turn=2)
    assert replace(Player(3, opening=2), opens_with_two=False) == Player(3)


@given(st.text() | st.text("0123456789x, ()PKLHVDpEGTB∞\n").map("4x4, 3".__add__))
def test_any_text_is_a_game_or_a_one_line_refusal(text):
    try:
        result = format_code(parse_code(text))
    except BadRules as refusal:
        result = str(refusal)
    assert len(result.splitlines()) == 1
