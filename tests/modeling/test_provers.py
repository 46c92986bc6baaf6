"""The solver against plain minimax and against known values, under every mix of rules."""

import json
from collections import Counter
from itertools import islice, product
from random import Random

import pytest

from benchmarks.connect_four import EASIER_SETS, HARDER_SETS, TROMPS_VALUES, pons_set
from games import Directions, InputError, Player, Position, Rules, format_code, parse_code
from games.modifiers import MODIFIERS
from modeling import provers, solve
from modeling.kernels.proofs.shortcuts import HOLDS_UNDER
from modeling.solver import solve_within
from tests.modeling.oracle import minimax
from tests.support.games import REFERENCE

FAMILIES = ("misere", "exact", "gravity", "turn", "blocked")
MIXES = [dict(zip(FAMILIES, uses, strict=True)) for uses in product((False, True), repeat=5)]
every_mix = pytest.mark.parametrize(
    "mix", MIXES, ids=lambda mix: "-".join(name for name in mix if mix[name]) or "plain"
)
PROVERS = (provers.ProofNumbers, *provers.EARLY, *provers.LATE)


def generated(rng, rows, cols, most_k, mix):
    def player():
        turn = rng.choice([1, 2, 2, 3, 4]) if mix["turn"] else 1
        opening = rng.choice([None, None, 2, rng.randint(1, 4)])
        directions = rng.choice([Directions.ALL, *Directions])
        return Player(rng.randint(2, most_k), directions, opening=opening, turn=turn)

    first = player()
    blocked = rng.sample(range(rows * cols), mix["blocked"] * rng.randint(1, rows * cols // 4 or 1))
    return Rules(
        rows,
        cols,
        first,
        rng.choice([first, player()]),
        misere=mix["misere"],
        exact=mix["exact"],
        gravity=mix["gravity"],
        blocked=blocked,
    )


def endgame(rng, rules, empty_cells):
    """Moves that end nothing, as far as there are any."""
    position = Position.start(rules)
    while rules.open_cells - len(position.moves) > empty_cells:
        cells = rng.sample(position.legal_moves, len(position.legal_moves))
        later = next((after for after in map(position.play, cells) if not after.outcome), None)
        if not later:
            return None
        position = later
    return position


def answer_of(prover):
    for _ in range(200):
        answer = prover.advance(1000)
        if answer is not None or prover.has_given_up:
            return answer
    raise AssertionError("The search did not end.")


def check(position):
    """The whole solver, and each prover alone. Count what they have settled."""
    value = minimax(position)
    about = format_code(position.rules), position.moves
    found = solve(position)
    assert found.value == value, about
    settled = Counter([found.value, *found.method.split(" and ")])
    for kind, side in product(PROVERS, range(2)):
        if kind.applies_to(position):
            answer = answer_of(kind(position, side))
            assert answer in (None, value == 1 - 2 * side), (kind, side, about)
            settled[kind] += answer is not None
    return settled


@pytest.mark.slow
@every_mix
def test_it_agrees_with_minimax_on_generated_games_and_endgames(mix):
    rng = Random(str(mix))
    most_cells = 12 if mix["gravity"] else 8
    sizes = [
        size for size in product(range(1, 9), repeat=2) if 4 <= size[0] * size[1] <= most_cells
    ]
    settled = Counter()
    for _ in range(25):
        settled += check(Position.start(generated(rng, *rng.choice(sizes), 4, mix)))
    endgames = 0
    while endgames < 45:
        rules = generated(rng, rng.randint(3, 6), rng.randint(4, 6), 5, mix)
        position = endgame(rng, rules, 11 if mix["gravity"] else 7)
        if position:
            settled += check(position)
            endgames += 1
    assert all(settled[value] for value in (1, 0, -1))
    assert settled[provers.ProofNumbers] == 2 * 70
    if mix["misere"]:
        assert settled[provers.MisereDepthFirst] == 2 * 70
    elif not (mix["exact"] or mix["turn"]):
        assert settled[provers.Columns if mix["gravity"] else provers.Threats] > 10


@pytest.mark.slow
def test_mirroring_is_claimed_only_where_it_holds():
    rng = Random(0)
    claims = 0
    for (rows, cols), k in product([(1, 7), (1, 8), (2, 4), (2, 5), (3, 3), (1, 9)], (2, 3, 4)):
        for words in ("", "D", "HV", "(P2 HV)", f"(B {rows * cols // 2})", "(P1 2p)", "T2"):
            start = Position.start(parse_code(f"{rows}x{cols}, {k} L {words}"))
            positions = (start, start.play(rng.choice(start.legal_moves)))
            for position in filter(provers.Mirror.applies_to, positions):
                for side in range(2):
                    if provers.Mirror(position, side).advance(1) is False:
                        assert minimax(position) != 1 - 2 * side, (position, side)
                        claims += 1
    assert claims > 50


@pytest.mark.parametrize("game", ["1x7, 2", "1x9, 2", "1x9, 3", "3x3, 3", "3x3, 2 HV"])
@pytest.mark.parametrize("words", ["", "E", "(P2 3p)", "E (P2 3p)", "(P1 2p)"])
def test_mirroring_is_sound_in_every_position_of_up_to_five_pieces(game, words):
    reached = [Position.start(parse_code(f"{game} L {words}"))]
    for _ in range(5):
        after = (position.play(cell) for position in reached for cell in position.legal_moves)
        reached = list({tuple(each.board): each for each in after if not each.outcome}.values())
        for position, side in product(filter(provers.Mirror.applies_to, reached), range(2)):
            if provers.Mirror(position, side).advance(1) is False:
                assert minimax(position) != 1 - 2 * side, (position, side)


@pytest.mark.parametrize(
    ("code", "cannot_win"),
    [("10x10, 5 L", [0]), ("5x5, 4 L", [1]), ("5x5, 3 L", []), ("4x4, 3 L (B 1)", [])],
)
def test_who_is_held_off_by_a_mirror(code, cannot_win):
    start = Position.start(parse_code(code))
    found = [side for side in range(2) if provers.Mirror(start, side).advance(1) is False]
    assert found == cannot_win


def test_it_matches_the_reference_values():
    lines = (REFERENCE / "new-rules-solved.jsonl").read_text().splitlines()
    assert len(lines) == 40
    for case in map(json.loads, lines):
        assert solve(parse_code(case["game"])).value == case["value"], case


def test_the_search_knows_every_modifier_and_refuses_one_that_it_does_not(monkeypatch):
    assert HOLDS_UNDER["search"] == {modifier.name for modifier in MODIFIERS}
    monkeypatch.setitem(HOLDS_UNDER, "search", HOLDS_UNDER["search"] - {"exact"})
    with pytest.raises(InputError, match="does not know"):
        solve(parse_code("3x3, 3 E"))


@pytest.mark.slow
def test_tromps_values_up_to_36_cells():
    for (rows, cols), value in TROMPS_VALUES.items():
        if rows * cols <= 36:
            assert solve_within(parse_code(f"{rows}x{cols}, 4 G"), 30_000_000).value == value


@pytest.mark.slow
@pytest.mark.parametrize("name", EASIER_SETS + HARDER_SETS)
def test_a_sample_of_pons_positions(pons_data, name):
    cases = pons_set(pons_data, name)
    is_easier = name in EASIER_SETS
    found = [
        (solve_within(position, 20_000_000 if is_easier else 2_000_000).value, value)
        for position, value in islice(cases, 0, None, 25 if is_easier else 50)
    ]
    assert all(proved in (None, value) for proved, value in found)
    assert sum(proved is not None for proved, _ in found) >= (40 if is_easier else 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "value", "method"),
    [
        ("5x5, 3 L", -1, "depth-first search"),
        ("5x5, 4 L", 0, "depth-first search and mirror strategy"),
        ("10x10, 5 (P1 2p)", 1, "search of threats"),
    ],
)
def test_games_that_the_plain_search_leaves_open(code, value, method):
    found = solve_within(parse_code(code), 10_000_000)
    assert (found.value, found.method) == (value, method)
