"""Getting agents ready before anybody waits for a move. A child runs this without Django."""

import multiprocessing
from collections.abc import Collection

import numpy as np

from games import Position, parse_code
from games.catalogue import TIC_TAC_TOE
from groundwork.processes import begin_as_child
from modeling import Agent, IntuitiveGamer, simulate
from modeling.agents.compiled import CompiledAgent

_rehearsed: set[Agent] = set()


def rehearse(agents: Collection[Agent]) -> None:
    """Compiling holds the interpreter for long, so a child first fills the cache on disk."""
    new = set(agents) - _rehearsed
    if not new:
        return
    _rehearsed.update(new)
    compiled = [agent for agent in new if isinstance(agent, CompiledAgent)]
    child = multiprocessing.get_context("spawn").Process(target=_compile, args=[compiled])
    child.start()
    child.join()
    _make_a_move(new)


def _compile(agents: Collection[Agent]) -> None:
    begin_as_child()
    _make_a_move(agents)


def _make_a_move(agents: Collection[Agent]) -> None:
    start = Position.start(parse_code(TIC_TAC_TOE))
    for agent in agents:
        agent.choose(start, np.random.default_rng(0))
    simulate(start, IntuitiveGamer(), n=1)  # as for an offer of a draw
