"""Reading one .po file, and finding the translations in it that cannot be used."""

import gettext
import io
import re
from dataclasses import dataclass
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po

from groundwork.errors import InputError, quoted
from groundwork.languages.formats import locale_of, placeholders_in, without_plurals
from groundwork.languages.framework import framework_messages
from groundwork.uploads.text import read_text

# Babel reads past a lost or stray quotation mark, and drops letters.
_LINE = re.compile(r'(#.*|(msg\w+(\[\d+\])?\s+)?"([^"\\]|\\.)*")?')
_NAMED = re.compile(r"%\(\w+\)[sd]|\{\w+(?::\w+)?\}")


@dataclass(frozen=True)
class LanguageFile:
    compiled: gettext.GNUTranslations  # in memory, so that no file can be stale
    translated: set[str]  # the English messages that it has usable words for
    faults: list[str]
    translator: str


def read_catalog(path: Path, language: str) -> Catalog:
    lines = [line.strip() for line in re.split(r"\r\n|\r|\n", read_text(path))]
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):
            raise InputError(
                f"{path}, line {number}: {quoted(line)} is no line of a .po file. Words stand "
                'between two straight quotation marks, and one inside them is written \\".'
            )
    try:
        catalog = read_po(lines, locale=locale_of(language), abort_invalid=True)
    except PoFileError as error:
        raise InputError(f"{path}, line {error.lineno + 1}: {error.args[0]}") from None
    except (ValueError, LookupError) as error:
        raise InputError(f"{path} is not a .po file, or its header is damaged: {error}") from None
    if not len(catalog):
        raise InputError(f"{path} has no messages. Delete it to start afresh.")
    catalog.locale = locale_of(language)
    catalog.charset = "utf-8"
    return catalog


def read_language_file(path: Path, language: str) -> LanguageFile:
    """A message that is unfinished or faulty is left out, and so stays English."""
    catalog = read_catalog(path, language)
    translated = set()
    faults = []
    for message in list(catalog):
        if not message.id:  # the header
            continue
        is_finished = all(form.strip() for form in _forms(message.string)) and not message.fuzzy
        fault = _fault_in(message) if is_finished else ""
        if fault:
            faults.append(f"{path}, line {message.lineno}: {fault}")
        if is_finished and not fault:
            translated.add(_forms(message.id)[0])
        else:
            catalog.delete(message.id, message.context)
    return LanguageFile(_compile(catalog, path), translated, faults, catalog.last_translator)


def _compile(catalog: Catalog, path: Path) -> gettext.GNUTranslations:
    buffer = io.BytesIO()
    write_mo(buffer, catalog)
    buffer.seek(0)
    try:
        return gettext.GNUTranslations(buffer)
    except ValueError as error:
        raise InputError(f"{path}: Plural-Forms in its header cannot be read: {error}") from None


def _forms(words: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [words] if isinstance(words, str) else list(words or [""])


def _fault_in(message: Message) -> str:
    english = _forms(message.id)[-1]
    wanted = _placeholders(english)
    for form in _forms(message.string):
        unknown = _placeholders(form) - wanted
        lacking = wanted - _placeholders(form)
        if unknown:
            return f"The English has no {', '.join(sorted(unknown))}. Leave such names as they are."
        if lacking and not message.pluralizable:  # a form for one may say "a", with no number
            return f"The translation lacks {', '.join(sorted(lacking))}."
        is_filled_by_python = "%(" in english or english in framework_messages()
        rest = _NAMED.sub("", form if is_filled_by_python else without_plurals(form))
        if "{" in rest or "}" in rest:
            return "It has a stray brace, or a plural that is incomplete or not possible here."
        if "%(" in english and "%" in rest.replace("%%", ""):
            return "Write a per cent sign as %% here."
    return ""


def _placeholders(text: str) -> set[str]:
    return {*_NAMED.findall(text), *(f"{{{name}}}" for name in placeholders_in(text))}
