"""Where a match pauses to ask for the next move."""

import math
from random import Random

FEWEST_MOVES = 8  # with fewer, the middle stop could be the last one too
STAGES = ("early", "middle", "late")


def choose_stops(length: int, rng: Random) -> tuple[int, int, int]:
    """The numbers, from 1, of the three moves to ask about in a match of `length` moves."""
    if length < FEWEST_MOVES:
        raise ValueError(f"Three stops need at least {FEWEST_MOVES} moves, not {length}.")
    return rng.choice((3, 4)), math.ceil(length / 2) + 1, length - rng.choice((2, 1))
