"""The rules in words. Generated, so that what people read is what the models play.

Each sentence is written out whole, so that a translator can give it any grammar.
"""

from collections.abc import Callable, Iterator
from itertools import groupby

from games.modifiers import MODIFIERS, modifiers_in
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
_EXACT = "A line must have exactly that length: a longer one does not count."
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
_PIECES = "{pieces, plural, one {# piece} other {# pieces}}"
_SAME_TURNS = f"A turn is {_PIECES}."
_OWN_TURNS = {
    1: f"The first player places {_PIECES} a turn.",
    2: f"The second player places {_PIECES} a turn.",
}
_OWN_OPENING = {
    1: f"On their first turn only, the first player places {_PIECES}.",
    2: f"On their first turn only, the second player places {_PIECES}.",
}
_AT_ONCE = "A complete line ends the game at once, even in the middle of a turn."
_SPLIT = (
    "A blocked cell splits its column in two: "
    "a piece can be dropped into the part above it, or into the part below it."
)
_BLOCKED_IN_ROW = (
    "In row {row} from the top, {count, plural, one {the blocked cell is in column} "
    "other {the blocked cells are in columns}} {columns} from the left."
)

# All that a language's catalogue must have.
SENTENCES = [
    *(*_BOARD.values(), *_ONE_TARGET.values(), *_TWO_TARGETS.values(), _EXACT),
    *(*_LINES.values(), *_FIRST_PLAYERS_LINES.values(), *_SECOND_PLAYERS_LINES.values()),
    *(_START, *_TURNS.values()),
    *(_SAME_TURNS, *_OWN_TURNS.values(), *_OWN_OPENING.values(), _AT_ONCE),
    *(modifier.sentence for modifier in MODIFIERS if modifier.sentence),
    *(_SPLIT, _BLOCKED_IN_ROW),
]

Sentence = tuple[str, dict[str, object]]  # with the values of its placeholders


def rule_text(rules: Rules) -> str:
    return " ".join(rule_sentences(rules))


def rule_sentences(
    rules: Rules, gettext: Callable[[str], str] = str, language: str = ENGLISH
) -> list[str]:
    sentences = [*_goal(rules), (_START, {}), *_turns(rules), *_additions(rules)]
    return [fill(gettext(sentence), values, language) for sentence, values in sentences]


def _goal(rules: Rules) -> Iterator[Sentence]:
    first = rules.first
    second = rules.second
    yield _BOARD[rules.infinite], {"rows": rules.rows, "columns": rules.cols}
    targets = _ONE_TARGET if first.k == second.k else _TWO_TARGETS
    yield targets[rules.misere], {"k": first.k, "second_k": second.k}
    if rules.exact:
        yield _EXACT, {}
    if first.directions == second.directions:
        yield _LINES[first.directions], {}
    else:
        yield _FIRST_PLAYERS_LINES[first.directions], {}
        yield _SECOND_PLAYERS_LINES[second.directions], {}


def _turns(rules: Rules) -> Iterator[Sentence]:
    if "turn" not in modifiers_in(rules):
        yield _TURNS[rules.first.opens_with_two, rules.second.opens_with_two], {}
        return
    if rules.first.turn == rules.second.turn:
        yield _SAME_TURNS, {"pieces": rules.first.turn}
    else:
        for seat, sentence in _OWN_TURNS.items():
            yield sentence, {"pieces": rules.player(seat).turn}
    for seat, sentence in _OWN_OPENING.items():
        player = rules.player(seat)
        if player.first_turn != player.turn:
            yield sentence, {"pieces": player.first_turn}
    yield _AT_ONCE, {}


def _additions(rules: Rules) -> Iterator[Sentence]:
    used = modifiers_in(rules)
    for modifier in MODIFIERS:
        if modifier.sentence and modifier.name in used:
            yield modifier.sentence, {}
    if rules.blocked and rules.gravity:
        yield _SPLIT, {}
    # Some screens have no board, and a language model never sees one.
    for row, cells in groupby(sorted(rules.blocked), lambda cell: cell // rules.cols):
        columns = [str(cell % rules.cols + 1) for cell in cells]
        values = {"row": row + 1, "count": len(columns), "columns": ", ".join(columns)}
        yield _BLOCKED_IN_ROW, values
