from pathlib import Path
from typing import BinaryIO

import chardet

from groundwork.errors import InputError

MAX_FILE_BYTES = 50_000_000
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(read_bytes(file, str(path)), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_bytes(file: BinaryIO, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
    data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name} is over the limit of {limit // 1_000_000} MB.")
    return data


def decode(data: bytes, name: str) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_FILE_BYTES)
    try:
        text = data.decode(found["encoding"])  # type: ignore[arg-type]
    except (TypeError, UnicodeDecodeError):  # chardet gives None for what is not text
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252, or is cut off. Save it as UTF-8."
        ) from None
    if "\0" in text:
        raise InputError(f"{name} is damaged: it holds a null character. Save it again.")
    return text
