"""A study's texts, ready for the browser."""

import html
import re
from collections.abc import Iterable, Mapping

import nh3
from markdown_it import MarkdownIt

from experiments.blocks import wording
from experiments.blocks.task import kind_of
from experiments.models import Participant, Study

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def default_pages(study: Study) -> dict[str, str]:
    return {**wording.PAGES, **kind_of(study).pages}


def default_labels(study: Study) -> dict[str, str]:
    return {**wording.LABELS, **kind_of(study).labels}


def all_texts(study: Study) -> dict[str, str]:
    """The study's own words; a text that it has none for has the default."""
    return {**default_pages(study), **default_labels(study), **study.texts}


def fill(text: str, values: Mapping[str, object]) -> str:
    """Replace each known `{name}`. Other braces stay, whatever a researcher has typed."""
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), text)


def texts_of(study: Study, keys: Iterable[str]) -> dict[str, str]:
    """With their placeholders filled in, which costs a query however many keys there are."""
    texts, values = all_texts(study), study.specific.placeholders()
    return {key: fill(texts[key], values) for key in keys}


def page_html(study: Study, key: str) -> str:
    return to_html(texts_of(study, [key])[key])


def instructions_html(participant: Participant) -> str:
    """A kind whose conditions begin after the quiz has one page for all."""
    key, study = f"instructions.{participant.condition}", participant.study
    return page_html(study, key if key in default_pages(study) else "instructions")


def labels_of(study: Study) -> dict[str, str]:
    return texts_of(study, default_labels(study))


def to_html(markdown: str) -> str:
    return nh3.clean(_MARKDOWN.render(markdown))


def to_inline_html(markdown: str) -> str:
    return nh3.clean(_MARKDOWN.renderInline(markdown))


def to_plain_text(markdown: str) -> str:
    return html.unescape(nh3.clean(_MARKDOWN.renderInline(markdown), tags=set()))
