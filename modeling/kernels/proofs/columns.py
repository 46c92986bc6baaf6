"""Depth-first search of games with gravity, on boards that fit in one integer.

A cell is a bit. They run up each column, with a spare bit on top. A *shaft* is a stretch of a
column that lies on the floor or on a blocked cell, so adding the shafts' bottoms to the filled
cells gives the cells that come next. A side *succeeds* if it is the attacker and wins, or is the
defender and does not lose.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from games import Position, Rules
from games.lines import lines_of
from modeling.kernels.board import DIRECTIONS
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.intrinsics import count_ones, prefetch

BITS = 63  # so that no integer is negative
UNKNOWN, FAILS, SUCCEEDS = range(3)
# An entry has all of a key's hash that its place in the table does not tell, then work and answer.
BUCKET = np.dtype([("entries", np.uint64, 2)])
_FEWEST_BUCKETS = 2**8
_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # odd, so that no two keys have one hash
_A_THREAT = 64  # in a move's promise; more than the lines through any cell usually add

_FRAME = np.dtype(
    [
        ("pieces", np.int64),  # the mover's
        ("filled", np.int64),
        ("threats", np.int64),  # the empty cells that would give the other side a line
        ("keys", np.int64, 2),  # of the position and of its mirror image
        ("entered_at", np.int64),
        ("count", np.int64),  # of the moves still to try. The last one is next
        ("move", np.int64, BITS),
        ("promise", np.int64, BITS),
        ("threats_after", np.int64, BITS),
    ]
)
COLUMNS = np.dtype(
    [
        ("cells", np.int64),
        ("bottoms", np.int64),
        ("lids", np.int64),  # the bit above each shaft
        ("upper", np.int64),  # the top cell of each shaft, the third from the top, and so on
        ("k", np.int64, 2),
        ("directions", np.int64, 2),
        ("step", np.int64, (2, DIRECTIONS)),
        ("lines", np.int64, BITS),  # through a cell
        ("image", np.int64, BITS),  # in the mirror; the cell itself if the board has no symmetry
        ("attacker", np.int64),
        ("first_side", np.int64),
        ("positions", np.int64),
        ("depth", np.int64),
        ("frames", _FRAME, BITS + 1),
    ]
)


def fits(rules: Rules) -> bool:
    return (rules.rows + 1) * rules.cols <= BITS


def make_table(buckets: int) -> np.ndarray:
    """`buckets` is a power of two. Pages cost nothing until they are used."""
    return np.zeros(max(_FEWEST_BUCKETS, buckets), BUCKET)


def make_columns(position: Position, attacker: int) -> Record:
    """The players must alternate from here on."""
    rules = position.rules
    rows, cols = np.divmod(np.arange(rules.cells), rules.cols)
    places = cols * (rules.rows + 1) + rules.rows - 1 - rows
    bits = 1 << places
    search = np.zeros(1, COLUMNS)[0]
    _add_shafts(search, int(np.delete(bits, sorted(rules.blocked)).sum()))
    for side in range(2):
        lines = [places.take(line.cells) for line in lines_of(rules, side + 1)]
        steps = sorted({abs(line[1] - line[0]) for line in lines})
        search["k"][side] = rules.player(side + 1).k
        search["directions"][side] = len(steps)
        search["step"][side, : len(steps)] = steps
        np.add.at(search["lines"], np.array(lines, int), 1)
    mirrored = rows * rules.cols + rules.cols - 1 - cols
    is_symmetric = set(mirrored.take(sorted(rules.blocked)).tolist()) == rules.blocked
    images = bits[mirrored] if is_symmetric else bits
    search["image"][places] = images
    search["attacker"] = attacker
    search["first_side"] = position.seat - 1
    board = np.array(position.board)
    root = search["frames"][0]
    root["pieces"] = bits[board == position.seat].sum()
    root["filled"] = bits[board > 0].sum()
    # A piece adds its bit once or twice, by its seat. With the bottoms, that tells all of a shaft.
    root["keys"] = [search["bottoms"] + cells @ board for cells in (bits, images)]
    return search


def _add_shafts(search: Record, cells: int) -> None:
    search["cells"] = cells
    search["bottoms"] = cells & ~(cells << 1)
    search["lids"] = cells << 1 & ~cells
    upper = cells & ~(cells >> 1)
    while upper:
        search["upper"] |= upper
        upper = (upper >> 1 & cells) >> 1 & cells


@helper
def _threats_of(search: Record, side: int, pieces: int, empty: int) -> int:
    """The empty cells that would complete a line."""
    threats = 0
    for direction in range(search.directions[side]):
        step = search.step[side, np.uint64(direction)]
        # The first cells of the stretches that so far have only pieces, or lack one at most.
        whole = pieces
        nearly = pieces | empty
        for place in range(1, search.k[side]):
            nearly = nearly & pieces >> place * step | whole & empty >> place * step
            whole &= pieces >> place * step
        for place in range(search.k[side]):
            threats |= nearly << place * step
    return threats & empty


@helper
def _has_a_line(search: Record, side: int, cells: int) -> bool:
    found = 0
    for direction in range(search.directions[side]):
        step = search.step[side, np.uint64(direction)]
        starts = cells
        for place in range(1, search.k[side]):
            starts &= cells >> place * step
        found |= starts
    return found != 0


@helper
def _loses_to_following(search: Record, frame: Record, side: int, legal: int) -> bool:
    """With an even number of cells left, the other side can answer each piece in the same shaft.

    They then get every upper cell, but for those that are legal now. These come in pairs, and may
    go to either side. No shaft fills beyond a threat of theirs that they are sure to get.
    """
    empty = search.cells & ~frame.filled
    claimed = empty & search.upper & ~legal
    stops = frame.threats & claimed | search.lids
    reachable = stops - search.bottoms & ~stops
    if _has_a_line(search, side, frame.pieces | empty & reachable & ~claimed):
        return False
    others = frame.filled ^ frame.pieces
    return side == search.attacker or _has_a_line(search, side ^ 1, others | claimed)


@helper
def _place_of(table: np.ndarray, key: int, mirrored_key: int) -> tuple[np.uint64, np.uint64]:
    """A position's bucket, and the rest of its hash."""
    spread = np.uint64(min(key, mirrored_key)) * _SPREAD
    bits = np.uint64(trailing_zeros(len(table)))
    return spread >> np.uint64(64) - bits, spread << bits


