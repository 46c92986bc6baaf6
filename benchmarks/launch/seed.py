"""Fill an empty database with the open studies that the arguments name, and a researcher.

This runs against the release's source too, so it imports nothing else from the benchmarks. The
studies are the paper's presets with room for everybody, and no minimum waits: clients set the pace.
"""

import gc
import sys
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from typing import Any

import django

RESEARCHER = {"username": "researcher", "password": "a benchmark on loopback"}
_MANY_GAMES = 2000
# Random moves take about as long to end these as people take over the paper's: a dozen moves.
_SHORT_GAMES = [
    ["4x4, 3", "5x5, 3", "4x4, 4", "3x3, 3 L", "4x6, 3"],
    ["2x5, 3", "4x4, 3 HV", "5x5, 3 L", "3x10, 3", "4x4, 3 D"],
]
_PATIENT = dict.fromkeys(("grace_seconds", "silence_seconds", "patience_seconds"), 3600)
_RATING = {"think_seconds": 0, "create_seconds": 0}
_PLAY = {"read_seconds": 0, "review_seconds": 0}
_SLOW_MODEL = {
    "opponents": "model",
    "opponent_agent": "mcts:iterations=100000",
    "disclose_opponent": True,
}
# Each study's kind and settings, by its short name.
_STUDIES: dict[str, tuple[str, dict[str, Any]]] = {
    "rating": ("rating", _RATING),
    "factors": ("rating", _RATING),
    "watch": ("watch", {"read_seconds": 0, "move_seconds": 0, "suggest_seconds": 0}),
    "play": ("play", {"sets": _SHORT_GAMES, **_PLAY}),
    "long-match": ("play", {"sets": [["10x10, 10"]], **_PLAY, **_PATIENT}),
    "slow-model": ("play", {"sets": [["25x25, 25"]], **_PLAY, **_PATIENT, **_SLOW_MODEL}),
}
_FACTORS = {
    "board": {"small": {"rating": {"practice_side": 4}}, "large": {}},
    "games": {"fewer": {"rating": {"games_per_person": 8}}, "more": {}},
}


def many_games(smallest_side: int) -> list[str]:
    sides = range(smallest_side, smallest_side + 11)
    variants = ["", " L", " HV", " D", " (P1 2p)", " (P2 2p)"]
    every = product(variants, range(3, 6), sides, sides)
    codes = [f"{rows}x{cols}, {k}{variant}" for variant, k, rows, cols in every]
    return codes[:_MANY_GAMES]


def main(names: list[str]) -> None:
    gc.set_threshold(50_000)  # or migrating spends much of its time in collections
    django.setup()
    from django.contrib.auth.models import User

    from firstplay.database import prepare_database

    prepare_database()
    User.objects.create_superuser(RESEARCHER["username"], password=RESEARCHER["password"])
    for name in names:
        if name == "games":
            _add_many_games()
        elif name != "factors" or not _is_release():
            _open(_draft(name))


def _is_release() -> bool:
    return find_spec("experiments.kinds") is not None


def _draft(name: str) -> Any:
    kind, settings = _STUDIES[name]
    if _is_release():
        create = import_module(f"experiments.{kind}.presets").create_study
        settings = {key: value for key, value in settings.items() if key != "disclose_opponent"}
    else:
        create = getattr(import_module("experiments.design.presets"), f"{kind}_study")
    study = create("outcome", slug=name, title="A launch", target=10_000, pool_size=20, **settings)
    if name == "factors":
        return _with_factors(study)
    if name in ("long-match", "slow-model"):
        holder = study if _is_release() else study.blocks.get(key="play")
        holder.anchors.clear()
    return study


def _with_factors(study: Any) -> Any:
    from experiments.design.files import create_study, describe
    from groundwork.uploads.documents import as_read

    design = describe(study) | {"factors": _FACTORS, "people": 10_000}
    study.delete()
    return create_study(as_read(design), owner=None)


def _open(study: Any) -> None:
    """With its jobs done, as they are long before a launch."""
    from firstplay.management.base import FirstplayCommand

    lifecycle = "experiments.lifecycle" if _is_release() else "experiments.design.lifecycle"
    FirstplayCommand().wait_for(study.jobs.order_by("pk"))
    import_module(lifecycle).open_study(study)
    FirstplayCommand().wait_for(study.jobs.order_by("pk"))


def _add_many_games() -> None:
    from django.db import transaction

    from games import parse_code
    from games.models import Game, GameSet
    from modeling import parse_agent, simulate

    with transaction.atomic():
        GameSet.objects.create(name="Many").games.set(map(Game.of, many_games(5)))
    simulate(parse_code("3x3, 3"), parse_agent("expert"), n=1)  # or the first run would compile it


if __name__ == "__main__":
    main(sys.argv[1:])
