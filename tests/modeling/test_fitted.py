import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from games import Directions, Position, format_code, parse_code
from modeling import BadAgent, parse_agent
from modeling.fits import store_fit
from modeling.fitting import fit_weights, read_choices
from modeling.kernels.features import FEATURES
from tests.support.games import EAGER, any_rules, whole_games


def side_features(position, cell, seat):
    """The definitions, read off the plain board."""
    rules = position.rules
    board = position.board
    player = position.rules.player(seat)
    row, col = divmod(cell, rules.cols)

    def at(step, distance):
        r = row + distance * step[0]
        c = col + distance * step[1]
        is_open = 0 <= r < rules.rows and 0 <= c < rules.cols
        return r * rules.cols + c if is_open and r * rules.cols + c not in rules.blocked else None

    def mine(spot):
        return spot is not None and board[spot] == seat

    windows = []
    runs = [1]
    for step in player.directions.steps:
        lines = (
            [at(step, start + i) for i in range(-1, player.k + 1)]
            for start in range(1 - player.k, 1)
        )
        free = [
            (line, mine(before) or mine(after))
            for before, *line, after in lines
            if None not in line and 3 - seat not in [board[c] for c in line]
        ]
        windows += [line for line, is_flanked in free if not (rules.exact and is_flanked)]
        reach = (
            next(n for n in range(30) if not mine(at(step, sign * (n + 1)))) for sign in (1, -1)
        )
        length = 1 + sum(reach)
        runs += [length] if free and (length <= player.k or not rules.exact) else []
    run = max(runs)
    last = next((spot for spot in position.moves[::-1] if mine(spot)), None)
    lacking = [[spot for spot in line if not board[spot] and spot != cell] for line in windows]
    completions = len({gaps[0] for gaps in lacking if len(gaps) == 1})
    goes_on = run < player.k
    return {
        "run": goes_on * (run - 1),
        "connects": run > 1,
        "directions": sum(run > 1 for run in runs),
        "gaps": goes_on * max([0, *(sum(map(mine, line)) - run + 1 for line in windows)]),
        "threat": goes_on and completions > 0,
        "double_threat": goes_on and completions > 1,
        "line": not goes_on,
        "room": math.log(1 + len(windows)),
        "touches": any(mine(at(step, sign)) for step in Directions.ALL.steps for sign in (1, -1)),
        "near_last": 0 if last is None else 1 / math.dist((row, col), divmod(last, rules.cols)),
        "with_last": any(last in line for line in windows),
    }


def features(position, cell):
    rules = position.rules
    seat = position.seat
    place = divmod(cell, rules.cols)
    middle = ((rules.rows - 1) / 2, (rules.cols - 1) / 2)
    centre = 2 ** (1 - math.dist(place, middle) / (math.hypot(*middle) or 1)) - 1
    rims = (place[0] in (0, rules.rows - 1)) + (place[1] in (0, rules.cols - 1))
    movers, others = (
        [c for c in position.moves if position.board[c] == player] for player in (seat, 3 - seat)
    )
    return {
        **{f"own_{name}": value for name, value in side_features(position, cell, seat).items()},
        **{
            f"other_{name}": value
            for name, value in side_features(position, cell, 3 - seat).items()
        },
        **{
            "centre": centre,
            "opening_centre": 0 if movers else centre,
            "edge": rims > 0,
            "corner": rims > 1,
        },
        "beside": any(math.dist(place, divmod(piece, rules.cols)) == 1 for piece in movers),
        "mirror": others[-1:] == [rules.cells - 1 - cell],
    }


@settings(max_examples=150)
@given(whole_games(any_rules(max_side=6)) | whole_games(any_rules(max_side=25, max_k=25)))
def test_the_kernel_follows_the_definitions_and_plays_by_them(positions):
    position = positions[2 * (len(positions) - 1) // 3]
    legal = position.legal_moves
    rules = position.rules
    policy = EAGER.fit.misere if rules.misere else EAGER.fit.usual
    cells = legal[:: 1 + len(legal) // 12]
    matches = [((*position.moves, cell), [len(position.moves)]) for cell in cells]
    found = read_choices(format_code(rules), matches).features.reshape(len(cells), len(legal), -1)
    odds = np.exp(found @ [dict(policy.weights).get(name, 0) for name in FEATURES])
    for cell, block, cell_odds in zip(cells, found, odds, strict=True):
        expected = {name: float(value) for name, value in features(position, cell).items()}
        assert dict(zip(FEATURES, block[0].tolist(), strict=True)) == pytest.approx(
            expected, abs=1e-6
        )
        chance = (1 - policy.lapse) * cell_odds[0] / cell_odds.sum() + policy.lapse / len(legal)
        assert EAGER.evaluate(position).probabilities[cell] == pytest.approx(chance, rel=1e-5)


def test_the_fit_recovers_features_weights_and_lapse():
    rng = np.random.default_rng(0)
    choices = {}
    for code in ("5x5, 4", "4x6, 3 HV", "5x5, 3 L"):
        matches = []
        for _ in range(150):
            position = Position.start(parse_code(code))
            while not position.outcome:
                position = position.play(EAGER.choose(position, rng)[0])
            matches.append((position.moves, range(len(position.moves))))
        choices[code] = read_choices(code, matches)
    found = fit_weights(choices).as_json()
    true = EAGER.fit.as_json()
    assert found["usual"] == pytest.approx(true["usual"], rel=0.2, abs=0.05)
    assert found["misere"].keys() == true["misere"].keys()
    assert found["misere"]["own_line"] < -2
    del choices["5x5, 3 L"]
    assert fit_weights(choices).misere.weights == ()


def test_a_stored_fit_is_named_by_its_weights(db):
    simulated = store_fit(replace(EAGER.fit, simulated=True), as_newest=False)
    assert str(parse_agent(str(simulated))).startswith("fitted:fit=simulated-")
    with pytest.raises(BadAgent, match=r"No fit to people's moves.*fit_agent"):
        parse_agent("fitted")
    first = str(store_fit(EAGER.fit, as_newest=True))
    assert (parse_agent("Fitted"), str(EAGER)) == (EAGER, first)
    store_fit(replace(EAGER.fit, usual=EAGER.fit.misere), as_newest=True)
    assert parse_agent("fitted") != parse_agent(first) == EAGER
    assert str(parse_agent(f"{first},partial=1")) == f"{first},partial=1"
    with pytest.raises(BadAgent, match="No such fit"):
        parse_agent("fitted:fit=0123")
