"""One export folder: who of it is analysed, and which of its rows."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from groundwork.errors import InputError
from groundwork.formulas import unguarded
from modeling.statistics.blocks import (
    TABLES,
    Block,
    Experience,
    blocks_of,
    experiences_in,
    in_words,
)
from modeling.statistics.exclusions import (
    OF_ALL_DATA,
    Flag,
    flag_exclusions,
    is_treatment,
    trimmed_by,
)
from modeling.statistics.kinds import kind_to_analyse
from modeling.statistics.plan import plan_in
from modeling.statistics.trimming import with_trimming

# An older export, or another design, may lack these.
_OPTIONAL = ("passages", "survey_answers", "demographics", "scratchpad_events")
FILES = ("participants", *_OPTIONAL, *chain(*TABLES.values()))
_TEXTS = (
    *("block", "participant", "player1", "player2", "sender", "receiver"),
    *("cells", "click_order", "moves", "choices", "question", "statement", "choice"),
)
_IDS = ("match", "board", "stimulus")

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Source:
    """One study, and who of it is analysed."""

    settings: dict[str, Any]
    participant_kind: str
    participants: int  # who consented
    flags: list[Flag]
    blocks: list[Block]
    missed_checks: list[str]  # who missed an attention check, which excludes nobody unless planned
    outliers: str  # the distance by which they were measured


class TableRows(NamedTuple):
    """Rows for one of the tables of `Data`."""

    name: str
    block: Block | None
    rows: pd.DataFrame


def read_source(
    folder: Path, simulated: bool, outliers: str | None
) -> tuple[Source, Iterator[TableRows]]:
    settings, tables = _read_files(folder)
    people = tables["participants"]
    kind = kind_to_analyse(set(people.participant_kind), simulated)
    judgements = tables.get("judgements", pd.DataFrame())
    answers = tables.get("survey_answers", pd.DataFrame())
    distance = outliers or plan_in(settings.get("plan")).outliers
    flags = flag_exclusions(
        _as_rows(people),
        _as_rows(judgements),
        settings,
        answers=_as_rows(answers),
        distance=distance,
    )
    listed = blocks_of(settings)
    passages = tables.get("passages", pd.DataFrame())
    experiences = experiences_in(passages.itertuples(), listed)
    judged = _of_kind(judgements, kind)
    source = Source(
        settings=settings,
        participant_kind=kind,
        participants=len(_of_kind(people, kind)),
        flags=[flag for flag in flags if flag.participant_kind == kind],
        blocks=[_as_met(block, experiences[block.key], judged) for block in listed],
        missed_checks=_missed_checks(_of_kind(answers, kind)),
        outliers=distance,
    )
    return source, _Selection(source, tables, experiences).parts()


def _read_files(folder: Path) -> tuple[dict[str, Any], Tables]:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Unzip the export, and give its folder.")
    try:
        settings = json.loads((folder / "study.json").read_text(encoding="utf-8"))
        names = {"participants"}
        for block in blocks_of(settings):
            names.update(TABLES[block.task])
            if block.shuffle:
                names.add("passages")
        names.update(name for name in _OPTIONAL if (folder / f"{name}.csv").exists())
        tables = {name: _read_table(folder / f"{name}.csv", settings) for name in sorted(names)}
    except OSError as error:
        message = f"{folder} is not a whole export: {error.filename} is unreadable."
        raise InputError(message) from None
    return settings, tables


def _read_table(path: Path, settings: dict[str, Any]) -> pd.DataFrame:
    texts = [*_TEXTS, *_IDS, *filter(is_treatment, pd.read_csv(path, nrows=0))]
    if path.stem == "position_answers":
        texts.append("clicks")  # elsewhere it is a count
    if path.stem == "demographics":
        texts += ["name", "value"]
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(texts, str),
        keep_default_na=False,  # a block may have a key such as "null"
        na_values=[""],
        low_memory=False,
    )
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = _as_typed(table[column])
    for column in table.columns.intersection(_IDS):  # ids are unique only in one installation
        table[column] = f"{settings['slug']}:" + table[column]
    return table


def _as_typed(cells: pd.Series) -> pd.Series:
    """Or a block or a level named "-5" would not be the one that study.json names."""
    texts = [cell for cell in cells.unique() if isinstance(cell, str)]
    changed = {text: unguarded(text) for text in texts if unguarded(text) != text}
    return cells.replace(changed) if changed else cells


def _as_rows(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for values in table.itertuples(index=False):
        cells = (None if pd.isna(value) else value for value in values)
        yield dict(zip(table.columns, cells, strict=True))


def _of_kind(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    return table[table.participant_kind == kind] if "participant_kind" in table else table


def _in_block(table: pd.DataFrame, block: Block) -> pd.DataFrame:
    return table[table.block == block.key] if "block" in table else table.assign(block=block.key)


def _is(table: pd.DataFrame, column: str) -> pd.Series:
    """False throughout if the export is older than this boolean column."""
    return table[column].eq(True) if column in table else pd.Series(False, table.index)


def _missed_checks(answers: pd.DataFrame) -> list[str]:
    if "correct" not in answers:
        return []
    return list(answers.participant[answers.correct.eq(False)].unique())


def _as_met(block: Block, experiences: Mapping[str, Experience], judged: pd.DataFrame) -> Block:
    """With the experience that those who judged in it really had."""
    judges = set(_in_block(judged, block).get("participant", ()))
    met = {experience for person, experience in experiences.items() if person in judges}
    if not met:
        return block
    least_first = sorted(met, key=lambda experience: (len(experience), experience))
    return replace(block, experiences=tuple(least_first))


class _Selection:
    """Picks the rows to analyse, and adds to each what the design gave its person."""

    def __init__(
        self, source: Source, tables: Tables, experiences: dict[str, dict[str, Experience]]
    ) -> None:
        self.source = source
        self.tables = tables
        self.experiences = experiences
        self.kind = source.participant_kind
        self.applied = [flag for flag in source.flags if flag.applied]
        self.excluded = {flag.participant for flag in self.applied if flag.reason in OF_ALL_DATA}
        people = tables["participants"].set_index("participant")
        columns = dict.fromkeys(["arm", *filter(is_treatment, people)])
        self.treatments = people.reindex(columns=list(columns)).astype("str").fillna("")

    def parts(self) -> Iterator[TableRows]:
        consented = _of_kind(self.tables["participants"], self.kind)
        yield TableRows("consented", None, consented.assign(study=self.source.settings["slug"]))
        for name in ("participants", "survey_answers", "demographics"):
            if name in self.tables:
                yield TableRows(name, None, self.analysed(self.tables[name]))
        for block in self.source.blocks:
            for name in TABLES[block.task]:
                rows = _in_block(self.tables[name], block)
                rows = self.analysed(rows[~_is(rows, "practice")])
                if name == "judgements":
                    yield from self.judgements(rows, block)
                elif block.task == "play":
                    yield from self.play(name, rows, block)
                else:
                    yield TableRows(name, block, rows)
            if block.task == "rating" and "scratchpad_events" in self.tables:
                events = _in_block(self.tables["scratchpad_events"], block)
                on_games = events[events.step_name == "think"]  # not on the practice board
                yield TableRows("scratchpad_events", block, self.analysed(on_games))

    def analysed(self, table: pd.DataFrame) -> pd.DataFrame:
        table = _of_kind(table, self.kind).assign(study=self.source.settings["slug"])
        for column in table.columns.intersection(["participant", "receiver"]):
            table = table[~table[column].isin(self.excluded)]
            given = {name: table[column].map(values) for name, values in self.treatments.items()}
            table = table.assign(**given)
        return table

    def judgements(self, rows: pd.DataFrame, block: Block) -> Iterator[TableRows]:
        when_of = {person: in_words(met) for person, met in self.experiences[block.key].items()}
        rows = rows.assign(when=[when_of.get(person, block.when) for person in rows.participant])
        reasons = self.reasons_to_leave_out(rows, block)
        among_peers = pd.Series(True, rows.index)
        against_model = pd.Series(False, rows.index)
        if block.task == "play":
            among_peers = rows.played_by == f"{self.kind}-{self.kind}"
            against_model = rows.played_by == f"{self.kind}-model"
        kept = (among_peers | against_model) & reasons.isin(["", "outlier"])
        trimmed = with_trimming(
            rows[kept & among_peers],
            reasons[kept & among_peers] == "outlier",
            by_authors=trimmed_by(self.source.settings) == "authors",
            distance=self.source.outliers,
        )
        yield TableRows("judgements", block, trimmed)
        marked = rows.assign(outlier=reasons == "outlier", against_model=against_model)
        yield TableRows("all_judgements", block, marked[kept])

    def reasons_to_leave_out(self, judgements: pd.DataFrame, block: Block) -> pd.Series:
        of_people = {flag.participant: flag.reason for flag in self.applied if flag.game is None}
        of_judgements = {
            (flag.participant, flag.game, flag.round): flag.reason
            for flag in self.applied
            if flag.block in (None, block.key)
        }
        reasons = []
        for row in _as_rows(judgements.filter(["participant", "game", "round"])):
            judgement = (row["participant"], row["game"], row.get("round"))
            reasons.append(of_people.get(row["participant"]) or of_judgements.get(judgement, ""))
        return pd.Series(reasons, judgements.index, dtype=str)

    def play(self, name: str, rows: pd.DataFrame, block: Block) -> Iterator[TableRows]:
        if "round" not in rows:
            rows = rows.assign(round=1)
        if name == "matches":
            rows = self.matches(rows)
        if name == "moves":
            rows = rows[rows.participant.notna() & ~_is(rows, "timed_out")]
        yield TableRows(name, block, rows[rows.played_by == f"{self.kind}-{self.kind}"])
        if name != "draw_offers":
            yield TableRows(f"model_{name}", block, rows[rows.played_by == f"{self.kind}-model"])

    def matches(self, matches: pd.DataFrame) -> pd.DataFrame:
        """One that is `excluded` stays, since the moves that are analysed need it."""
        moves = self.tables["moves"]
        with_random_pieces = matches.match.isin(moves.match[_is(moves, "timed_out")])
        timed_out = with_random_pieces | (matches.ending == "timeout")
        excluded = matches.player1.isin(self.excluded) | matches.player2.isin(self.excluded)
        # A model has no arm, and partners may differ in a factor that does not touch their block.
        first = matches.player1.fillna(matches.player2)
        second = matches.player2.fillna(matches.player1)
        shared = {
            name: first.map(values).where(first.map(values) == second.map(values), "")
            for name, values in self.treatments.items()
        }
        return matches.assign(timed_out=timed_out, excluded=excluded | timed_out, **shared)
