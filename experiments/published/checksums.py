"""A CRC of each part of a published file, as it reads. An altered part can then be named."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from experiments.published.source import COMMIT
from groundwork.errors import InputError

Record = TypeVar("Record")


def checksum(records: list[Any]) -> str:
    text = json.dumps([list(vars(record).values()) for record in records])
    return f"{zlib.crc32(text.encode()):08x}"


def verified(path: Path, parts: Iterable[tuple[str, str, list[Record]]], what: str) -> list[Record]:
    """All records of a file, from each part's place, name and records."""
    expected = json.loads(Path(__file__).with_name(f"checksums_of_{what}.json").read_text())
    records = []
    for place, name, part in parts:
        if name not in expected:
            raise InputError(f"{path}, {place}: {name} is there twice, or was not published.")
        if checksum(part) != expected.pop(name):
            raise InputError(
                f"{path}, {place}: the {what} of {name} are not the published ones. "
                f"Restore the file from commit {COMMIT}."
            )
        records += part
    if expected:
        raise InputError(
            f"{path}: entries are missing, {len(expected)} in all, such as "
            f"{next(iter(expected))}. Is the file cut off?"
        )
    return records
