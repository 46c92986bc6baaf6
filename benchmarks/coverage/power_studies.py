"""Studies to check power against. None uses its dealing, its answers or its exclusions."""

import io
import tempfile
from collections.abc import Callable, Iterator, Mapping
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
import yaml

from analysis.export.folder import write_export
from analysis.report.making import Options, read_studies
from experiments.blocks.factors import arms_of
from experiments.design.files import import_design
from experiments.design.lifecycle import delete_study
from experiments.models import Study
from experiments.participation.simulated import run_party
from games import Position, parse_code
from groundwork.jobs.worker import advance
from modeling import IntuitiveGamer, simulate
from modeling.reasoning import DEFAULT_K, estimate
from modeling.statistics.data import Data, read_export
from modeling.statistics.source import FILES

Json = Mapping[str, Any]
Tables = dict[str, list[dict[str, Any]]]
Judge = Callable[[str, str], tuple[int, int]]  # a person's sliders for a game
Population = Callable[[np.random.Generator], Judge]
Filler = Callable[[Json, int, int], Iterator[Data]]  # of a design, its people and how many studies


def study_of(design: Json, slug: str = "") -> Study:
    named = {"firstplay_design": 2, "title": "Check", "slug": slug or uuid4().hex, "seed": 1}
    file = io.BytesIO(yaml.safe_dump(named | dict(design), sort_keys=False).encode())
    study = import_design(file, "check.yaml", owner=None)
    while advance():  # a watch block's matches
        pass
    return study


def with_simulated_participants(design: Json, people: int, count: int) -> Iterator[Data]:
    """They take every step that people do. The studies differ only in their short names."""
    party = 2 if any(block["task"] == "play" for block in design["blocks"]) else 1
    for number in range(count):
        study = study_of(design, f"check-{number}")
        for first in range(0, people, party):
            run_party(study_id=study.pk, agent=study.agent, key=f"key-{first}", size=party)
        yield read_studies([study], Options())
        delete_study(study)


def made_up(
    make: Callable[[Study, Json, int, np.random.Generator], Tables], seed: int = 0
) -> Filler:
    """The export of an empty study, with made-up rows put into its files."""

    def fill(design: Json, people: int, count: int) -> Iterator[Data]:
        rng = np.random.default_rng(seed)
        study = study_of(design)
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            write_export(study, folder, only=FILES)
            for _ in range(count):
                for name, rows in make(study, design["blocks"][0], people, rng).items():
                    path = folder / f"{name}.csv"
                    table = pd.DataFrame(rows).assign(participant_kind="human")
                    table.reindex(columns=pd.read_csv(path, nrows=0).columns).to_csv(
                        path, index=False
                    )
                yield read_export(folder)

    return fill


def imagining(rng: np.random.Generator) -> Judge:
    """Each judgement comes from matches that are played for it."""

    def judge(person: str, game: str) -> tuple[int, int]:
        seed = int(rng.integers(2**62))
        judged = estimate(simulate(parse_code(game), IntuitiveGamer(), n=DEFAULT_K, seed=seed))
        return round(100 * judged.win), round(100 * judged.draw)

    return judge


def unlike_the_model(rng: np.random.Generator) -> Judge:
    """People who lean each their own way, misjudge each game alike, and now and then guess."""
    leanings: dict[str, float] = {}
    means: dict[str, float] = {}

    def judge(person: str, game: str) -> tuple[int, int]:
        if game not in means:
            model = simulate(parse_code(game), IntuitiveGamer()).payoff
            means[game] = 50 + 30 * model + rng.normal(0, 7)
        leaning = leanings.setdefault(person, rng.normal(0, 6))
        win = means[game] + leaning + rng.normal(0, 12)
        if rng.random() < 0.05:
            win = rng.uniform(0, 100)
        return round(min(max(win, 0), 100)), int(rng.integers(30))

    return judge


def ratings_by(population: Population) -> Callable[[Study, Json, int, np.random.Generator], Tables]:
    def make(study: Study, block: Json, people: int, rng: np.random.Generator) -> Tables:
        judge = population(rng)
        arms = list(arms_of(study).items()) or [("", {})]
        decks = {arm: cycle(rng.permutation(block["games"])) for arm, _ in arms}
        tables: Tables = {"participants": [], "judgements": []}
        for number, (arm, levels) in enumerate(islice(cycle(arms), people)):
            name = f"p{number}"
            factors = {f"factor_{factor}": level for factor, level in levels.items()}
            tables["participants"].append(_person(name) | {"arm": arm} | factors)
            for game in islice(decks[arm], block.get("games_per_person", len(block["games"]))):
                win, draw = judge(name, game)
                row = {"participant": name, "block": block["key"], "game": game, "round": 1}
                row |= {"win": win, "draw": draw, "payoff": (1 - draw / 100) * (win / 50 - 1)}
                tables["judgements"].append(row | {"condition": "outcome"})
        return tables

    return make


def matches(study: Study, block: Json, people: int, rng: np.random.Generator) -> Tables:
    """Each pair plays each game once, move by move."""
    names = [f"p{number}" for number in range(people)]
    tables: Tables = {"participants": list(map(_person, names)), "matches": [], "moves": []}
    for pair in zip(names[::2], names[1::2], strict=True):
        for game in block["games"]:
            about = {"match": len(tables["matches"]), "block": block["key"], "game": game}
            about |= {"round": 1, "played_by": "human-human"}
            players = rng.permutation(pair)
            position = Position.start(parse_code(game))
            while not position.outcome:
                cell, _ = IntuitiveGamer().choose(position, rng)
                move = {"move": len(position.moves) + 1, "empty_cells": len(position.legal_moves)}
                mover = players[position.seat - 1]
                tables["moves"].append(about | move | {"participant": mover, "cell": cell})
                position = position.play(cell)
            played = {"cells": " ".join(map(str, position.moves)), "pieces": len(position.moves)}
            tables["matches"].append(
                about | played | {"player1": players[0], "player2": players[1]}
            )
    return tables


def _person(name: str) -> dict[str, Any]:
    return {"participant": name, "status": "completed"}
