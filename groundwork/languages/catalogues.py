"""Which languages there are, and making Django's gettext speak one of them.

A language is a file CODE.po in one of LANGUAGE_FOLDERS. It is read again when it changes.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from babel import UnknownLocaleError
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import trans_real

from groundwork.errors import InputError, quoted
from groundwork.languages.files import LanguageFile, read_language_file
from groundwork.languages.formats import ENGLISH, locale_of

logger = logging.getLogger(__name__)

BY_A_MODEL = "A language model"  # the Last-Translator of a file that no speaker has checked


@dataclass(frozen=True)
class Catalogue:
    """A language's files together. Where two have a message, the later one counts."""

    for_django: trans_real.DjangoTranslation
    files: list[LanguageFile]
    error: str = ""  # why the language cannot be used

    @property
    def translated(self) -> set[str]:
        return {message for file in self.files for message in file.translated}

    @property
    def faults(self) -> list[str]:
        return [fault for file in self.files for fault in file.faults]

    @property
    def is_by_a_model(self) -> bool:
        return any(file.translator.startswith(BY_A_MODEL) for file in self.files[-1:])


def language_code(typed: str) -> str:
    """As in de or pt-br."""
    code = typed.strip().lower().replace("_", "-")
    with suppress(ValueError, UnknownLocaleError):
        if code.isascii() and code.replace("-", "").isalnum() and locale_of(code).english_name:
            return code
    raise InputError(f"{quoted(typed)} is not the code of a language, such as fr or pt-br.")


def name_of(language: str) -> str:
    return str(locale_of(language).english_name)


def languages() -> list[str]:
    """English, and those that have a file."""
    found = set()
    for folder in settings.LANGUAGE_FOLDERS:
        for path in folder.glob("*.po"):
            with suppress(InputError):
                if language_code(path.stem) == path.stem:
                    found.add(path.stem)
    return [ENGLISH, *sorted(found - {ENGLISH})]


def validate_language(language: str) -> None:
    if language not in languages():
        raise ValidationError(
            f"{quoted(language)} is not one of this server's languages: {', '.join(languages())}. "
            "The command `firstplay language CODE` adds one."
        )
    if why_unusable(language):
        raise ValidationError(why_unusable(language))


def why_unusable(language: str) -> str:
    return "" if language == ENGLISH else catalogue_of(language).error


def catalogue_of(language: str) -> Catalogue:
    versions = []
    for folder in settings.LANGUAGE_FOLDERS:
        path = folder / f"{language}.po"
        with suppress(OSError):
            status = path.stat()
            versions.append((path, status.st_mtime_ns, status.st_size))
    return _load(language, tuple(versions))


@lru_cache(maxsize=64)
def _load(language: str, versions: tuple[tuple[Path, int, int], ...]) -> Catalogue:
    """It does not raise: somebody who is halfway through a study must be able to finish."""
    files = []
    error = ""
    if not versions:
        error = f"There is no file {settings.LANGUAGE_FOLDERS[-1] / language}.po."
    for path, *_ in versions:
        try:
            files.append(read_language_file(path, language))
        except InputError as problem:
            error = str(problem)
    if error:
        logger.warning("The language %s cannot be used. %s", language, error)
    for_django = trans_real.DjangoTranslation(language)
    for file in files:
        for_django.merge(file.compiled)
    return Catalogue(for_django, files, error)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Keep it to words for participants: whatever is raised inside is in that language too."""
    if language != ENGLISH:
        # Django's own loader wants compiled files, and reads them only once.
        loaded = trans_real._translations  # type: ignore[attr-defined]
        loaded[language] = catalogue_of(language).for_django
    with translation.override(language):
        yield


def gettext_for(language: str) -> Callable[[str], str]:
    """Whichever language is active."""
    if language == ENGLISH:
        return str
    gettext = catalogue_of(language).for_django.gettext
    return lambda english: english and gettext(english)  # the empty message is the file's header


def translate(english: str, language: str) -> str:
    return gettext_for(language)(english)
