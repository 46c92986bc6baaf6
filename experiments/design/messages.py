"""Every English message that a participant can see, and a language's file of them."""

import gettext
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po
from django.conf import settings

from experiments.blocks.registry import installed_tasks
from experiments.design import stock
from games.text import SENTENCES
from groundwork.errors import InputError
from groundwork.languages.catalogues import catalogue_of, name_of
from groundwork.languages.files import read_catalog
from groundwork.languages.formats import locale_of
from groundwork.languages.framework import framework_messages

English = str | tuple[str, ...]  # or the singular and plural of an ngettext

_ADVICE = """\
# Firstplay's words for participants, in %(language)s.
# Write each translation between the quotation marks of its msgstr.
# Keep every {name} and %%(name)s as it is, and ** around bold words.
# In {games, plural, one {# game} other {# games}}, translate only the inner braces.
# There, # is the number, and your language has these forms: %(forms)s.
# Where a message has a numbered msgstr, write %(examples)s."""
_NOTE = "Translators:"  # begins a comment that says where the next message is used
_PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")


@cache
def all_messages() -> dict[English, list[str]]:
    """With where each is used. Those of other packages' tasks are among them."""
    messages: dict[English, list[str]] = {}
    for message, place in (*_copied_into_studies(), *_said_by_the_server()):
        places = messages.setdefault(message, [])
        if place not in places:
            places.append(place)
    return messages


def _copied_into_studies() -> Iterator[tuple[English, str]]:
    groups = {"study": stock.texts_of_studies(), "exit": stock.exit_messages()}
    groups |= {f"{task} block": stock.texts_of_blocks(task) for task in installed_tasks()}
    for owner, versions in groups.items():
        for key, texts in versions.items():
            yield from ((text, f"{owner}: {key}") for text in texts if text)
    for place, items in (("quiz", stock.quiz_items()), ("survey", stock.questions())):
        for item in items:
            for field, lines in item.items():
                yield from ((line, f"a preset's {place}: {field}") for line in lines)


def _said_by_the_server() -> Iterator[tuple[English, str]]:
    yield from ((sentence, "a game's rules") for sentence in SENTENCES)
    for path in _files_that_use_gettext():
        for _, message, comments, _ in extract_from_file("python", path, comment_tags=[_NOTE]):
            yield message, " ".join(comments).removeprefix(_NOTE).strip() or "a refusal or notice"
    yield from ((message, "a refused answer") for message in framework_messages())


def _files_that_use_gettext() -> list[Path]:
    folders = [Path(import_module(app).__path__[0]) for app in ("experiments", *settings.TASK_APPS)]
    paths = dict.fromkeys(path for folder in folders for path in sorted(folder.rglob("*.py")))
    return [path for path in paths if b"gettext(" in path.read_bytes()]


def untranslated(language: str) -> list[str]:
    translated = catalogue_of(language).translated
    singulars = [english if isinstance(english, str) else english[0] for english in all_messages()]
    return [english for english in singulars if english not in translated]


def write_language_file(path: Path, language: str) -> None:
    """With every message. It keeps the file's translations, or starts from the shipped ones."""
    shipped = settings.LANGUAGE_FOLDERS[0] / path.name
    earlier = [read_catalog(file, language) for file in (shipped, path) if file.exists()]
    catalog = earlier[-1] if earlier else _empty_catalog(language)
    catalog.update(_template(), no_fuzzy_matching=True, update_creation_date=False)
    for message in catalog:
        from_shipped = earlier and earlier[0].get(message.id)
        if message.id and from_shipped and not any(message.string or ""):
            message.string = from_shipped.string
        # Editors would check the words inside a plural as if they were placeholders.
        message.flags.discard("python-brace-format")
    unfinished = path.with_suffix(".new")  # a failure must not cost anybody their work
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("wb") as file:
            write_po(file, catalog, width=100)
        unfinished.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _template() -> Catalog:
    template = Catalog()
    for english, places in all_messages().items():
        template.add(english, auto_comments=places)
    return template


def _empty_catalog(language: str) -> Catalog:
    catalog = Catalog(
        locale=locale_of(language),
        project="Firstplay",
        version="1",
        msgid_bugs_address="none",
        last_translator="Your name",
        language_team="none",
        fuzzy=False,
    )
    catalog.header_comment = _advice(catalog, language)
    return catalog


def _advice(catalog: Catalog, language: str) -> str:
    tags = {*locale_of(language).plural_form.tags, "other"}
    index_for = gettext.c2py(catalog.plural_expr)
    examples: dict[int, int] = {}
    for number in (*range(1, 200), 0, 1_000_000):
        examples.setdefault(index_for(number), number)
    return _ADVICE % {
        "language": name_of(language),
        "forms": ", ".join(form for form in _PLURAL_FORMS if form in tags),
        "examples": ", ".join(f"[{index}] as for {examples[index]}" for index in sorted(examples)),
    }
