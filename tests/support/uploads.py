"""A small file for each page that takes one, with typed text wherever it is allowed."""

import yaml

from tests.support.designs import page, rating
from tests.support.fieldwork import TEXT, ids
from tests.support.outside import MOVES_HEADER, RATINGS_HEADER, moves_of
from tests.support.sheets import as_csv

_DESIGN = {
    "firstplay_design": 2,
    "slug": "uploaded",
    "title": TEXT,
    "blocks": [page(title=TEXT, text=TEXT), rating()],
}


def _sheet(header, *rows):
    """A column that is not read is named in the preview."""
    return as_csv([[*header, TEXT], *([*row, TEXT] for row in rows)])


# By route.
SAMPLES = {
    "/admin/upload-games/": _sheet(["code", "category"], ["4x9, 4", TEXT], ["7x9, 3 G", TEXT]),
    "/admin/import-design/": yaml.safe_dump(_DESIGN).encode(),
    "/admin/import-matches/": _sheet(MOVES_HEADER, *moves_of(TEXT, people=(TEXT, "-2"))),
    "/admin/import-judgements/": _sheet(
        RATINGS_HEADER, [TEXT, "3x3, 3", 60, 80, ""], ["-2", "4x9, 4", "", "", 35]
    ),
    "/admin/analysis/storedrater/add/": _sheet(
        ["model", "game", "win", "draw"], ["Modèle (a/b)", "3x3, 3", 60, 80]
    ),
    "/admin/studies/<slug:slug>/demographics/": _sheet(
        ["Participant id", "Age"], [ids(1)["PROLIFIC_PID"], "-1"]
    ),
    "/admin/studies/<slug:slug>/design/blocks/<int:block>/": _sheet(
        ["game", "moves", "choices"], ["3x3, 3", "4 0", "1 2"]
    ),
}
