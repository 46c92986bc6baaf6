import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from games import Position, Rules
from games.display import paragraph, table
from games.drawing import COLOURS, GRID
from groundwork.errors import InputError
from modeling.agents.base import Agent, require_to_know, stream_of
from modeling.agents.compiled import CompiledAgent

DEFAULT_POOL_SIZE = 400
MAX_POOL_SIZE = 100_000
MAX_SIMULATIONS = 10_000_000
_LARGEST_BATCH = 2000


@dataclass(frozen=True, eq=False)
class Simulations:
    """Finished games in order: outcomes for player 1 (+1, 0, -1) and lengths in pieces."""

    outcomes: np.ndarray
    lengths: np.ndarray
    # What they cost together: the positions that both players evaluated, and CPU time.
    positions: float = 0
    seconds: float = 0

    def __len__(self) -> int:
        return len(self.outcomes)

    def resampled(self, rng: np.random.Generator) -> "Simulations":
        drawn = rng.integers(len(self), size=len(self))
        return Simulations(self.outcomes[drawn], self.lengths[drawn])

    @property
    def p1_wins(self) -> int:
        return int(np.count_nonzero(self.outcomes == 1))

    @property
    def draws(self) -> int:
        return int(np.count_nonzero(self.outcomes == 0))

    @property
    def p2_wins(self) -> int:
        return int(np.count_nonzero(self.outcomes == -1))

    @property
    def payoff(self) -> float:
        return (self.p1_wins - self.p2_wins) / len(self)

    @property
    def mean_length(self) -> float:
        return float(self.lengths.mean())

    def __repr__(self) -> str:
        counts = f"p1_wins={self.p1_wins}, draws={self.draws}, p2_wins={self.p2_wins}"
        return f"<Simulations: {counts}>"

    def _repr_html_(self) -> str:
        if not len(self):
            return paragraph("No games.")
        outcomes = [
            ("Player 1 wins", self.p1_wins, COLOURS[1]),
            ("Draw", self.draws, GRID),
            ("Player 2 wins", self.p2_wins, COLOURS[2]),
        ]
        bar = ""
        rows = []
        for name, count, colour in outcomes:
            share = f"{count / len(self):.1%}"
            bar += f'<div title="{name}" style="width: {share}; background: {colour}"></div>'
            rows.append((name, f"{count:,}", share))
        summary = (
            f"Games: {len(self):,}. Player 1's mean payoff: {self.payoff:+.3f}. "
            f"Mean length: {self.mean_length:.1f} pieces."
        )
        return (
            paragraph(summary)
            + f'<div style="display: flex; max-width: 24em; height: 1em">{bar}</div>'
            + table(["outcome", "games", "share"], rows)
        )


RESULTS = ("n", "p1_wins", "draws", "p2_wins", "payoff", "mean_length")
COSTS = ("positions_per_game", "seconds_per_game")


def summarise(games: Simulations) -> dict[str, float | None]:
    """The RESULTS and the COSTS, by name."""
    summary: dict[str, float | None] = {"n": len(games)}
    for name in RESULTS[1:]:
        summary[name] = getattr(games, name)
    for name, total in zip(COSTS, (games.positions, games.seconds), strict=True):
        summary[name] = None if math.isnan(total) else total / len(games)
    return summary


def simulate(
    start: Rules | Position,
    agent: Agent,
    *,
    n: int = DEFAULT_POOL_SIZE,
    seed: int = 0,
    opponent: Agent | None = None,
    first: int = 0,
    threads: int = 1,
) -> Simulations:
    """Play simulations `first` to `first + n - 1` to the end, with `agent` as player 1.

    Player 2 is `opponent`, or the agent again. A simulation depends only on the start, the
    agents, the seed and its own index, so work can be split up in any way.
    """
    if not 1 <= n <= MAX_SIMULATIONS:
        raise InputError(f"The number of games must be from 1 to {MAX_SIMULATIONS:,}, not {n}.")
    position = start if isinstance(start, Position) else Position.start(start)
    opponent = opponent or agent
    require_to_know(agent, position.rules)
    require_to_know(opponent, position.rules)
    indices = range(first, first + n)
    play = partial(_play, position, agent, opponent, stream_of(position, agent, opponent, seed))
    size = min(batch_size(position.rules, agent, opponent), math.ceil(n / max(1, threads)))
    batches = [indices[offset : offset + size] for offset in range(0, n, size)]
    if threads <= 1:
        return _join(list(map(play, batches)))
    with ThreadPoolExecutor(threads) as executor:  # kernels release the GIL
        return _join(list(executor.map(play, batches)))


