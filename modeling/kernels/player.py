"""A compiled player, and the memory in which one searches."""

from typing import NamedTuple

import numpy as np

from modeling.kernels.board import BOARD, MAX_CELLS
from modeling.kernels.fitted import POLICY
from modeling.kernels.intrinsics import GROUP
from modeling.kernels.intuitive import GAMER

RANDOM, INTUITIVE, DEPTH3, EXPERT, MCTS, FITTED = range(6)
PLAYER = np.dtype(
    [
        ("kind", np.int64),
        ("gamer", GAMER),  # every kind leaves its values in `gamer.scores`
        ("policy", POLICY),
        ("iterations", np.int64),
        ("exploration", np.float64),
        ("positions", np.int64),  # evaluated so far
    ]
)


class Memory(NamedTuple):
    """A tree's nodes are indices into the arrays. Node 0 is the root; siblings are neighbours."""

    boards: np.ndarray  # to play ahead on: the Expert has one for each depth
    path: np.ndarray  # by depth: the nodes from the root to a leaf
    totals: np.ndarray  # by slot
    first_child: np.ndarray
    value: np.ndarray  # the Expert's minimax value, or the sum of rewards in MCTS
    slot: np.ndarray  # in MCTS, the move that leads to the node; the Expert lists moves here
    # For the Expert.
    children: np.ndarray  # how many
    best_children: np.ndarray  # how many give the node its value
    node_on_board: np.ndarray  # by depth
    # For MCTS.
    visits: np.ndarray
    mean: np.ndarray
    doubt: np.ndarray  # 1 / sqrt(visits)
    doubt_after: np.ndarray  # the same, by visits
    weight_after: np.ndarray  # by a parent's visits: the weight of its children's doubt
    groups: np.ndarray  # by the first slot of each: its highest bound, and who has it


def make_memory(players: np.ndarray, cells: int) -> Memory | None:
    """None for the first two kinds, and numba then compiles no other. Unused pages are free."""
    if players["kind"].max() < DEPTH3:
        return None
    iterations = int(players["iterations"].max())
    nodes = 1 + cells * iterations + GROUP
    return Memory(
        boards=np.empty(cells + 1, BOARD),
        path=np.empty(MAX_CELLS + 1, np.uint32),
        totals=np.empty(MAX_CELLS),
        first_child=np.empty(nodes, np.uint32),
        value=np.empty(nodes),
        slot=np.empty(nodes, np.uint16),
        children=np.empty(nodes, np.int16),
        best_children=np.empty(nodes, np.int16),
        node_on_board=np.empty(MAX_CELLS + 1, np.uint32),
        visits=np.empty(nodes, np.uint32),
        mean=np.empty(nodes, np.float32),
        doubt=np.empty(nodes, np.float32),
        doubt_after=np.empty(iterations + 1, np.float32),
        weight_after=np.empty(iterations + 1, np.float32),
        groups=np.empty(MAX_CELLS, np.int64),
    )
