"""Positions of tic-tac-toe whose values are known, for the fixture `make_blocks`."""

from tests.support.designs import GAME

# Blue wins at 2 alone. After 5, which blocks red's line, it is a draw; anything else loses.
BLUE_WINS = {"game": GAME, "moves": "0 3 1 4", "choices": "2 5"}
# Red wins at 5, and also at 2, which makes two threats.
RED_WINS = {"game": GAME, "moves": "0 3 1 4 8", "choices": "6 5"}
# Red draws in a corner, and loses on an edge.
DRAWN = {"game": GAME, "moves": "4", "choices": "0 1"}
EMPTY = {"game": GAME, "moves": "", "choices": "0 4"}


def positions(*listed, key="puzzles", **settings):
    rows = [dict(row) for row in listed or [BLUE_WINS]]
    return {"key": key, "task": "positions", "positions": rows, "instructions": False, **settings}
