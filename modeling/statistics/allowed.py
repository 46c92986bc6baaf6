"""The contrasts that a design allows, worked out before there are any data."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from modeling.statistics import compared
from modeling.statistics.compared import ComparedMeasure
from modeling.statistics.comparisons import BLOCK, Design, Group, Question, Term, signs_of

Json = Mapping[str, Any]
_ArmsByBlock = dict[str, list[Json]]  # each arm is its levels, by factor
_KINDS_WITH_NUMBERS = ("slider", "number", "likert")


def allowed_contrasts(settings: Json) -> Iterator[Question]:
    """From study.json, with answers before times. A large design has very many."""
    design = Design(settings)
    given = _where_given(settings, design)
    for measure in sorted(given, key=lambda measure: measure.is_time):
        yield from _questions(measure, given[measure], design, among=design.blocks)


def not_allowed(settings: Json, keys: Iterable[str]) -> Iterator[str]:
    """Those of these contrasts. Each is sought only in the measure and blocks that it names."""
    design = Design(settings)
    given = _where_given(settings, design)
    for key in keys:
        words = key.replace(",", " ").split()
        candidates = (
            question.key
            for measure, arms in given.items()
            if key.startswith(measure.key)
            for question in _questions(measure, arms, design, among=words)
        )
        if key not in candidates:
            yield key


def _where_given(settings: Json, design: Design) -> dict[ComparedMeasure, _ArmsByBlock]:
    given: dict[ComparedMeasure, _ArmsByBlock] = defaultdict(lambda: defaultdict(list))
    for arm in _arms(settings):
        versions = {key: _as_in(arm, block, settings) for key, block in design.blocks.items()}
        for key, block in versions.items():
            if not block["skip"]:
                for measure in _measures_of(block, versions):
                    given[measure][key].append(arm)
    if not _has_timed_positions(settings, design):
        given.pop(compared.LATE, None)
    return given


def _has_timed_positions(settings: Json, design: Design) -> bool:
    """An arm with no limit is compared too, as one whose time never runs out."""
    blocks = [block for block in design.blocks.values() if block["task"] == "positions"]
    versions = (_as_in(arm, block, settings) for arm in _arms(settings) for block in blocks)
    return any(version["think_limit_seconds"] for version in versions)


def _arms(settings: Json) -> list[Json]:
    return list(settings["arms"].values()) or [{}]


def _as_in(arm: Json, block: Json, settings: Json) -> Json:
    """The block as this arm has it, with the arm's level in place of each "both"."""
    version = dict(block)
    for factor, levels in settings["factors"].items():
        version |= levels[arm[factor]].get(block["key"], {})
    if version.get("ask") == "both":
        version["ask"] = arm.get("condition")
    if version.get("opponents") == "both":
        version["opponents"] = arm.get("opponents")
    if "condition" not in settings["factors"] and "condition" in arm:
        version["condition"] = arm["condition"]
    return version


def _measures_of(block: Json, blocks: Mapping[str, Json]) -> Iterator[ComparedMeasure]:
    """Those that `observe` will find in its data."""
    task = block["task"]
    if task in ("rating", "play", "watch"):
        yield from _of_judgements(block, blocks)
    if task == "play":
        yield from (compared.MOVE_FIT, compared.MOVE_TIME)
        if block["opponents"] != "people":
            yield compared.WINS
    elif task == "watch":
        yield compared.CLICK_FIT
    elif task == "positions":
        yield from (compared.RIGHT, compared.POSITION_TIME)
        yield compared.AHEAD if block["response"] == "ahead" else compared.ANSWER_FIT
        yield compared.LATE
    elif task == "questionnaire":
        yield from _of_answers(block)


def _of_judgements(block: Json, blocks: Mapping[str, Json]) -> Iterator[ComparedMeasure]:
    if block["ask"] == "nothing":
        return
    if block["ask"] == "fun":
        yield compared.FUN
    else:
        yield from (compared.PAYOFF, compared.DRAW, compared.DISTANCE)
        if _games_each(block, blocks) >= compared.FEWEST_TO_CORRELATE:
            yield compared.CORRELATION
    if block["task"] != "watch":
        yield compared.THINK_TIME
    yield compared.SLIDER_TIME


def _games_each(block: Json, blocks: Mapping[str, Json]) -> int:
    if "games_from" in block:
        return _games_each(blocks[block["games_from"]], blocks)
    lists = [block.get("games", ()), *block.get("sets", {}).values()]
    count = max(map(len, lists))
    dealt = block.get("games_per_person")
    if isinstance(dealt, int):  # it is empty if a person gets them all
        count = min(count, dealt)
    return count + len(block["anchors"])


def _of_answers(block: Json) -> Iterator[ComparedMeasure]:
    """Attention checks are not compared."""
    for item in block["items"]:
        is_for_others = "condition" in block and item["condition"] not in ("", block["condition"])
        if is_for_others or item["kind"] not in _KINDS_WITH_NUMBERS:
            continue
        checked = {line.partition("|")[0].strip() for line in item["answer"]}
        statements = item.get("statements", {})
        for statement in statements:
            if statement not in checked:
                yield compared.answer_to(f"{item['key']}.{statement}")
        if not statements and not checked:
            yield compared.answer_to(item["key"])


def _questions(
    measure: ComparedMeasure, arms: _ArmsByBlock, design: Design, among: Container[str]
) -> Iterator[Question]:
    """Those that `compare` will make, if every arm has people. It looks `among` these blocks."""
    keys = [key for key in design.blocks if key in arms and key in among]
    for key in keys:
        factors = design.acting_on(key)
        groups = _groups(arms[key], factors)
        for terms in _with_all_sides(design.between_arms(key), factors, groups):
            yield Question(measure, (key,), terms)
    for change in design.changes(keys, measure):
        for terms in _between_blocks(change, arms, design):
            yield Question(measure, (change.base, change.other), terms)
    for shuffle, shuffled in design.shuffles.items():
        present = tuple(key for key in shuffled if key in arms)
        if present and present[0] in among:
            for terms in design.between_places(shuffle):
                yield Question(measure, present, terms)


def _between_blocks(change: Term, arms: _ArmsByBlock, design: Design) -> Iterator[tuple[Term, ...]]:
    with_both = [arm for arm in arms[change.base] if arm in arms[change.other]]
    if not with_both:
        yield (change,)
        return
    factors = design.acting_on(change.base, change.other)
    of_arms = _groups(with_both, factors)
    groups = {(key, *levels) for key in (change.base, change.other) for levels in of_arms}
    yield from _with_all_sides(design.between_blocks(change), [BLOCK, *factors], groups)


def _groups(arms: Iterable[Json], columns: Sequence[str]) -> set[Group]:
    return {tuple(arm[column.removeprefix("factor_")] for column in columns) for arm in arms}


def _with_all_sides(
    candidates: Iterable[tuple[Term, ...]], columns: Sequence[str], groups: set[Group]
) -> Iterator[tuple[Term, ...]]:
    return (terms for terms in candidates if any(signs_of(terms, columns, groups)))
