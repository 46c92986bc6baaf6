"""What power needs to know of a design, in plain values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from modeling.statistics.predictions import Boards

_TWIN = " #2"


@dataclass(frozen=True)
class Part:
    """A rating, play or watch block, as one arm has it. Equal parts share their games out."""

    key: str
    task: str
    ask: str  # "outcome", "fun" or nothing
    levels: tuple[str, ...] = ()  # of the factors that change it
    lots: tuple[tuple[str, ...], ...] = ()  # what is dealt: single games, or sets of them
    lots_each: int = 1
    anchors: tuple[str, ...] = ()
    games_from: str = ""
    rounds: int = 1
    opponents: tuple[str, ...] = ()  # the ladder, if a model is the opponent
    clicks: int = 0

    @property
    def needs_a_partner(self) -> bool:
        return self.task == "play" and not self.opponents


@dataclass(frozen=True)
class Arm:
    levels: Mapping[str, str]  # by factor
    parts: Sequence[Part]

    @property
    def party_size(self) -> int:
        return 2 if any(part.needs_a_partner for part in self.parts) else 1


@dataclass(frozen=True)
class Blueprint:
    arms: Sequence[Arm]  # one, if there are no factors
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by the name of a shuffle
    # By block and game, the stops of each match that is watched.
    stimuli: Mapping[tuple[str, str], Sequence[Boards]] = field(default_factory=dict)

    @property
    def parts(self) -> list[Part]:
        return list(dict.fromkeys(part for arm in self.arms for part in arm.parts))

    @property
    def smallest_size(self) -> int:
        """The fewest people who fill all arms equally, in whole pairs."""
        return len(self.arms) * max(arm.party_size for arm in self.arms)

    def games_in(self, parts: Sequence[Part]) -> list[str]:
        return sorted({game for part in parts for game in self._games_in(part)})

    def _games_in(self, part: Part) -> Iterator[str]:
        lenders = [other for other in self.parts if other.key == part.games_from]
        yield from self.games_in(lenders)
        yield from part.anchors
        for lot in part.lots:
            yield from lot

    def with_twice_the_games(self) -> Self:
        """Each game but the anchors gets a twin. A person still meets as many as before."""

        def doubled(part: Part) -> Part:
            twins = tuple(tuple(game + _TWIN for game in lot) for lot in part.lots)
            return replace(part, lots=part.lots + twins)

        arms = [replace(arm, parts=list(map(doubled, arm.parts))) for arm in self.arms]
        return replace(self, arms=arms)


def code_of(game: str) -> str:
    """A twin has the rules of its original."""
    return game.removesuffix(_TWIN)
