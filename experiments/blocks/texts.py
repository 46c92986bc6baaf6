"""The texts of a study or of a block, ready for the browser."""

import html
from collections.abc import Iterable, Mapping
from functools import lru_cache

import nh3
from markdown_it import MarkdownIt

from experiments.blocks import wording
from experiments.blocks.registry import task_class, task_of
from experiments.models import Block, Study
from games import Rules
from games.modifiers import MODIFIERS, modifiers_in
from games.text import rule_sentences
from groundwork.languages.catalogues import gettext_for
from groundwork.languages.formats import fill, isolated

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def language_of(owner: Study | Block) -> str:
    return owner.study.language if isinstance(owner, Block) else owner.language


def translated(english: Mapping[str, str], language: str) -> dict[str, str]:
    gettext = gettext_for(language)
    return {key: gettext(text) for key, text in english.items()}


def default_pages(owner: Study | Block) -> Mapping[str, str]:
    english = task_class(owner.task).pages if isinstance(owner, Block) else wording.PAGES
    return translated(english, language_of(owner))


def default_labels(owner: Study | Block) -> Mapping[str, str]:
    english = task_class(owner.task).labels if isinstance(owner, Block) else wording.LABELS
    return translated(english, language_of(owner))


def all_texts(owner: Study | Block) -> dict[str, str]:
    """Its own words. A text that it has none for has the default."""
    return {**default_pages(owner), **default_labels(owner), **owner.texts}


def placeholders_of(owner: Study | Block) -> dict[str, object]:
    """What each `{name}` stands for. A text's own block comes first, then the others in order."""
    if isinstance(owner, Block):
        of_the_block = owner.recall("placeholders", lambda: task_of(owner).placeholders())
        return placeholders_of(owner.study) | of_the_block
    return dict(owner.recall("placeholders", lambda: _placeholders_of_the_study(owner)))


def _placeholders_of_the_study(study: Study) -> dict[str, object]:
    contact = isolated(study.contact, study.language)
    values: dict[str, object] = {"contact": contact, "minutes": study.expected_minutes}
    for block in sorted(study.all_blocks, key=lambda block: block.skip):
        values = task_of(block).placeholders() | values
    return values


def filled(text: str, owner: Study | Block) -> str:
    return fill(text, placeholders_of(owner), language_of(owner))


def texts_of(owner: Study | Block, keys: Iterable[str]) -> dict[str, str]:
    """With their placeholders filled in. A block has its study's texts too."""
    texts = {key: _text_of(owner, key) for key in keys}
    if not any("{" in text for text in texts.values()):
        return texts  # finding the values would cost queries
    values = placeholders_of(owner)
    return {key: fill(text, values, language_of(owner)) for key, text in texts.items()}


def _text_of(owner: Study | Block, key: str) -> str:
    if key in owner.texts:
        return str(owner.texts[key])
    known = all_texts(owner)
    if isinstance(owner, Block) and key not in known:
        return _text_of(owner.study, key)
    return known[key]


def page_html(owner: Study | Block, key: str) -> str:
    return to_html(texts_of(owner, [key])[key])


def exceptions_in(block: Block, games: Iterable[Rules] | None = None) -> str:
    """Markdown on the rules of its games that the usual instructions do not allow for."""
    if games is None:
        games = (game.rules for game in block.all_games)
    used = {name for rules in games for name in modifiers_in(rules)}
    keys = [f"exception.{modifier.name}" for modifier in MODIFIERS if modifier.name in used]
    return "\n\n".join(texts_of(block, [key for key in keys if key in wording.PAGES]).values())


def instructions_page(block: Block, key: str) -> str:
    """As `page_html`, followed by any exceptions."""
    exceptions = block.recall("exceptions", lambda: exceptions_in(block))
    return page_html(block, key) + to_html(exceptions)


def labels_of(owner: Study | Block) -> dict[str, str]:
    return dict(owner.recall("labels", lambda: texts_of(owner, default_labels(owner))))


def rule_sentences_in(study: Study, rules: Rules) -> list[str]:
    """In the study's language, whoever's request or sweep this is."""
    return rule_sentences(rules, gettext_for(study.language), study.language)


def rule_text_in(study: Study, rules: Rules) -> str:
    return " ".join(rule_sentences_in(study, rules))


@lru_cache(maxsize=512)  # everybody in a study is shown the same few texts
def to_html(markdown: str) -> str:
    return nh3.clean(_MARKDOWN.render(markdown))


@lru_cache(maxsize=512)
def to_inline_html(markdown: str) -> str:
    return nh3.clean(_MARKDOWN.renderInline(markdown))


def to_plain_text(markdown: str) -> str:
    return html.unescape(nh3.clean(_MARKDOWN.renderInline(markdown), tags=set()))
