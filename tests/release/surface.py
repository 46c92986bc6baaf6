"""What the installed Firstplay offers and computes. The release and today's code both run this."""

import enum
import importlib
import inspect
import io
import json
import re
import shlex
from pathlib import Path

from django.core.management import call_command, get_commands, load_command_class
from drf_spectacular.generators import SchemaGenerator

import firstplay
from analysis.statistics import Predictions, analyse, read_export
from games import CATALOGUE, Position, parse_code, rule_text
from modeling import RandomGamer, funness_features, parse_agent, reason, simulate

PACKAGES = ("games", "modeling", "analysis.statistics")
AGENTS = (
    *("intuitive", "no-centre", "no-connect", "no-block", "deterministic", "partial", "depth3"),
    *("expert:iterations=30", "mcts:iterations=50", "random", "intuitive:temperature=2"),
)
GAMES = "'4x4, 3' '3x3, 3 L' '4x5, 3 HV' '5x5, 4 (P2 2p)'"


def public_surface():
    """One fact a line, so that a later Firstplay may add lines and must keep these."""
    return [*_names(), *_commands(), *_variables(), *_api_operations()]


def _names():
    for package in PACKAGES:
        module = importlib.import_module(package)
        for name in module.__all__:
            exported = getattr(module, name)
            yield from _describe(f"{package}.{name}", exported)
            if inspect.isclass(exported):
                yield from _members(f"{package}.{name}", exported)


def _members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith(PACKAGES)]
    for member in sorted({member for base in ours for member in vars(base)}):
        if not member.startswith("_"):
            yield from _describe(f"{name}.{member}", getattr(cls, member))
    if issubclass(cls, Exception):
        yield from (f"{name} is a {base.__name__}" for base in cls.__mro__[1:-1])


def _describe(name, thing):
    yield name
    has_constructor = inspect.isclass(thing) and not issubclass(thing, Exception | enum.Enum)
    if not (has_constructor or inspect.isfunction(thing) or inspect.ismethod(thing)):
        return
    required = []
    for place, parameter in enumerate(inspect.signature(thing).parameters.values(), 1):
        where = "by keyword" if parameter.kind == parameter.KEYWORD_ONLY else f"in place {place}"
        yield f"{name} takes {parameter.name} {where}"
        if parameter.default is parameter.empty:
            required.append(parameter.name)
        elif not inspect.isfunction(parameter.default):  # which would print its address
            yield f"{name} has the default {parameter.name}={parameter.default!r}"
    yield f"{name} requires ({', '.join(required)})"


def _commands():
    for name in sorted(name for name, app in get_commands().items() if app == "firstplay"):
        actions = load_command_class("firstplay", name).create_parser("firstplay", name)._actions
        for action in actions:
            label = action.option_strings[-1] if action.option_strings else action.metavar
            argument = f"firstplay {name} {label or action.dest}"
            yield f"{argument} has nargs={action.nargs} and default={action.default!r}"
            yield from (f"{argument} takes {choice}" for choice in action.choices or ())
        required = [action.metavar or action.dest for action in actions if action.required]
        yield f"firstplay {name} requires ({', '.join(required)})"


def _variables():
    source = "".join(path.read_text() for path in Path(firstplay.__file__).parent.glob("*.py"))
    for name in sorted(set(re.findall(r'env\.\w+\("(\w+)"', source))):
        yield f"the environment variable {name}"


def _api_operations():
    for path, operations in SchemaGenerator().get_schema(public=True)["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            yield route
            yield from (
                f"{route} takes {given['name']}" for given in operation.get("parameters", ())
            )


def seeded_numbers(folder):
    """By the command or the call that gives them. `folder` takes a temporary file."""
    positions = folder / "positions.jsonl"
    positions.write_text('{"game": "4x4, 3", "moves": [5, 6]}\n{"game": "3x3, 3 L", "moves": [4]}')
    numbers = {}
    for agent in AGENTS:
        command = f"simulate {GAMES} --agent {agent} --n 30 --seed 7 --csv"
        numbers[command] = _run(command)
        lines = _run(f"predict --agent {agent} --seed 7", file=str(positions))
        numbers[f"predict --agent {agent}"] = [json.loads(line) for line in lines]
    for command in (
        "simulate --all --n 20 --csv",
        "simulate '4x4, 3' --opponent random --moves 5,6 --csv",
        "search_games fairness --rows 3-4 --columns 3-4 --games 8 --n 20 --top 3 --csv",
        "check_model '4x4, 3' --seed 7",
    ):
        numbers[command] = _run(command)
    command = "solve '3x3, 3' '4x4, 3' '3x3, 3 L' '2x10, 3' '4x4, 4' --csv"
    numbers[command] = [line.rpartition(",")[0] for line in _run(command)]  # less the seconds

    rules = parse_code("4x4, 3")
    pool = simulate(Position.start(rules), parse_agent("intuitive"), n=50, seed=7)
    numbers["reason"] = [estimate.payoff for estimate in reason(pool, participants=5)]
    numbers["funness_features"] = repr(funness_features(rules, parse_agent("intuitive")))
    numbers["rule_text"] = {code: rule_text(parse_code(code)) for code in CATALOGUE}
    return numbers


def _run(command, **options):
    output = io.StringIO()
    call_command(*shlex.split(command), stdout=output, **options)
    return output.getvalue().splitlines()


def analyse_exports(folder):
    """The table of results.csv, as a notebook gets it, less the CPU times."""
    data = read_export(
        *(folder / slug for slug in ("rating-prolific", "play-prolific", "watch-other"))
    )
    results = analyse(data, Predictions(), [RandomGamer()]).results
    return results[~results.measure.str.contains("seconds")]
