"""The transposition table. Each bucket keeps the entries that took the most work."""

import numpy as np

from modeling.kernels.compiler import Record, helper
from modeling.kernels.intrinsics import prefetch

_BUCKET = 4
ENTRY = np.dtype([("check", np.uint64), ("numbers", np.uint32, 2), ("work", np.uint32)], align=True)


def make_table(entries: int) -> np.ndarray:
    """`entries` is a power of two. Pages cost nothing until they are used."""
    return np.zeros((entries // _BUCKET, _BUCKET), ENTRY)


@helper
def expect(table: np.ndarray, key: tuple[np.uint64, np.uint64]) -> None:
    """The table is far larger than any cache, and buckets that are expected arrive together."""
    bucket = table[key[0] & np.uint64(len(table) - 1)]
    prefetch(bucket[0])
    prefetch(bucket[_BUCKET - 1])


@helper
def entry_for(table: np.ndarray, key: tuple[np.uint64, np.uint64]) -> Record:
    """The key's own entry if it has one, and else the one to replace."""
    bucket, cheapest = table[key[0] & np.uint64(len(table) - 1)], 0
    for at in range(_BUCKET):
        if bucket[at].check == key[1]:
            return bucket[at]
        if bucket[at].work < bucket[cheapest].work:
            cheapest = at
    return bucket[cheapest]
