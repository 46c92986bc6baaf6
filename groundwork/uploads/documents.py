"""YAML that people read and edit. Every value comes back as text, for `schemas` to judge."""

from decimal import Decimal
from typing import Any, BinaryIO

import yaml
from yaml.composer import Composer
from yaml.constructor import BaseConstructor
from yaml.cyaml import CParser  # type: ignore[attr-defined]
from yaml.parser import ParserError
from yaml.resolver import BaseResolver
from yaml.scanner import ScannerError

from groundwork.errors import InputError, quoted
from groundwork.uploads.text import read_bytes

MAX_BYTES = 1_000_000
MAX_DEPTH = 10
_NULLS = ("null", "Null", "NULL", "~")
_SYNTAX = (
    " Indent with spaces and not tabs, put a plain space after each name's colon, put quotation "
    "marks around a text that holds a colon, and leave out any line of ```."
)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _as_text(dumper: _Dumper, value: object) -> yaml.Node:
    style = "|" if "\n" in str(value) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(value), style)


_Dumper.add_multi_representer(str, _as_text)
_Dumper.add_representer(str, _as_text)
_Dumper.add_representer(Decimal, _as_text)


class _Loader(Composer, CParser, BaseConstructor, BaseResolver):
    """PyYAML's own parser refuses {prompt: How old are you?}, which libyaml's reads."""

    def __init__(self, data: bytes) -> None:
        CParser.__init__(self, data)
        Composer.__init__(self)
        BaseConstructor.__init__(self)
        BaseResolver.__init__(self)
        self.depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.depth >= MAX_DEPTH or self.check_event(yaml.AliasEvent):
            problem = f"it uses an alias, or is nested over {MAX_DEPTH} deep"
            event: Any = self.peek_event()
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, value in node.value:
            if key.value in seen:
                problem = f"{quoted(key.value)} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            if value.value in _NULLS and not value.style:  # without quotation marks
                mapping[key.value] = None
        return mapping


def write_document(content: dict[str, Any]) -> str:
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def read_document(file: BinaryIO, name: str, *, nulls_are_empty_in: str = "") -> Any:
    """A name with the value null counts as left out, except below the one top-level name."""
    document = _load(file, name)
    if isinstance(document, dict) and nulls_are_empty_in in document:
        document[nulls_are_empty_in] = _emptied(document[nulls_are_empty_in]) or None
    return as_read(document) if document else document


def _emptied(content: Any) -> Any:
    if isinstance(content, dict):
        return {name: _emptied(value) for name, value in content.items()}
    return "" if content is None else content


def _load(file: BinaryIO, name: str) -> Any:
    data = read_bytes(file, name, MAX_BYTES)
    try:
        return yaml.load(data, _Loader)  # type: ignore[arg-type]
    except yaml.reader.ReaderError as error:
        raise InputError(
            f"{name} is not plain text in UTF-8 or UTF-16 ({error.reason}, at position "
            f"{error.position:,}). Save it as UTF-8."
        ) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = _SYNTAX if isinstance(error, ScannerError | ParserError) else ""
        raise InputError(f"{name}, line {line}: {error.problem}.{advice}") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise InputError(f"{name} holds a character that YAML does not allow.") from None


def as_read(content: Any) -> Any:
    """What reading would give for the document that `content` is written as."""
    if isinstance(content, dict):
        return {name: as_read(value) for name, value in content.items() if value is not None}
    if isinstance(content, list):
        return [as_read(value) for value in content]
    return str(content)
