"""SplitMix64 (Steele, Lea and Flood, 2014). Any simulation can be seeded from its index alone."""

import numpy as np

from modeling.kernels.compiler import Record, helper

GENERATOR = np.dtype([("state", np.uint64)])

_GAMMA = np.uint64(0x9E3779B97F4A7C15)


@helper
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def seed(generator: Record, stream: np.uint64, index: int) -> None:
    generator.state = _mix(stream + np.uint64(index) * _GAMMA)


@helper
def uniform(generator: Record) -> float:
    """A number in [0, 1)."""
    generator.state += _GAMMA
    return float(np.int64(_mix(generator.state) >> np.uint64(11))) * 2.0**-53


@helper
def below(generator: Record, bound: int) -> int:
    """A whole number from 0 to `bound` - 1."""
    generator.state += _GAMMA
    return int(np.int64(_mix(generator.state) >> np.uint64(16)) * bound >> 48)
