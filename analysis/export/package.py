"""The description of an export as a Frictionless data package."""

from collections.abc import Sequence
from typing import Any

from experiments.blocks.tables import Table


def describe_package(
    slug: str, tables: Sequence[Table], files: dict[str, Any], encoding: str
) -> dict[str, Any]:
    keys = {table.name: table.key for table in tables if table.key}
    resources = []
    for table in tables:
        path = f"{table.name}.csv"
        resources.append(
            {
                "name": table.name,
                "path": path,
                "description": table.about,
                "profile": "tabular-data-resource",
                "format": "csv",
                "encoding": encoding,
                "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
                "bytes": files[path]["bytes"],
                "hash": f"sha256:{files[path]['sha256']}",
                "schema": _schema(table, keys),
            }
        )
    return {"name": slug.lower(), "resources": resources}


def _schema(table: Table, keys: dict[str, str]) -> dict[str, Any]:
    """`keys` has the key column of each table in the package that has one."""
    fields = [
        {"name": column.name, "type": column.type, "description": column.about}
        for column in table.columns
    ]
    schema: dict[str, Any] = {"fields": fields}
    if table.key:
        schema["primaryKey"] = [table.key]
    references = dict(table.references)
    if any(column.name == "participant" for column in table.columns):
        references["participant"] = "participants"
    foreign_keys = [
        {"fields": [column], "reference": {"resource": other, "fields": [keys[other]]}}
        for column, other in references.items()
        if other != table.name and other in keys
    ]
    if foreign_keys:
        schema["foreignKeys"] = foreign_keys
    return schema
