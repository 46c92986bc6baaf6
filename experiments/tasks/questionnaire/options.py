"""The options or the statements of a question. They are stored as lines of `key | words`."""

import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from groundwork.errors import quoted

MAX_LENGTH = 300  # of a key, or of the words
KEY = r"[^\s|]+"  # an export lists keys with spaces between them


@dataclass(frozen=True)
class Option:
    number: int  # its place in the design, from 1
    key: str
    words: str


def lines_in(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def options_in(text: str) -> list[Option]:
    return [_option(number, line) for number, line in enumerate(lines_in(text), 1)]


def _option(number: int, line: str) -> Option:
    """A line without a key has its own words for one."""
    keyed = re.fullmatch(rf"({KEY}) ?\| ?(.*)", line)
    if keyed:
        return Option(number, keyed[1], keyed[2])
    return Option(number, re.sub(r"[\s|]+", "_", line), line)


def check_options(options: list[Option], *, least: int, most: int) -> None:
    if not least <= len(options) <= most:
        raise ValidationError(f"Give from {least} to {most}, not {len(options)}.")
    for option in options:
        earlier = options[: option.number - 1]
        if not option.words:
            raise ValidationError(f"The key {quoted(option.key)} has no words.")
        if max(len(option.key), len(option.words)) > MAX_LENGTH:
            raise ValidationError(f"Number {option.number} is over {MAX_LENGTH} characters long.")
        if option.words in [other.words for other in earlier]:
            raise ValidationError(f"{quoted(option.words)} is given twice.")
        if option.key in [other.key for other in earlier]:
            raise ValidationError(f"The key {quoted(option.key)} is given twice.")


def find_option(name: str, options: list[Option]) -> Option:
    """By its key, or else by its words."""
    by_name = {option.words: option for option in options}
    by_name |= {option.key: option for option in options}
    if name not in by_name:
        keys = ", ".join(option.key for option in options)
        raise ValidationError(f"{quoted(name)} is not one of: {keys}"[:300] + ".")
    return by_name[name]


def keys_of(options: list[Option]) -> str:
    return " ".join(option.key for option in options)
