"""Arguments that several commands take."""

from argparse import ArgumentParser
from typing import Any

from experiments.models import Study
from experiments.models.study import UNFINISHED
from games import CATALOGUE, Rules, parse_code
from groundwork.errors import InputError, quoted
from modeling.agents.specs import agent_names


def find_study(slug: str) -> Study:
    studies = Study.objects.exclude(status=UNFINISHED)
    study = studies.filter(slug=slug).first()
    if study:
        return study
    known = ", ".join(studies.order_by("slug").values_list("slug", flat=True)) or "none"
    raise InputError(f"There is no study {quoted(slug)}. Studies: {known}.")


def add_agent_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--agent",
        metavar="SPEC",
        default="intuitive",
        help=f"one of {', '.join(agent_names())}; with parameters as in expert:iterations=40 "
        "(default: intuitive)",
    )


def add_game_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("codes", metavar="CODE", nargs="*", help="a game, such as '4x9, 4'")
    parser.add_argument("--all", action="store_true", help="the paper's 121 games")


def chosen_games(options: dict[str, Any]) -> list[Rules]:
    if bool(options["codes"]) == options["all"]:
        raise InputError("Give either game codes, such as '4x9, 4', or --all.")
    return [parse_code(code) for code in options["codes"] or CATALOGUE]


def add_position_options(parser: ArgumentParser) -> None:
    parser.add_argument("--moves", default="", help="cells in order, from 0, such as 5,6")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument("--cost", action="store_true", help="add positions evaluated and CPU time")
