"""What an upload page and a command need to know of one kind of file."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, BinaryIO, ClassVar, NamedTuple

from django import forms

from groundwork.errors import InputError
from groundwork.uploads.tables import Table


class Board(NamedTuple):
    code: str
    cells: list[int]  # the moves, in order
    caption: str


@dataclass
class Preview:
    """How a file was understood."""

    summary: str
    notes: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    boards: list[Board] = field(default_factory=list)


class Importer(ABC):
    title: ClassVar[str]
    columns_help: ClassVar[str]
    options_form: ClassVar[type[forms.Form]]  # the page's fields and the command's flags

    @abstractmethod
    def __init__(self, file: BinaryIO, name: str, options: dict[str, str]) -> None:
        """Read and check the whole file, and write nothing."""

    @abstractmethod
    def preview(self) -> Preview: ...

    @abstractmethod
    def store(self, owner: Any) -> str:
        """Store all of it or none, and return the path of its page. `owner` may be None."""


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def open_question(table: Table, doubt: str, form: type[forms.Form], option: str) -> InputError:
    """The refusal of a file that can be read in two ways. It names the option that settles it."""
    choice: Any = form.base_fields[option]
    values = " or ".join(value for value, _ in choice.choices if value)
    return InputError(
        f"{table.name}: {doubt} To settle it, choose “{choice.label}” on the page, "
        f"or give the command {flag_of(option)} {values}."
    )


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"
