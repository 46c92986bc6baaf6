"""Neighbouring blocks that share a `shuffle` name, and the orders in which people get them."""

from collections.abc import Sequence

from experiments.models import Block, Study

MAX_SHUFFLED = 10
ORDER = "order:"


def order_factor(shuffle: str) -> str:
    """An order is drawn and stored as a level is. No factor's name can hold a colon."""
    return ORDER + shuffle


def shuffle_names(study: Study) -> list[str]:
    named = study.blocks.filter(skip=False).exclude(shuffle="")
    return list(dict.fromkeys(named.values_list("shuffle", flat=True)))


def balanced_orders(keys: Sequence[str]) -> list[str]:
    """A Williams design: each key has each place, and follows each other key, equally often.

    For two or three keys, these are all the orders that there are.
    """
    count = len(keys)
    # The first row is 0, 1, -1, 2, -2 and so on, and each further row adds 1.
    offsets = [(place + 1) // 2 if place % 2 else -place // 2 for place in range(count)]
    rows = [[keys[(start + offset) % count] for offset in offsets] for start in range(count)]
    if count % 2:
        rows += [row[::-1] for row in rows]
    return list(dict.fromkeys(" ".join(row) for row in rows))


def shuffle_problems(block: Block) -> list[str]:
    if not block.shuffle or block.skip:
        return []
    names = list(block.study.blocks.filter(skip=False).values_list("shuffle", flat=True))
    places = [place for place, name in enumerate(names) if name == block.shuffle]
    if len(places) == 1:
        return [f"No other block is shuffled under the name “{block.shuffle}”."]
    if places[-1] - places[0] >= len(places):
        return [f"The blocks that are shuffled under “{block.shuffle}” must be neighbours."]
    if len(places) > MAX_SHUFFLED:
        return [f"At most {MAX_SHUFFLED} blocks can be shuffled together."]
    if block.games_from and block.games_from.shuffle == block.shuffle:
        return [f"It takes its games from “{block.games_from}”, which shuffling may put after it."]
    return []
