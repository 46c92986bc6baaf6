import json
import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from firstplay.management.base import FirstplayCommand
from firstplay.management.options import (
    add_agent_option,
    add_position_options,
)
from games import Position, format_code, parse_code
from games.position import as_cell, read_cells
from groundwork.errors import InputError
from groundwork.uploads.text import decode, read_bytes, read_text
from modeling import Agent, parse_agent

PIECES = {1: "O", 2: "X"}
Options = dict[str, Any]


class Command(FirstplayCommand):
    help = "Show an agent's values and move probabilities for positions."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("code", metavar="CODE", nargs="?", help="a game to draw the board of")
        add_position_options(parser)
        parser.add_argument(
            "--file", help='JSON lines such as {"game": "4x4, 3", "moves": [5, 6]}; - for stdin'
        )
        add_agent_option(parser)

    def handle(self, *args: Any, code: str, moves: str, file: str, **options: Any) -> None:
        agent = parse_agent(options["agent"])
        if bool(code) == bool(file) or (file and moves):
            raise InputError("Give either a game code, with --moves if any, or --file.")
        if code:
            lines = list(
                _drawing(Position.start(parse_code(code), read_cells(moves)), agent, options)
            )
        else:  # all lines first, so that a bad one leaves no partial output
            lines = list(self.answer_file(file, agent, options))
        for line in lines:
            self.stdout.write(line)

    def answer_file(self, file: str, agent: Agent, options: Options) -> Iterator[str]:
        if file == "-":
            text = decode(read_bytes(sys.stdin.buffer, "standard input"), "standard input")
        else:
            text = read_text(Path(file))
        if not text.strip():
            raise InputError(f"{file} is empty.")
        with self.progress() as progress:
            lines = progress.track(re.split(r"\r\n?|\n", text), description="Predicting")
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        yield _answer(line, agent, options)
                except InputError as error:
                    raise InputError(f"{file}, line {number}: {error}") from None


def _answer(line: str, agent: Agent, options: Options) -> str:
    try:
        asked = json.loads(line)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "too deep or too long")
        raise InputError(f"Not JSON ({reason}); write one whole object a line.") from None
    if not isinstance(asked, dict) or not isinstance(asked.get("game"), str):
        raise InputError('Expected an object with a "game", such as {"game": "4x4, 3"}.')
    # Other keys are ignored, but one that is "moves" misspelt must not pass for an empty board.
    moves: object = next((asked[key] for key in asked if key.strip().lower() == "moves"), [])
    if not isinstance(moves, list):
        raise InputError('"moves" must be a list of cell numbers, such as [5, 6].')
    position = Position.start(parse_code(asked["game"]), map(as_cell, moves))
    evaluation = agent.evaluate(position, seed=options["seed"])
    cost = {"positions": evaluation.positions, "seconds": evaluation.seconds}
    return json.dumps(
        {
            "game": format_code(position.rules),
            "moves": position.moves,
            "agent": str(agent),
            "values": evaluation.values,
            "probabilities": evaluation.probabilities,
            **({} if evaluation.move is None else {"move": evaluation.move}),
            **(cost if options["cost"] else {}),
        }
    )


def _drawing(position: Position, agent: Agent, options: Options) -> Iterator[str]:
    view = agent.evaluate(position, seed=options["seed"])
    chances = view.probabilities
    rules = position.rules
    verb = "plays" if view.move is None else "tries"
    yield f"{format_code(rules)}: player {position.seat} ({PIECES[position.seat]}) to move"
    yield f"Chance in percent that {agent} {verb} each cell; a row starts with its first cell.\n"
    for first in range(0, rules.cells, rules.cols):
        row = range(first, first + rules.cols)
        marks = (PIECES.get(position.board[cell], f"{100 * chances[cell]:.1f}") for cell in row)
        yield f"{first:>4} |" + "".join(f"{mark:>6}" for mark in marks)
    best = sorted(position.legal_moves, key=lambda cell: -chances[cell])[:3]
    yield "\nMost likely: " + ", ".join(f"cell {cell} ({chances[cell]:.1%})" for cell in best)
    if view.move is not None:
        yield f"It plays cell {view.move}."
    if options["cost"]:
        yield f"It evaluated {view.positions:,} positions in {view.seconds:.2g} s."
