"""The rules in words. Generated, so that what people read is what the models play."""

from games.rules import Directions, Rules

_COUNTS = {
    Directions.ALL: "horizontal, vertical and diagonal lines all count",
    Directions.HV: "horizontal and vertical lines count, but diagonal lines do not",
    Directions.D: "diagonal lines count, but horizontal and vertical lines do not",
}


def rule_text(rules: Rules) -> str:
    return " ".join([_board(rules), _target(rules), _directions(rules), _turns(rules)])


def _board(rules: Rules) -> str:
    if rules.infinite:
        return "The board is infinite: it goes on without end on every side."
    rows = f"{rules.rows} row{'s' * (rules.rows > 1)}"
    cols = f"{rules.cols} column{'s' * (rules.cols > 1)}"
    return f"The board has {rows} and {cols}."


def _target(rules: Rules) -> str:
    result = "loses" if rules.misere else "wins"
    if rules.first.k == rules.second.k:
        return f"Whoever first gets {rules.first.k} of their pieces in a row {result}."
    return (
        f"The first player {result} by getting {rules.first.k} of their pieces in a row, "
        f"but the second player {result} by getting {rules.second.k} in a row."
    )


def _directions(rules: Rules) -> str:
    first = _COUNTS[rules.first.directions]
    second = _COUNTS[rules.second.directions]
    if first == second:
        return f"{first.capitalize()}."
    return f"For the first player, {first}. For the second player, {second}."


def _turns(rules: Rules) -> str:
    start = "The first player (blue) starts, and the second player (red) follows."
    who = {
        (True, True): "Each player",
        (True, False): "The first player",
        (False, True): "The second player",
    }.get((rules.first.opens_with_two, rules.second.opens_with_two))
    if not who:
        return f"{start} A turn is one piece."
    return f"{start} {who} places two pieces on their first turn; every other turn is one piece."
