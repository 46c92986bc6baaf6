"""The description of an export as a Frictionless data package."""

from collections.abc import Sequence
from typing import Any

from experiments.blocks.tables import Table

# The tables that have a key, and the columns of other tables that refer to it.
_KEYS = {
    "participants": ("participant", "player1", "player2", "sender", "receiver"),
    "matches": ("match",),
    "stimuli": ("board",),
}


def describe_package(
    slug: str, tables: Sequence[Table], files: dict[str, Any], encoding: str
) -> dict[str, Any]:
    keys = {table.name: _KEYS[table.name] for table in tables if table.name in _KEYS}
    return {
        "name": slug.lower(),
        "resources": [
            {
                "name": table.name,
                "path": f"{table.name}.csv",
                "description": table.about,
                "profile": "tabular-data-resource",
                "format": "csv",
                "encoding": encoding,
                "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
                "bytes": files[f"{table.name}.csv"]["bytes"],
                "hash": f"sha256:{files[f'{table.name}.csv']['sha256']}",
                "schema": _schema(table, keys),
            }
            for table in tables
        ],
    }


def _schema(table: Table, keys: dict[str, tuple[str, ...]]) -> dict[str, Any]:
    fields = [
        {"name": name, "type": kind, "description": about} for name, kind, about in table.columns
    ]
    references = [
        {"fields": [column.name], "reference": {"resource": other, "fields": [columns[0]]}}
        for other, columns in keys.items()
        for column in table.columns
        if other != table.name and column.name in columns
    ]
    own_key = {"primaryKey": [keys[table.name][0]]} if table.name in keys else {}
    return {"fields": fields, **own_key, **({"foreignKeys": references} if references else {})}
