"""MCTS and the Expert Gamer against OpenSpiel's C++ MCTS, on the first move of five games."""

import statistics
import sys
import time
from importlib.metadata import version

import pyspiel

from games import Position, parse_code
from modeling import ExpertGamer, MonteCarloGamer

GAMES = ("3x3, 3", "4x9, 4", "7x7, 4", "10x10, 5")
CONNECT_FOUR = "6x7, 4 G"  # outside the mean, since OpenSpiel has a quicker game for it
ITERATIONS = 10_000
ROUNDS = 5
TARGET = 100
EXPERT_LIMIT = 10


def open_spiel_seconds(position: Position, seed: int) -> float:
    rules = position.rules
    if rules.gravity:
        game = pyspiel.load_game("connect_four")
    else:
        game = pyspiel.load_game("mnk", {"m": rules.cols, "n": rules.rows, "k": rules.first.k})
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2 * 2**0.5,  # the same bound, for rewards from -1 to 1
        max_simulations=ITERATIONS,
        max_memory_mb=1000,
        solve=False,
        seed=seed,
        verbose=False,
    )
    start = time.process_time()
    root = bot.mcts_search(game.new_initial_state())
    seconds = time.process_time() - start
    if root.explore_count != ITERATIONS:
        sys.exit(f"OpenSpiel did {root.explore_count} iterations, not {ITERATIONS}.")
    return seconds


def our_seconds(agent: MonteCarloGamer | ExpertGamer, position: Position, seed: int) -> float:
    """Of the whole call, Python's part included."""
    start = time.process_time()
    agent.evaluate(position, seed=seed)
    return time.process_time() - start


def main() -> None:
    print(", ".join(f"{name} {version(name)}" for name in ("numba", "open_spiel")))
    mcts = MonteCarloGamer(ITERATIONS)
    ratios = []
    for code in (CONNECT_FOUR, *GAMES):
        position = Position.start(parse_code(code))
        mcts.evaluate(position)  # compiles
        rounds = [
            (our_seconds(mcts, position, seed), open_spiel_seconds(position, seed))
            for seed in range(ROUNDS)
        ]
        by_program = zip(*rounds, strict=True)
        ours, theirs = (statistics.median(seconds) / ITERATIONS for seconds in by_program)
        ratios.append(theirs / ours)
        costs = f"{1e6 * ours:.2f} µs an iteration, OpenSpiel {1e6 * theirs:.1f}"
        print(f"{code}: {costs}, ratio {ratios[-1]:.0f}")
    mean = statistics.geometric_mean(ratios[1:])
    print(f"Geometric mean, without Connect Four: {mean:.0f}")

    expert = statistics.median(our_seconds(ExpertGamer(), position, seed) for seed in range(ROUNDS))
    print(
        f"The Expert's first move in {code}: {ExpertGamer().evaluate(position).positions:,} "
        f"positions in {1e3 * expert:.1f} ms, or {expert / theirs:.1f} of OpenSpiel's iterations"
    )
    if mean < TARGET or expert / theirs >= EXPERT_LIMIT:
        sys.exit(f"The targets are a mean of {TARGET}, and under {EXPERT_LIMIT} iterations.")


if __name__ == "__main__":
    main()
