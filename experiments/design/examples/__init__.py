"""The example designs that ship with Firstplay. Each is a design file in this folder."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from experiments.design.files import import_design
from experiments.models import Study
from experiments.models.study import MIXED


@dataclass(frozen=True)
class Example:
    heading: str
    about: str
    kind: str


EXAMPLES = {
    "german": Example(
        "The rating study in German",
        "The paper's rating study for SONA, with a questionnaire first.",
        "rating",
    ),
    "learning": Example(
        "Learning",
        "People rate a game, play it five times against a ladder of programs, and rate it again.",
        MIXED,
    ),
    "time-pressure": Example(
        "Time pressure",
        "10 or 60 seconds to think, crossed with a scratchpad or none, with an attention check.",
        "rating",
    ),
    "think-play-watch": Example(
        "Think, play and watch",
        "The same people do all three of the paper's tasks, in a balanced order.",
        MIXED,
    ),
    "puzzles": Example(
        "Puzzles",
        "People look for the one winning move. The solver scores it, and each earns a bonus.",
        "positions",
    ),
}


def import_example(name: str, *, owner: Any) -> Study:
    with files(__name__).joinpath(f"{name}.yaml").open("rb") as file:
        return import_design(file, f"{name}.yaml", owner=owner)  # type: ignore[arg-type]
