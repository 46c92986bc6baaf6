from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Backoff:
    """The pause before trying again, as in lib/backoff.js."""

    first: float
    longest: float

    def seconds(self, failures: int, random: Random) -> float:
        doubled: float = self.first * 2 ** (failures - 1)
        return min(doubled, self.longest) * random.uniform(1, 2)
