"""Putting a study's stock words into its language, and what to check of that before launch."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from experiments.design import stock
from experiments.design.messages import untranslated
from experiments.models import Block, Study
from groundwork.errors import quoted
from groundwork.languages.catalogues import catalogue_of, gettext_for, name_of, why_unusable
from groundwork.languages.formats import ENGLISH, without_plurals

_MOST_NAMED = 12


@dataclass(frozen=True)
class _Wording:
    """An exit's message or an item, with the English versions that it may have started as."""

    name: str
    row: Any
    versions: list[stock.Lines]

    def stock_version(self, language: str) -> stock.Lines | None:
        """The one that it is in that language, if any."""
        return next((version for version in self.versions if self._is(version, language)), None)

    def _is(self, version: stock.Lines, language: str) -> bool:
        """An older release's texts had no plurals, and a form may have changed the line ends."""
        return all(
            without_plurals(self.get(field)).splitlines() == without_plurals(words).splitlines()
            for field, words in _translated(version, language).items()
        )

    def get(self, field: str) -> str:
        return str(getattr(self.row, field))

    def set(self, field: str, words: str) -> None:
        setattr(self.row, field, words)


class _Text(_Wording):
    """Its one field is a key of the texts of a study or a block."""

    def get(self, field: str) -> str:
        return str(self.row.texts[field])

    def set(self, field: str, words: str) -> None:
        self.row.texts[field] = words


def _translated(version: stock.Lines, language: str) -> dict[str, str]:
    gettext = gettext_for(language)
    return {field: "\n".join(map(gettext, lines)) for field, lines in version.items()}


def _wordings_of(study: Study) -> Iterator[_Wording]:
    yield from _texts_of(study, stock.texts_of_studies(), "")
    messages = stock.exit_messages()
    for way_out in study.exits.all():
        versions = [{"message": [message]} for message in messages.get(way_out.reason, [])]
        yield _Wording(f"the exit “{way_out}”", way_out, versions)
    for block in study.blocks.all():
        where = f" of block “{block}”"
        yield from _texts_of(block, stock.texts_of_blocks(block.task), where)
        for number, item in enumerate(block.quiz_items.all(), 1):
            yield _Wording(f"item {number}{where}", item, list(stock.quiz_items()))
        for number, question in enumerate(block.questions.all(), 1):
            yield _Wording(f"item {number}{where}", question, list(stock.questions()))


def _texts_of(owner: Study | Block, versions: stock.Versions, where: str) -> Iterator[_Wording]:
    for key in owner.texts:
        if key in versions:
            of_the_key = [{key: [text]} for text in versions[key]]
            yield _Text(f"{key}{where}", owner, of_the_key)


def translate_study(study: Study, *, source: str) -> list[str]:
    """From `source` into the language that it now has. Return what was reworded, and so is kept."""
    kept = []
    changed = []
    for wording in _wordings_of(study):
        version = wording.stock_version(source) or wording.stock_version(ENGLISH)
        if version:
            for field, words in _translated(version, study.language).items():
                wording.set(field, words)
            changed.append(wording.row)
        else:
            kept.append(wording.name)
    for row in dict.fromkeys(changed):
        row.save()
    kept += _texts_of_levels(study)
    return kept + [f"the rules of {rule_text}" for rule_text in study.rule_texts.all()]


def _texts_of_levels(study: Study) -> Iterator[str]:
    for block in study.blocks.all():
        for factor, by_level in block.overrides.items():
            for level, changes in by_level.items():
                for key in changes.get("texts", {}):
                    yield f"{key} of block “{block}” with {factor} “{level}”"


def some_of(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")


def warnings_about_language(study: Study) -> Iterator[str]:
    if study.language == ENGLISH or why_unusable(study.language):  # which stops the launch
        return
    yield from _shortcomings_of(study.language)
    left = [wording.name for wording in _wordings_of(study) if _is_left_english(wording, study)]
    if left:
        yield (
            f"These have a translation, but are still in English: {some_of(left)}. To translate "
            f"them, save English under Settings, and then {name_of(study.language)} again."
        )


def _is_left_english(wording: _Wording, study: Study) -> bool:
    return bool(wording.stock_version(ENGLISH)) and not wording.stock_version(study.language)


def _shortcomings_of(language: str) -> Iterator[str]:
    catalogue = catalogue_of(language)
    name = name_of(language)
    if catalogue.is_by_a_model:
        yield (
            f"The {name} words are model-translated. Have a speaker check them, the rules above "
            f"all: `firstplay language {language}` writes a copy to correct."
        )
    yield from catalogue.faults
    lacking = untranslated(language)
    if lacking:
        yield (
            f"Messages with no usable {name} translation, which people would see in English: "
            f"{len(lacking)}. The first is {quoted(lacking[0])}. "
            f"`firstplay language {language}` lists them in the language's file."
        )
