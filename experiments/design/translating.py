"""Putting a study's stock words into its language, and what to check of that before launch."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Model

from experiments.design import stock
from experiments.design.messages import untranslated
from experiments.models import Block, Study
from groundwork.errors import quoted
from groundwork.languages.catalogues import catalogue_of, name_of, translate
from groundwork.languages.formats import ENGLISH, without_plurals

_MOST_NAMED = 12


@dataclass(frozen=True)
class _Wording:
    """A text, an exit's message or an item, with the English versions that it may have had."""

    name: str
    row: Model
    versions: list[dict[str, list[str]]]  # each has the lines of the row's fields
    is_a_text: bool = False  # then its one "field" is a key of the row's texts

    def stock_version(self, language: str) -> dict[str, list[str]] | None:
        """The one that it is in that language. An older release's had no plurals."""
        for version in self.versions:
            words = _in(language, version).items()
            if all(without_plurals(self._get(at)) == without_plurals(text) for at, text in words):
                return version
        return None

    def _get(self, field: str) -> str:
        return str(self._values[field]).replace("\r\n", "\n")

    def put(self, version: dict[str, list[str]], language: str) -> None:
        self._values.update(_in(language, version))

    @property
    def _values(self) -> dict[str, str]:
        values: dict[str, str] = vars(self.row)["texts"] if self.is_a_text else vars(self.row)
        return values


def _in(language: str, version: dict[str, list[str]]) -> dict[str, str]:
    return {
        field: "\n".join(translate(line, language) for line in lines)
        for field, lines in version.items()
    }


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
            yield _Wording(f"{key}{where}", owner, of_the_key, is_a_text=True)


def translate_study(study: Study, *, source: str) -> list[str]:
    """From `source` into the language that it now has. Return what was reworded, and so is kept."""
    kept = []
    changed = []
    for wording in _wordings_of(study):
        version = wording.stock_version(source) or wording.stock_version(ENGLISH)
        if version:
            wording.put(version, study.language)
            changed.append(wording.row)
        else:
            kept.append(wording.name)
    for row in dict.fromkeys(changed):
        row.save()
    return kept + [f"the rules of {rule_text}" for rule_text in study.rule_texts.all()]


def some_of(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")


def warnings_about_language(study: Study) -> Iterator[str]:
    if study.language == ENGLISH or catalogue_of(study.language).error:  # which is a problem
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
