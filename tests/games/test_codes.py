import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import BadRules, format_code, parse_code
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
        ("4x4, 3" + " L" * 200, "at most 200 characters"),
    ],
)
def test_a_refusal_names_the_cause(typed, named):
    with pytest.raises(BadRules) as refusal:
        parse_code(typed)
    assert named in str(refusal.value).partition(": ")[2]


@given(any_rules(max_side=25, max_k=25))
def test_every_game_has_a_code_that_reads_back(rules):
    assert parse_code(format_code(rules)) == rules


@given(st.text() | st.text("0123456789x, ()PKLHVDp∞\n").map("4x4, 3".__add__))
def test_any_text_is_a_game_or_a_one_line_refusal(text):
    try:
        result = format_code(parse_code(text))
    except BadRules as refusal:
        result = str(refusal)
    assert len(result.splitlines()) == 1