def simulate_within(
    seconds: float, rules: Rules, agent: Agent, opponent: Agent, n: int
) -> Simulations:
    """The first `n` simulations of seed 0, or as many as about that much CPU time allows."""
    games = simulate(rules, agent, opponent=opponent, n=2)
    while len(games) < n and games.seconds < seconds:
        time_allows = math.ceil(len(games) * (seconds / (games.seconds or 1e-9) - 1))
        more = min(n - len(games), 3 * len(games), time_allows)
        games = _join([games, simulate(rules, agent, opponent=opponent, first=len(games), n=more)])
    return games


def _play(
    position: Position, agent: Agent, opponent: Agent, stream: int, indices: range
) -> Simulations:
    if isinstance(agent, CompiledAgent) and isinstance(opponent, CompiledAgent):
        return _compiled(position, (agent, opponent), stream, indices)
    return _join([_plain(position, (agent, opponent), [stream, index]) for index in indices])


def _compiled(
    position: Position, agents: Sequence[CompiledAgent], stream: int, indices: range
) -> Simulations:
    from modeling.kernels.compiler import copy_of, timed
    from modeling.kernels.generator import GENERATOR
    from modeling.kernels.matches import play_games
    from modeling.kernels.misere import make_misere_odds
    from modeling.kernels.player import make_memory
    from modeling.kernels.scratch import Scratch

    scratch = Scratch(position)
    boards = copy_of(scratch.board, scratch.board)
    players = copy_of(*(agent.player(position.rules) for agent in agents))
    memory = make_memory(players, position.rules.cells)
    generator = np.zeros(1, GENERATOR)[0]
    is_partial = any(agent.partial for agent in agents)
    outcomes = np.empty(len(indices), np.int8)
    lengths = np.empty(len(indices), np.int16)
    seconds = timed(
        play_games,
        scratch.game,
        boards,
        players,
        memory,
        make_misere_odds(scratch.game, players["gamer"]),
        generator,
        np.uint64(stream),
        indices.start,
        is_partial,
        outcomes,
        lengths,
    )
    return Simulations(outcomes, lengths, int(players["positions"].sum()), seconds)


def _plain(position: Position, agents: Sequence[Agent], seed: list[int]) -> Simulations:
    """One game in Python, which an agent from another package needs."""
    rng = np.random.default_rng(seed)
    cells = position.rules.cells
    positions = 0
    seconds = 0.0
    cap = 1 + rng.integers(cells) if any(agent.partial for agent in agents) else cells
    while not position.outcome and len(position.moves) < cap:
        cell, view = agents[position.seat - 1].choose(position, rng)
        position = position.play(cell)
        positions += view.positions
        seconds += view.seconds
    outcome = np.array([position.outcome.payoff if position.outcome else 0], np.int8)
    return Simulations(outcome, np.array([len(position.moves)], np.int16), positions, seconds)


def _join(parts: Sequence[Simulations]) -> Simulations:
    return Simulations(
        np.concatenate([part.outcomes for part in parts]),
        np.concatenate([part.lengths for part in parts]),
        sum(part.positions for part in parts),
        sum(part.seconds for part in parts),
    )


def papers_pool_size(agent: Agent) -> int:
    """The paper has smaller pools for the agents that search."""
    return 50 if agent.stochastic else DEFAULT_POOL_SIZE


def batch_size(rules: Rules, agent: Agent, opponent: Agent) -> int:
    """How many games make a piece of work that takes well under a second."""
    return max(1, min(_LARGEST_BATCH, int(0.5 / max(agent.effort(rules), opponent.effort(rules)))))
