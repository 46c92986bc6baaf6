"""The form of a report's section."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class Drawing(NamedTuple):
    draw: Callable[..., None]
    caption: str


@dataclass(frozen=True)
class Section:
    title: str
    method: str
    drawings: dict[str, Drawing]  # by table
    listed: dict[str, str] = field(default_factory=dict)  # tables to print, with their captions
    tabulated: bool = True  # False if the listed tables show the results better
