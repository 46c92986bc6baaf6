"""Reading what is frozen, and finding what today's code has lost of it."""

import csv
import json
from pathlib import Path

import pytest

FROZEN = Path(__file__).parent / "frozen"


def frozen_json(name):
    return json.loads((FROZEN / name).read_text())


def read_file(path):
    """A JSON file as it is, and a CSV file as its header and its rows."""
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".json":
            return json.load(file)
        reader = csv.DictReader(file)
        return {"rows": list(reader), "columns": reader.fieldnames}


def losses(released, today, where=""):
    """Each released value that is missing or different. A mapping may have gained keys."""
    if isinstance(released, dict) and isinstance(today, dict):
        for key, value in released.items():
            if key in today:
                yield from losses(value, today[key], f"{where}/{key}")
            else:
                yield f"{where}/{key} is gone"
    elif isinstance(released, list) and isinstance(today, list):
        if len(released) != len(today):
            yield f"{where} had {len(released)} items, and has {len(today)}"
        for index, (value, now) in enumerate(zip(released, today, strict=False)):
            yield from losses(value, now, f"{where}/{index}")
    elif today != (pytest.approx(released) if isinstance(released, float) else released):
        yield f"{where} was {released!r}, and is {today!r}"


def keyed(items, *names):
    """A list as a mapping, for a list that may gain items."""
    return {" ".join(item[name] for name in names): item for item in items}


def comparable_design(design):
    """A study may gain exits."""
    return design | {"exits": keyed(design["exits"], "reason")}
