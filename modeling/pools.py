"""Stored simulations: computed once, in batches, and extended without being redone."""

from collections.abc import Iterator

import numpy as np

from games import Position, format_code, parse_code
from modeling.agents import Agent, parse_agent
from modeling.models import Batch, Pool
from modeling.simulation import Simulations, simulate

JOB_KIND = "simulate"
BATCH_SIZE = 500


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


def missing_batches(pool: Pool, size: int) -> Iterator[dict[str, int]]:
    """The arguments of `fill_batch` that would complete the pool's first `size` simulations."""
    covered = 0
    for start, stop in [*((batch.start, batch.stop) for batch in pool.batches.all()), (size, size)]:
        gap_end = min(start, size)
        for first in range(covered, gap_end, BATCH_SIZE):
            yield {"pool_id": pool.pk, "start": first, "stop": min(first + BATCH_SIZE, gap_end)}
        covered = max(covered, stop)


def fill_batch(*, pool_id: int, start: int, stop: int) -> None:
    if Batch.objects.filter(pool=pool_id, start__lte=start, stop__gte=stop).exists():
        return
    pool = Pool.objects.get(pk=pool_id)
    agent, opponent = parse_agent(pool.agent), parse_agent(pool.opponent)
    if (agent.version, opponent.version) != (pool.agent_version, pool.opponent_version):
        raise RuntimeError(f"Pool {pool.pk} needs another version of its agents than this one.")
    moves = [int(cell) for cell in pool.moves.split(",") if cell]
    position = Position.start(parse_code(pool.game), moves)
    games = simulate(
        position, agent, opponent=opponent, seed=pool.seed, first=start, n=stop - start
    )
    data = {"outcomes": games.outcomes.tobytes(), "lengths": games.lengths.astype("<i2").tobytes()}
    Batch.objects.get_or_create(pool=pool, start=start, stop=stop, defaults=data)


def stored_simulations(pool: Pool, size: int) -> Simulations | None:
    """The pool's first `size` simulations, or None until all of them are there."""
    outcomes, lengths = np.zeros(size, np.int8), np.zeros(size, np.int16)
    covered = 0
    for batch in pool.batches.all():
        if batch.start > covered or covered >= size:
            break
        count = min(batch.stop, size) - batch.start
        outcomes[batch.start : batch.stop] = np.frombuffer(batch.outcomes, np.int8, count)
        lengths[batch.start : batch.stop] = np.frombuffer(batch.lengths, "<i2", count)
        covered = max(covered, batch.stop)
    return Simulations(outcomes, lengths) if covered >= size else None
