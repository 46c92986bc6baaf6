from argparse import ArgumentParser
from collections.abc import Iterator
from functools import partial
from typing import Any

from firstplay.management.base import FirstplayCommand
from firstplay.management.options import (
    add_agent_option,
    add_position_options,
)
from firstplay.management.position_files import add_file_option, read_positions
from games import Position, format_code, parse_code
from games.position import read_cells
from groundwork.errors import InputError
from modeling import Agent, Evaluation, parse_agent

PIECES = {1: "O", 2: "X"}
Options = dict[str, Any]


class Command(FirstplayCommand):
    help = "Show an agent's values and move probabilities for positions."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("code", metavar="CODE", nargs="?", help="a game to draw the board of")
        add_position_options(parser)
        add_file_option(parser)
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
            with self.progress() as progress:
                asked = progress.track(read_positions(file), description="Predicting")
                answer = partial(_answer, agent=agent, options=options)
                lines = [line.answered(answer) for line in asked]
        for line in lines:
            self.stdout.write(line)


def _answer(position: Position, agent: Agent, options: Options) -> dict[str, Any]:
    evaluation = agent.evaluate(position, seed=options["seed"])
    cost = {"positions": evaluation.positions, "seconds": evaluation.seconds}
    return {
        "agent": str(agent),
        "values": evaluation.values,
        "probabilities": evaluation.probabilities,
        **({} if evaluation.move is None else {"move": evaluation.move}),
        **(cost if options["cost"] else {}),
    }


def _drawing(position: Position, agent: Agent, options: Options) -> Iterator[str]:
    view = agent.evaluate(position, seed=options["seed"])
    chances = view.probabilities
    rules = position.rules
    verb = "plays" if view.move is None else "tries"
    yield f"{format_code(rules)}: player {position.seat} ({PIECES[position.seat]}) to move"
    yield f"Chance in percent that {agent} {verb} each cell; a row starts with its first cell.\n"
    for first in range(0, rules.cells, rules.cols):
        row = range(first, first + rules.cols)
        marks = (_mark(position, view, cell) for cell in row)
        yield f"{first:>4} |" + "".join(f"{mark:>6}" for mark in marks)
    best = sorted(position.legal_moves, key=lambda cell: -chances[cell])[:3]
    yield "\nMost likely: " + ", ".join(f"cell {cell} ({chances[cell]:.1%})" for cell in best)
    if view.move is not None:
        yield f"It plays cell {view.move}."
    if options["cost"]:
        yield f"It evaluated {view.positions:,} positions in {view.seconds:.2g} s."


def _mark(position: Position, view: Evaluation, cell: int) -> str:
    if cell in position.rules.blocked:
        return "#"
    if view.values[cell] is None:
        return PIECES.get(position.board[cell], ".")
    return f"{100 * view.probabilities[cell]:.1f}"
