import codecs
from pathlib import Path
from typing import BinaryIO

from games import InputError

MAX_FILE_BYTES = 50_000_000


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
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{name} is not a text file, or is cut off. Save it as UTF-8.")
    return text
