"""Stored simulations: computed once, in batches, and extended without being redone."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from games import Position, format_code, parse_code
from modeling.agents import Agent, parse_agent
from modeling.models import Batch, Pool
from modeling.simulation import Simulations, batch_size, simulate

JOB_KIND = "simulate"


def find_pool(start: Position, agent: Agent, opponent: Agent, *, seed: int) -> Pool:
    return Pool.objects.get_or_create(
        game=format_code(start.rules),
        moves=",".join(map(str, start.moves)),
        agent=str(agent),
        agent_version=agent.version,
        opponent=str(opponent),
        opponent_version=opponent.version,
        seed=seed,
    )[0]


def stored_self_play(starts: Sequence[Position], agent: Agent, *, seed: int) -> list[Pool | None]:
    """The pool from each position, with its batches. Unlike `find_pool`, this stores nothing."""
    keys = [(format_code(start.rules), ",".join(map(str, start.moves))) for start in starts]
    candidates = Pool.objects.filter(
        game__in={game for game, _ in keys},
        moves__in={moves for _, moves in keys},
        agent=str(agent),
        agent_version=agent.version,
        opponent=str(agent),
        opponent_version=agent.version,
        seed=seed,
    )
    stored = {(pool.game, pool.moves): pool for pool in candidates.prefetch_related("batches")}
    return [stored.get(key) for key in keys]


def missing_batches(pool: Pool, size: int) -> Iterator[dict[str, int]]:
    """The arguments of `fill_batch` that would complete the pool's first `size` simulations."""
    stored = [(batch.start, batch.stop) for batch in pool.batches.all()]
    covered = 0
    for start, stop in [*stored, (size, size)]:  # the empty batch closes the last gap
        gap_end = min(start, size)
        if covered < gap_end:
            rules = parse_code(pool.game)
            step = batch_size(rules, parse_agent(pool.agent), parse_agent(pool.opponent))
            for first in range(covered, gap_end, step):
                yield {"pool_id": pool.pk, "start": first, "stop": min(first + step, gap_end)}
        covered = max(covered, stop)


def mixed(batches: list[dict[str, int]]) -> list[dict[str, int]]:
    """Shuffle large games among small ones, so that a job's pace so far tells its time left."""
    return Random(0).sample(batches, len(batches))


def fill_batch(*, pool_id: int, start: int, stop: int) -> None:
    if Batch.objects.filter(pool=pool_id, start__lte=start, stop__gte=stop).exists():
        return
    pool = Pool.objects.get(pk=pool_id)
    agent = parse_agent(pool.agent)
    opponent = parse_agent(pool.opponent)
    if (agent.version, opponent.version) != (pool.agent_version, pool.opponent_version):
        raise RuntimeError(f"Pool {pool.pk} needs another version of its agents than this one.")
    moves = [int(cell) for cell in pool.moves.split(",") if cell]
    position = Position.start(parse_code(pool.game), moves)
    games = simulate(
        position, agent, opponent=opponent, seed=pool.seed, first=start, n=stop - start
    )
    batch = Batch(
        pool=pool,
        start=start,
        stop=stop,
        outcomes=games.outcomes.tobytes(),
        lengths=games.lengths.astype("<i2").tobytes(),
        positions=games.positions,
        seconds=games.seconds,
    )
    # One statement, so that SQLite's write lock is held for as short a time as can be.
    Batch.objects.bulk_create([batch], ignore_conflicts=True)


def stored_simulations(pool: Pool, size: int) -> Simulations | None:
    """The pool's first `size` simulations, or None until all of them are there."""
    outcomes = np.zeros(size, np.int8)
    lengths = np.zeros(size, np.int16)
    covered = 0
    cost = np.zeros(2)
    for batch in pool.batches.all():
        if batch.start > covered or covered >= size:
            break
        count = min(batch.stop, size) - batch.start
        outcomes[batch.start : batch.stop] = np.frombuffer(batch.outcomes, np.int8, count)
        lengths[batch.start : batch.stop] = np.frombuffer(batch.lengths, "<i2", count)
        share = max(0, batch.start + count - covered) / (batch.stop - batch.start)
        cost += share * np.array([batch.positions, batch.seconds], float)  # unknown is NaN
        covered = max(covered, batch.stop)
    return Simulations(outcomes, lengths, *cost.tolist()) if covered >= size else None
