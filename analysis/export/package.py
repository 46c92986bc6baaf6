"""The description of an export as a Frictionless data package."""

from collections.abc import Sequence
from typing import Any

from experiments.blocks.tables import Table


def describe_package(
    slug: str, tables: Sequence[Table], files: dict[str, Any], encoding: str
) -> dict[str, Any]:
    keys = {table.name: table.key for table in tables if table.key}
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


def _schema(table: Table, keys: dict[str, str]) -> dict[str, Any]:
    fields = [
        {"name": name, "type": kind, "description": about} for name, kind, about in table.columns
    ]
    referring = dict(table.references)
    if any(column.name == "participant" for column in table.columns):
        referring["participant"] = "participants"
    references = [
        {"fields": [column], "reference": {"resource": other, "fields": [keys[other]]}}
        for column, other in referring.items()
        if other != table.name and other in keys
    ]
    own_key = {"primaryKey": [table.key]} if table.key else {}
    return {"fields": fields, **own_key, **({"foreignKeys": references} if references else {})}
