"""Intuitive Gamer self-play against Ludax's random play, in finished games per CPU-second.

    pip install -r benchmarks/requirements.txt
    python -m benchmarks.self_play

Both sides compile before timing starts. CPU time covers all of the process's threads.
"""

import itertools
import os
import platform
import statistics
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from games import Rules, parse_code
from modeling import IntuitiveGamer, RandomGamer, simulate

GAMES = ("7x7, 4", "10x10, 5")
BATCH = 1024
ROUNDS = 15
SECONDS_A_ROUND = 0.7
TARGET = 20

# Plays one batch from a seed, and returns the games' mean length.
Batch = Callable[[int], float]


def ludax_batch(rules: Rules) -> Batch:
    os.environ["JAX_PLATFORMS"] = "cpu"
    import jax
    import jax.numpy as jnp
    from ludax import LudaxEnvironment

    env = LudaxEnvironment(
        game_str=f"""
        (game "K in a row" (players 2)
          (equipment (board (square {rules.rows})) (pieces ("token" both)))
          (rules (play (repeat (P1 P2) (place "token" (destination (empty)))))
                 (end (if (line "token" {rules.first.k}) (mover win)) (if (full_board) (draw)))))
        """
    )

    def move(carry: Any) -> Any:
        state, key = carry
        key, draw = jax.random.split(key)
        # One random number a game. It is faster than the categorical draw in Ludax's README.
        counts = jnp.cumsum(state.legal_action_mask, axis=1)
        chosen = jax.random.randint(draw, (BATCH, 1), 0, counts[:, -1:])
        action = (counts <= chosen).sum(axis=1).astype(jnp.int16)
        return jax.vmap(env.step)(state, action), key

    def play(key: Any) -> Any:
        start = jax.vmap(env.init)(jax.random.split(key, BATCH))
        end, _ = jax.lax.while_loop(lambda carry: ~carry[0].terminated.all(), move, (start, key))
        return end.global_step_count.mean()

    compiled = jax.jit(play)
    return lambda seed: float(compiled(jax.random.PRNGKey(seed)))


def firstplay_batch(rules: Rules) -> Batch:
    return lambda seed: simulate(rules, IntuitiveGamer(), n=BATCH, seed=seed).mean_length


def games_per_cpu_second(batch: Batch) -> float:
    start = time.process_time()
    for batches in itertools.count(1):
        batch(batches)
        spent = time.process_time() - start
        if spent >= SECONDS_A_ROUND:
            break
    return batches * BATCH / spent


def compare(code: str) -> float:
    rules = parse_code(code)
    ours = firstplay_batch(rules)
    theirs = ludax_batch(rules)
    our_length = ours(0)
    their_length = theirs(0)
    random_length = simulate(rules, RandomGamer(), n=20 * BATCH).mean_length
    if abs(their_length / random_length - 1) > 0.05:
        sys.exit(f"Ludax plays another game: {their_length} moves, not about {random_length}.")
    rounds = [(games_per_cpu_second(ours), games_per_cpu_second(theirs)) for _ in range(ROUNDS)]
    ratios = [our_rate / their_rate for our_rate, their_rate in rounds]
    our_rate, their_rate = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    print(
        f"{code}: Intuitive Gamer {our_rate:,.0f} games/s ({our_length:.1f} moves each), "
        f"Ludax random {their_rate:,.0f} games/s ({their_length:.1f} moves each), "
        f"ratio {statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
    )
    return statistics.median(ratios)


def main() -> None:
    versions = ", ".join(f"{name} {version(name)}" for name in ("numba", "ludax", "jax"))
    print(f"{platform.machine()}, {os.cpu_count()} cores, {versions}")
    if min([compare(code) for code in GAMES]) < TARGET:
        sys.exit(f"Below the target of {TARGET} times.")


if __name__ == "__main__":
    main()