@helper
def _recall(table: np.ndarray, key: int, mirrored_key: int) -> int:
    place, rest = _place_of(table, key, mirrored_key)
    bucket = table[place]
    answer = np.uint64(UNKNOWN)
    for entry in (bucket.entries[0], bucket.entries[1]):
        if entry ^ rest < np.uint64(_FEWEST_BUCKETS):
            answer |= entry & np.uint64(3)
    return int(np.int64(answer))


@helper
def _remember(search: Record, table: np.ndarray, frame: Record, answer: int) -> None:
    """A bucket keeps the entry that took the most work, and the newest of the others."""
    place, rest = _place_of(table, frame.keys[0], frame.keys[1])
    bucket = table[place]
    work = 64 - leading_zeros(search.positions - frame.entered_at)
    entry = rest | np.uint64(work << 2 | answer)
    if work >= np.int64(bucket.entries[0]) >> 2 & 63:
        bucket.entries[1] = bucket.entries[0]
        bucket.entries[0] = entry
    else:
        bucket.entries[1] = entry


@helper
def _keys_after(search: Record, frame: Record, side: int, move: int) -> tuple[int, int]:
    image = search.image[np.uint64(trailing_zeros(move))]
    return frame.keys[0] + (move << side), frame.keys[1] + (image << side)


@helper
def _add_move(search: Record, frame: Record, side: int, move: int) -> None:
    """In order of promise: first by the threats that it leaves, and then by its cell's lines."""
    empty = search.cells & ~frame.filled & ~move
    threats = _threats_of(search, side, frame.pieces | move, empty)
    promise = _A_THREAT * count_ones(threats) + search.lines[np.uint64(trailing_zeros(move))]
    at = np.uint64(frame.count)
    while at and frame.promise[np.uint64(at - 1)] > promise:
        before = np.uint64(at - 1)
        frame.move[at] = frame.move[before]
        frame.promise[at] = frame.promise[before]
        frame.threats_after[at] = frame.threats_after[before]
        at = before
    frame.move[at] = move
    frame.promise[at] = promise
    frame.threats_after[at] = threats
    frame.count += 1


@helper
def _enter(search: Record, table: np.ndarray, frame: Record, side: int) -> int:
    """The answer for a mover who has no line to complete, or else UNKNOWN and a list of moves."""
    frame.entered_at = search.positions
    search.positions += 1
    empty = search.cells & ~frame.filled
    attackers = frame.pieces if side == search.attacker else frame.filled ^ frame.pieces
    if not _has_a_line(search, search.attacker, attackers | empty):
        return FAILS if side == search.attacker else SUCCEEDS
    legal = frame.filled + search.bottoms & search.cells
    blocks = legal & frame.threats
    safe = (blocks if blocks else legal) & ~(frame.threats >> 1)
    if blocks & blocks - 1 or not safe:
        return FAILS
    if count_ones(empty) % 2 == 0 and _loses_to_following(search, frame, side, legal):
        return FAILS
    moves = safe
    while moves:
        place, _ = _place_of(table, *_keys_after(search, frame, side, moves & -moves))
        prefetch(table[place])
        moves &= moves - 1
    frame.count = 0
    while safe:
        move = safe & -safe
        known = _recall(table, *_keys_after(search, frame, side, move))
        if known == FAILS:
            return SUCCEEDS
        if known == UNKNOWN:
            _add_move(search, frame, side, move)
        safe ^= move
    return UNKNOWN if frame.count else FAILS


@helper
def _play_next(search: Record, frame: Record, side: int, below: Record) -> None:
    frame.count -= 1
    move = frame.move[np.uint64(frame.count)]
    below.pieces = frame.filled ^ frame.pieces
    below.filled = frame.filled | move
    below.threats = frame.threats_after[np.uint64(frame.count)]
    below.keys[0], below.keys[1] = _keys_after(search, frame, side, move)


@large_kernel
def advance(search: Record, table: np.ndarray, positions: int) -> int:
    """Search about this many more positions, and return the answer for the first mover."""
    stop_at = search.positions + positions
    if not search.positions:
        root = search.frames[0]
        side = search.first_side
        empty = search.cells & ~root.filled
        if _threats_of(search, side, root.pieces, empty) & root.filled + search.bottoms:
            return SUCCEEDS
        root.threats = _threats_of(search, side ^ 1, root.filled ^ root.pieces, empty)
    depth = search.depth
    while search.positions < stop_at:
        side = search.first_side ^ depth & 1
        answer = _enter(search, table, search.frames[depth], side)
        while answer != UNKNOWN:
            if depth == 0:
                return answer
            _remember(search, table, search.frames[depth], answer)
            depth -= 1
            if answer == FAILS:
                answer = SUCCEEDS
            else:
                answer = UNKNOWN if search.frames[depth].count else FAILS
        side = search.first_side ^ depth & 1
        _play_next(search, search.frames[depth], side, search.frames[depth + 1])
        depth += 1
    search.depth = depth
    return UNKNOWN
