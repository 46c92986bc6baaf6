"""Stored simulations: computed once, in batches, and extended without being redone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from random import Random
from typing import Any

import numpy as np
from django.db.models import prefetch_related_objects

from games import Position, format_code, parse_code
from groundwork.portions import portions
from modeling.agents import Agent, parse_agent
from modeling.models import Batch, Pool
from modeling.simulation import Simulations, batch_size, simulate

JOB_KIND = "simulate"
_MOST_BATCHES_A_CHUNK = 30
Players = tuple[Position, Agent, Agent]  # where a pool starts, and who is player 1 and player 2
_KEY = ("game", "moves", "agent", "agent_version", "opponent", "opponent_version")
_Key = tuple[str, str, str, int, str, int]


def find_pool(start: Position, agent: Agent, opponent: Agent, *, seed: int) -> Pool:
    return Pool.objects.get_or_create(**_fields(_key_of(start, agent, opponent)), seed=seed)[0]


def find_pools(wanted: Iterable[Players], *, seed: int) -> Iterator[Pool]:
    """As `find_pool` for each, in a few short queries."""
    for portion in portions(wanted):
        keys = [_key_of(*players) for players in portion]
        stored = _stored(keys, seed)
        missing = sorted(set(keys) - stored.keys())  # in one order, or two writers could deadlock
        if missing:
            new = [Pool(**_fields(key), seed=seed) for key in missing]
            Pool.objects.bulk_create(new, ignore_conflicts=True)
            stored = _stored(keys, seed)
        yield from (stored[key] for key in keys)


def _key_of(start: Position, agent: Agent, opponent: Agent) -> _Key:
    game = format_code(start.rules)
    moves = ",".join(map(str, start.moves))
    return game, moves, str(agent), agent.version, str(opponent), opponent.version


def _fields(key: _Key) -> dict[str, Any]:
    return dict(zip(_KEY, key, strict=True))


def _stored(keys: Sequence[_Key], seed: int) -> dict[_Key, Pool]:
    candidates = Pool.objects.filter(
        game__in={key[0] for key in keys},
        moves__in={key[1] for key in keys},
        agent__in={key[2] for key in keys},
        seed=seed,
    )
    return {attrgetter(*_KEY)(pool): pool for pool in candidates}


def stored_pools(wanted: Iterable[Players], *, seed: int) -> list[Pool | None]:
    """Each with its batches. Unlike `find_pools`, this stores nothing."""
    keys = [_key_of(*players) for players in wanted]
    stored = _stored(keys, seed)
    found = [stored.get(key) for key in keys]
    prefetch_related_objects([pool for pool in found if pool], "batches")
    return found


def missing_batches(pool: Pool, size: int) -> Iterator[dict[str, int]]:
    """The arguments of `fill_batch` that would complete the pool's first `size` simulations."""
    return _gaps(pool, size, [(batch.start, batch.stop) for batch in pool.batches.all()])


def all_missing_batches(wanted: Iterable[tuple[Pool, int]]) -> Iterator[dict[str, int]]:
    """As `missing_batches` for each pool and size, in a few queries."""
    for portion in portions(wanted):
        batches = Batch.objects.filter(pool__in=[pool.pk for pool, _ in portion])
        ranges = defaultdict(list)
        for pool_id, start, stop in batches.values_list("pool", "start", "stop"):
            ranges[pool_id].append((start, stop))
        for pool, size in portion:
            yield from _gaps(pool, size, ranges[pool.pk])


def _gaps(pool: Pool, size: int, stored: list[tuple[int, int]]) -> Iterator[dict[str, int]]:
    covered = 0
    for start, stop in [*stored, (size, size)]:  # the empty batch closes the last gap
        gap_end = min(start, size)
        if covered < gap_end:
            step = _batch_size_of(pool)
            for first in range(covered, gap_end, step):
                yield {"pool_id": pool.pk, "start": first, "stop": min(first + step, gap_end)}
        covered = max(covered, stop)


def _batch_size_of(pool: Pool) -> int:
    return batch_size(parse_code(pool.game), parse_agent(pool.agent), parse_agent(pool.opponent))


def as_chunks(batches: Iterable[dict[str, int]], pools: Iterable[Pool]) -> Iterator[dict[str, Any]]:
    """The arguments of `fill_batches`. Small batches share a chunk, which has its own costs."""
    by_id = {pool.pk: pool for pool in pools}
    size_of = cache(lambda pool_id: _batch_size_of(by_id[pool_id]))
    groups: list[list[dict[str, int]]] = []
    room = 0.0  # as a share of a whole batch
    for batch in batches:
        share = (batch["stop"] - batch["start"]) / size_of(batch["pool_id"])
        if share > room:
            groups.append([])
            room = 1.0
        groups[-1].append(batch)
        room -= max(share, 1 / _MOST_BATCHES_A_CHUNK)
    return ({**first, "others": others} if others else first for first, *others in groups)


def batches_in(chunk: dict[str, Any]) -> list[dict[str, int]]:
    first = {name: value for name, value in chunk.items() if name != "others"}
    return [first, *chunk.get("others", ())]


def fill_batches(**chunk: Any) -> None:
    for batch in batches_in(chunk):
        fill_batch(**batch)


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
