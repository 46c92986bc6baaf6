"""Who would meet which games. As in a running study, whatever has the fewest people goes next."""

from collections.abc import Hashable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from modeling.statistics.power.blueprint import Arm, Blueprint, Part, code_of

_COLUMNS = [
    *("participant", "cluster", "block", "task", "ask", "game", "code", "round"),
    *("opponents", "match", "seat", "stimulus", "clicks"),
]


def deal(blueprint: Blueprint, people: int, rng: np.random.Generator) -> pd.DataFrame:
    """A row a person, block, game and round, with the person's `factor_NAME` and `order_NAME`.

    Partners share a `cluster`, and a `match` in each round that they play.
    """
    dealer = _Dealer(blueprint, rng)
    rows: list[tuple] = []
    parties: list[dict[str, str]] = []
    for arm in blueprint.arms:
        for _ in range(people // len(blueprint.arms) // arm.party_size):
            rows += dealer.trials_of_a_party(arm, cluster=len(parties))
            parties.append(dealer.treatment_in(arm))
    trials = pd.DataFrame(rows, columns=_COLUMNS)
    return trials.join(pd.DataFrame(parties), on="cluster")


class _Dealer:
    def __init__(self, blueprint: Blueprint, rng: np.random.Generator) -> None:
        self.blueprint = blueprint
        self.rng = rng
        self.tallies: dict[Hashable, np.ndarray] = {}
        self.matches = 0

    def neediest(self, tally: Hashable, among: int, count: int = 1) -> list[int]:
        """The places of the choices that were given out least. Chance settles ties."""
        given = self.tallies.setdefault(tally, np.zeros(among))
        chosen = np.argsort(given + self.rng.random(among))[:count]
        given[chosen] += 1
        return list(chosen.tolist())

    def treatment_in(self, arm: Arm) -> dict[str, str]:
        treatment = {f"factor_{factor}": level for factor, level in arm.levels.items()}
        for shuffle, orders in self.blueprint.orders.items():
            [order] = self.neediest((shuffle, *arm.levels.values()), len(orders))
            treatment[f"order_{shuffle}"] = orders[order]
        return treatment

    def trials_of_a_party(self, arm: Arm, cluster: int) -> Iterator[tuple[Any, ...]]:
        shared = _shared_blocks(arm)
        members = [2 * cluster + side for side in range(arm.party_size)]
        met: dict[tuple[int, str], list[str]] = {}  # by person and block
        for part in arm.parts:
            for person in members:
                if part.games_from:
                    met[person, part.key] = met[person, part.games_from]
                elif part.key in shared and person != members[0]:
                    met[person, part.key] = met[members[0], part.key]
                else:
                    met[person, part.key] = self.games_for(part)
            groups = [members] if part.needs_a_partner else [[person] for person in members]
            for group in groups:
                for game in met[group[0], part.key]:
                    yield from self.trials_of_a_game(part, game, group, cluster)

    def games_for(self, part: Part) -> list[str]:
        chosen = self.neediest(part, len(part.lots), part.lots_each)
        return [*(game for lot in chosen for game in part.lots[lot]), *part.anchors]

    def trials_of_a_game(
        self, part: Part, game: str, group: list[int], cluster: int
    ) -> Iterator[tuple[Any, ...]]:
        code = code_of(game)
        first_seat = int(self.rng.random() < 0.5) if part.task == "play" else 0
        stimulus = 0
        if part.task == "watch":
            [stimulus] = self.neediest((part, game), len(self.blueprint.stimuli[part.key, code]))
        about = (cluster, part.key, part.task, part.ask, game, code)
        for round, (side, person) in product(range(1, part.rounds + 1), enumerate(group)):
            self.matches += side == 0
            seat = 1 + (first_seat + side + round) % 2
            how = (part.opponents, self.matches, seat, stimulus, part.clicks)
            yield person, *about, round, *how


def _shared_blocks(arm: Arm) -> set[str]:
    """Those in which partners have the same games, or else they would not be paired."""
    shared = set()
    for part in reversed(arm.parts):
        if part.needs_a_partner or part.key in shared:
            shared |= {part.key, part.games_from}
    return shared
