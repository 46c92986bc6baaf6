import hashlib
from dataclasses import dataclass

import numpy as np

from games import InputError, Position, Rules, format_code
from modeling.agents import Agent

DEFAULT_POOL_SIZE = 400
MAX_SIMULATIONS = 10_000_000


@dataclass(frozen=True, eq=False)
class Simulations:
    """Finished games in order: outcomes for player 1 (+1, 0, -1) and lengths in pieces."""

    outcomes: np.ndarray
    lengths: np.ndarray

    def __len__(self) -> int:
        return len(self.outcomes)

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


def simulate(
    start: Rules | Position,
    agent: Agent,
    *,
    n: int = DEFAULT_POOL_SIZE,
    seed: int = 0,
    opponent: Agent | None = None,
    first: int = 0,
) -> Simulations:
    """Play simulations `first` to `first + n - 1` to the end, with `agent` as player 1.

    Player 2 is `opponent`, or the agent again. A simulation depends only on the start, the
    agents, the seed and its own index, so work can be split up in any way.
    """
    from modeling.kernels.matches import PLAYER, play_games
    from modeling.kernels.scratch import Scratch

    if not 1 <= n <= MAX_SIMULATIONS:
        raise InputError(f"The number of games must be from 1 to {MAX_SIMULATIONS:,}, not {n}.")
    position = start if isinstance(start, Position) else Position.start(start)
    opponent = opponent or agent
    scratch = Scratch(position)
    players = np.empty(2, PLAYER)
    players[0], players[1] = agent.player(position.rules), opponent.player(position.rules)
    # Each game has its own stream, so that sampling errors are independent across games.
    name = f"{format_code(position.rules)}|{position.moves}|{agent}|{opponent}|{seed}"
    stream = np.uint64(int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]))
    return Simulations(*play_games(scratch.game, scratch.board, players, stream, first, n))
