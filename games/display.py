"""Rules and positions as HTML, for notebooks."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from games.codes import format_code
from games.drawing import Marks, draw_svg
from games.position import Position
from games.rules import Rules
from games.text import rule_text

_PLAYERS = {1: "Player 1 (blue)", 2: "Player 2 (red)"}


def rules_html(rules: Rules) -> str:
    return beside_board(rules, draw_svg(rules, size=160), paragraph(rule_text(rules)))


def position_html(position: Position, *, heat: Sequence[float] = (), more: str = "") -> str:
    """`heat` has a share for each cell, and `more` is HTML to put below the state of the game."""
    rules = position.rules
    line = position.outcome.line if position.outcome else ()
    marks = Marks(numbered=position.moves, heat=heat, highlighted=line)
    size = max(200, 28 * max(rules.rows, rules.cols))  # so that a cell's number can be read
    svg = draw_svg(rules, position.board, size=size, marks=marks)
    return beside_board(rules, svg, paragraph(_state_of(position)) + more)


def _state_of(position: Position) -> str:
    if not position.outcome:
        return f"{_PLAYERS[position.seat]} is to move."
    if position.outcome.winner is None:
        return "The game is a draw."
    return f"{_PLAYERS[position.outcome.winner]} has won."


def beside_board(rules: Rules, svg: str, html: str) -> str:
    """The board is an image, since notebooks that are not trusted lose any inline SVG."""
    code = escape(format_code(rules))
    image = base64.b64encode(svg.encode()).decode()
    return (
        '<div style="display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start">'
        f'<img src="data:image/svg+xml;base64,{image}" alt="The board of {code}">'
        f'<div style="max-width: 28em"><strong>{code}</strong>{html}</div></div>'
    )


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """It has no style, so that it takes the notebook's."""
    head = _row("th", header)
    body = "".join(_row("td", cells) for cells in rows)
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"


def _row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"
