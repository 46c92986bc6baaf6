"""A pseudo-language that runs right to left, added as a researcher would add a language."""

import io
import re
import string
from contextlib import contextmanager
from functools import cache

from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.core.management import call_command

# Django has no words of its own in Yiddish, which could hide one that we lack.
PSEUDO = "yi"
_LETTERS = str.maketrans(string.ascii_letters, "אבגדהוזחטיכלמנסעפצקרשתךםןף" * 2)
_SYNTAX = re.compile(r"(%\(\w+\)\w|\{\w+(?::\w)?\}|\{\w+, plural,|\b(?:one|other) \{)")


def pseudo(english):
    parts = _SYNTAX.split(english)
    parts[::2] = [part.translate(_LETTERS) for part in parts[::2]]
    return "".join(parts)


def latin_in(text):
    """Words in Latin letters, and placeholders that were not filled in."""
    return re.findall(r"[A-Za-z]+|[{}]", re.sub(r"<[^>]+>|&\w+;", "", text))


def language_file(code):
    return settings.HOME / "languages" / f"{code}.po"


def run_language_command(code):
    said = io.StringIO()
    call_command("language", code, stdout=io.StringIO(), stderr=said)
    return said.getvalue()


def fill_in(code, translate):
    with language_file(code).open("rb") as file:
        catalog = read_po(file)
    for message in catalog:
        if message.pluralizable:
            message.string = tuple(map(translate, message.id))
        elif message.id:
            message.string = translate(message.id)
    with language_file(code).open("wb") as file:
        write_po(file, catalog)


@cache
def _pseudo_file():
    run_language_command(PSEUDO)
    fill_in(PSEUDO, pseudo)
    return language_file(PSEUDO).read_bytes()


@contextmanager
def pseudo_language():
    content = _pseudo_file()
    language_file(PSEUDO).write_bytes(content)
    try:
        yield PSEUDO
    finally:
        language_file(PSEUDO).unlink(missing_ok=True)
