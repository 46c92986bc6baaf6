"""The rules in words. Generated, so that what people read is what the models play.

Each sentence is written out whole, so that a translator can give it any grammar.
"""

from collections.abc import Callable

from games.rules import Directions, Rules
from groundwork.languages.formats import ENGLISH, fill

_BOARD = {  # by whether it is infinite
    False: "The board has {rows, plural, one {# row} other {# rows}} and "
    "{columns, plural, one {# column} other {# columns}}.",
    True: "The board is infinite: it goes on without end on every side.",
}
_ONE_TARGET = {  # by whether the line loses
    False: "Whoever first gets {k} of their pieces in a row wins.",
    True: "Whoever first gets {k} of their pieces in a row loses.",
}
_TWO_TARGETS = {
    False: "The first player wins by getting {k} of their pieces in a row, "
    "but the second player wins by getting {second_k} in a row.",
    True: "The first player loses by getting {k} of their pieces in a row, "
    "but the second player loses by getting {second_k} in a row.",
}
_LINES = {
    Directions.ALL: "Horizontal, vertical and diagonal lines all count.",
    Directions.HV: "Horizontal and vertical lines count, but diagonal lines do not.",
    Directions.D: "Diagonal lines count, but horizontal and vertical lines do not.",
}
_FIRST_PLAYERS_LINES = {
    Directions.ALL: "For the first player, horizontal, vertical and diagonal lines all count.",
    Directions.HV: "For the first player, horizontal and vertical lines count, "
    "but diagonal lines do not.",
    Directions.D: "For the first player, diagonal lines count, "
    "but horizontal and vertical lines do not.",
}
_SECOND_PLAYERS_LINES = {
    Directions.ALL: "For the second player, horizontal, vertical and diagonal lines all count.",
    Directions.HV: "For the second player, horizontal and vertical lines count, "
    "but diagonal lines do not.",
    Directions.D: "For the second player, diagonal lines count, "
    "but horizontal and vertical lines do not.",
}
_START = "The first player (blue) starts, and the second player (red) follows."
_TURNS = {  # by whether each player opens with two pieces
    (False, False): "A turn is one piece.",
    (True, True): "Each player places two pieces on their first turn; "
    "every other turn is one piece.",
    (True, False): "The first player places two pieces on their first turn; "
    "every other turn is one piece.",
    (False, True): "The second player places two pieces on their first turn; "
    "every other turn is one piece.",
}

# All that a language's catalogue must have.
SENTENCES = [
    *(*_BOARD.values(), *_ONE_TARGET.values(), *_TWO_TARGETS.values()),
    *(*_LINES.values(), *_FIRST_PLAYERS_LINES.values(), *_SECOND_PLAYERS_LINES.values()),
    *(_START, *_TURNS.values()),
]


def rule_text(rules: Rules) -> str:
    return " ".join(rule_sentences(rules))


def rule_sentences(
    rules: Rules, gettext: Callable[[str], str] = str, language: str = ENGLISH
) -> list[str]:
    first = rules.first
    second = rules.second
    targets = _ONE_TARGET if first.k == second.k else _TWO_TARGETS
    sentences = [_BOARD[rules.infinite], targets[rules.misere]]
    if first.directions == second.directions:
        sentences.append(_LINES[first.directions])
    else:
        sentences.append(_FIRST_PLAYERS_LINES[first.directions])
        sentences.append(_SECOND_PLAYERS_LINES[second.directions])
    sentences += [_START, _TURNS[first.opens_with_two, second.opens_with_two]]
    values = {"rows": rules.rows, "columns": rules.cols, "k": first.k, "second_k": second.k}
    return [fill(gettext(sentence), values, language) for sentence in sentences]
