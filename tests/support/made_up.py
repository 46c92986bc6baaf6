"""Export folders that are written by hand, for the analyses to read."""

import json

import numpy as np
import pandas as pd

from modeling import RandomGamer
from modeling.statistics.blocks import TABLES
from modeling.statistics.contrasts import contrasts
from modeling.statistics.data import read_export
from modeling.statistics.predictions import Predictions

GAMES = ["3x3, 3", "3x4, 3", "4x4, 3"]


class Export:
    """Made-up tables, in which `judge` gives each person's chance of a win."""

    def __init__(self, folder, blocks, people, factors=None):
        self.folder = folder
        self.rng = np.random.default_rng(0)
        common = {"participant_kind": "human", "status": "completed", "decision": None}
        self.people = [
            common | {"participant": f"p{number}", "decision_note": None} | particulars
            for number, particulars in enumerate(people)
        ]
        self.tables = {"participants": self.people}
        arms = {
            person["arm"]: {name: person[f"factor_{name}"] for name in factors}
            for person in self.people
            if factors
        }
        self.settings = {"slug": "made-up", "kind": "mixed", "citation": "", "blocks": blocks}
        self.settings |= {"arms": arms, "factors": factors or {}}

    def add(self, table, **row):
        self.tables.setdefault(table, []).append(row)

    def judge(self, block, person, win, games=GAMES, **more):
        for game in games:
            noisy = round(win + self.rng.normal(0, 4))
            row = {"condition": "outcome", "game": game, "round": 1, "played_by": "human-human"}
            row |= {"win": noisy, "draw": 0, "payoff": noisy / 50 - 1}
            row |= dict.fromkeys(("fun", "think_ms", "response_ms"))
            about = {name: person[name] for name in ("participant", "participant_kind")}
            self.add("judgements", block=block, **about | row | more)

    def read(self):
        header = "block,participant,played_by,match,ending,player1,player2\n"
        for name in {name for tables in TABLES.values() for name in tables}:
            (self.folder / f"{name}.csv").write_text(header)
        for name, rows in self.tables.items():
            pd.DataFrame(rows).to_csv(self.folder / f"{name}.csv", index=False)
        (self.folder / "study.json").write_text(json.dumps(self.settings))
        return read_export(self.folder)

    def contrasts(self):
        return contrasts(self.read(), RandomGamer(), Predictions())


def ratings(*keys, **more):
    return [{"key": key, "task": "rating", **more} for key in keys]


def reported(found, measure="Judged payoff"):
    table = found.tables["differences"]
    return list(table.contrast[table.reported & (table.measure == measure)])
