"""Stored move predictions: computed once for a position, an agent and a seed."""

import hashlib
from collections.abc import Iterable, Sequence

from games import Position, format_code, parse_code
from games.position import replay
from groundwork.portions import portions
from modeling.agents import Agent, Evaluation, parse_agent
from modeling.models import Distribution

JOB_KIND = "distributions"
_AT_A_TIME = 100  # so that storing them is a short write


def find_distributions(
    positions: Sequence[Position], agent: Agent, *, seed: int
) -> list[Distribution]:
    """Compute the new ones. An agent may think for long, so call this outside transactions."""
    ids = distribution_ids(positions, agent, seed=seed)
    stored = Distribution.objects.in_bulk(ids)
    return [stored[row_id] for row_id in ids]


def distribution_ids(positions: Sequence[Position], agent: Agent, *, seed: int) -> list[int]:
    """As `find_distributions`, without reading the numbers back."""
    found = []
    for portion in portions(positions, _AT_A_TIME):
        wanted = [_identify(position, agent, seed) for position in portion]
        stored = Distribution.objects.filter(key__in=[row.key for row in wanted])
        ids = dict(stored.values_list("key", "pk"))
        new = {}
        for position, row in zip(portion, wanted, strict=True):
            if row.key not in ids and row.key not in new:
                view = agent.evaluate(position, seed=row.seed)
                row.values = view.values
                row.probabilities = view.probabilities
                new[row.key] = row
        if new:
            # Another worker may be storing some of the same. In key order, the two cannot deadlock.
            in_order = [new[key] for key in sorted(new)]
            Distribution.objects.bulk_create(in_order, ignore_conflicts=True)
            ids = dict(stored.values_list("key", "pk"))
        found += [ids[row.key] for row in wanted]
    return found


def stored_distributions(
    positions: Sequence[Position], agent: Agent, *, seed: int
) -> list[Distribution | None]:
    keys = [_identify(position, agent, seed).key for position in positions]
    stored = Distribution.objects.in_bulk(keys, field_name="key")
    return [stored.get(key) for key in keys]


def keys_in_match(
    game: str, moves: Sequence[int], pieces: Sequence[int], agent: Agent, *, seed: int
) -> list[str]:
    """Of its positions with these numbers of pieces, without replaying it."""
    code = format_code(parse_code(game))
    cells = list(map(str, moves))
    spec = str(agent)
    run = run_of(agent, seed)
    return [_key_of(code, ",".join(cells[:count]), spec, agent.version, run) for count in pieces]


def missing_keys(keys: Iterable[str]) -> set[str]:
    missing = set(keys)
    for portion in portions(list(missing)):
        stored = Distribution.objects.filter(key__in=portion)
        missing.difference_update(stored.values_list("key", flat=True))
    return missing


def stored_views(keys: Sequence[str]) -> list[Evaluation] | None:
    """None unless all of them are there."""
    stored = Distribution.objects.filter(key__in=keys)
    views = {
        key: Evaluation(tuple(values), tuple(probabilities))
        for key, values, probabilities in stored.values_list("key", "values", "probabilities")
    }
    return [views[key] for key in keys] if views.keys() >= set(keys) else None


def store_distributions(
    *, game: str, moves: list[int], pieces: list[int], agent: str, seed: int
) -> None:
    """Of a match's positions with these numbers of pieces."""
    reached = replay(parse_code(game), moves)
    distribution_ids([reached[count] for count in pieces], parse_agent(agent), seed=seed)


def run_of(agent: Agent, seed: int) -> int:
    """An agent that uses no chance has only one run."""
    return seed if agent.stochastic else 0


def _identify(position: Position, agent: Agent, seed: int) -> Distribution:
    identity = {
        "game": format_code(position.rules),
        "moves": ",".join(map(str, position.moves)),
        "agent": str(agent),
        "agent_version": agent.version,
        "seed": run_of(agent, seed),
    }
    return Distribution(key=_key_of(*identity.values()), **identity)


def _key_of(*identity: object) -> str:
    """Of the game, the moves, the agent, its version and the seed."""
    return hashlib.sha256("|".join(map(str, identity)).encode()).hexdigest()
