"""Files of outside data, and their import."""

import io

from experiments.models import Study
from experiments.outside.judgements import JudgementImporter
from experiments.outside.matches import MatchImporter
from games import parse_code
from tests.support.sheets import as_csv

MOVES_HEADER = ["match", "game", "move", "player", "cell", "ms"]
RATINGS_HEADER = ["participant", "game", "win", "draw", "fun"]
WON = (4, 0, 1, 2, 7)  # tic-tac-toe, by player 1
DRAWN = (4, 0, 1, 7, 6, 2, 5, 3, 8)


def moves_of(match, cells=WON, game="3x3, 3", people=("id-one", "id-two")):
    seat_of = parse_code(game).seat_of_move
    return [
        [match, game, str(index + 1), people[seat_of(index) - 1], str(cell), str(1500 + index)]
        for index, cell in enumerate(cells)
    ]


def _read(importer, rows, options):
    data = rows if isinstance(rows, bytes) else as_csv(rows)
    return importer(io.BytesIO(data), "file.csv", {"study": "outside", **options})


def read_moves(rows, **options):
    return _read(MatchImporter, rows, options)


def read_ratings(rows, **options):
    return _read(JudgementImporter, rows, options)


def stored(read, owner=None):
    read.store(owner)
    return Study.objects.latest("pk")
