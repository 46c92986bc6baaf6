"""Export folders as the tables that the analyses take."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from games import display
from groundwork.errors import InputError
from modeling.statistics.blocks import TABLES, Block, blocks_of, group_blocks
from modeling.statistics.exclusions import OF_ALL_DATA, Flag, flag_exclusions

__all__ = ["TABLES", "Data", "Source", "read_export"]

_TEXTS = ("participant", "player1", "player2", "sender", "receiver", "cells", "click_order")
_IDS = ("match", "board", "stimulus")


@dataclass(frozen=True)
class Source:
    """One study, and who of it is analysed."""

    settings: dict[str, Any]
    participant_kind: str
    participants: int
    flags: list[Flag]

    @property
    def blocks(self) -> list[Block]:
        return blocks_of(self.settings)


@dataclass(frozen=True)
class Data:
    """Only what is to be analysed. A table that no study has is empty, with no columns.

    `judgements` has a table for the first block of each task, as "rating", "play" and "watch",
    and then one for each later block, such as "rating_after" for the block with the key "after".
    `blocks` has the blocks behind each of these tables.
    """

    sources: list[Source]
    judgements: dict[str, pd.DataFrame]
    matches: pd.DataFrame
    moves: pd.DataFrame
    draw_offers: pd.DataFrame
    stimuli: pd.DataFrame
    suggestions: pd.DataFrame
    blocks: dict[str, list[Block]] = field(default_factory=dict)

    def blocks_behind(self, name: str) -> list[Block]:
        """A table of judgements that was put in by hand counts as a study of the task `name`."""
        return self.blocks.get(name) or blocks_of({"slug": "", "kind": name})

    def __repr__(self) -> str:
        return f"<Data of {[source.settings['slug'] for source in self.sources]}>"

    def _repr_html_(self) -> str:
        studies = [
            (source.settings["slug"], f"{source.participants:,} {source.participant_kind}")
            for source in self.sources
        ]
        tables = []
        for name, judgements in self.judgements.items():
            when = self.blocks_behind(name)[0].when
            tables.append((f'judgements["{name}"]', f"{len(judgements):,}", when))
        for name in ("matches", "moves", "draw_offers", "stimuli", "suggestions"):
            count = len(getattr(self, name))
            if count:
                tables.append((name, f"{count:,}", ""))
        studies_html = display.table(["study", "participants"], studies)
        return studies_html + display.table(["table", "rows", "judged"], tables)


def read_export(*folders: Path | str, simulated: bool = False, outliers: str = "sliders") -> Data:
    """People less the exclusions; or simulated participants, if asked for or all there is."""
    sources = []
    judged: dict[Block, list[pd.DataFrame]] = defaultdict(list)
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for folder in folders:
        settings, tables = _read_files(Path(folder))
        source = _describe(settings, tables, simulated, outliers)
        sources.append(source)
        for block in source.blocks:
            for name in TABLES[block.task]:
                rows = _rows_to_analyse(name, tables[name], block, source)
                if rows.empty:
                    continue
                if name == "judgements":
                    judged[block].append(rows)
                else:
                    parts[name].append(rows)
    groups = group_blocks(judged)
    judgements = {}
    for name, blocks in groups.items():
        judgements[name] = _join([rows for block in blocks for rows in judged[block]])
    return Data(
        sources=sources,
        judgements=judgements,
        matches=_join(parts["matches"]),
        moves=_join(parts["moves"]),
        draw_offers=_join(parts["draw_offers"]),
        stimuli=_join(parts["stimuli"]),
        suggestions=_join(parts["suggestions"]),
        blocks=groups,
    )


def _join(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _read_files(folder: Path) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    try:
        settings = json.loads((folder / "study.json").read_text(encoding="utf-8"))
        names = {"participants"}
        for block in blocks_of(settings):
            names.update(TABLES[block.task])
        tables = {name: _read_table(folder / f"{name}.csv", settings) for name in sorted(names)}
    except OSError as error:
        message = f"{folder} is not a whole export: {error.filename} is unreadable."
        raise InputError(message) from None
    return settings, tables


def _read_table(path: Path, settings: dict[str, Any]) -> pd.DataFrame:
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(("block", *_TEXTS, *_IDS), str),
        keep_default_na=False,  # a block may have a key such as "null"
        na_values=[""],
        low_memory=False,
    )
    for column in table.columns.intersection(_IDS):  # ids are unique only in one installation
        table[column] = f"{settings['slug']}:" + table[column]
    return table


def _describe(
    settings: dict[str, Any], tables: dict[str, pd.DataFrame], simulated: bool, outliers: str
) -> Source:
    people = tables["participants"]
    kinds = set(people.participant_kind)
    only_simulated = "simulated" in kinds and "human" not in kinds
    kind = "simulated" if simulated or only_simulated else "human"
    judgements = tables.get("judgements", pd.DataFrame())
    flags = flag_exclusions(_as_rows(people), _as_rows(judgements), settings, distance=outliers)
    return Source(
        settings=settings,
        participant_kind=kind,
        participants=int((people.participant_kind == kind).sum()),
        flags=[flag for flag in flags if flag.participant_kind == kind],
    )


def _as_rows(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for values in table.itertuples(index=False):
        cells = (None if pd.isna(value) else value for value in values)
        yield dict(zip(table.columns, cells, strict=True))


def _rows_to_analyse(name: str, table: pd.DataFrame, block: Block, source: Source) -> pd.DataFrame:
    kind = source.participant_kind
    applied = [flag for flag in source.flags if flag.applied]
    excluded = {flag.participant for flag in applied if flag.reason in OF_ALL_DATA}
    if "block" in table:
        table = table[table.block == block.key]
    if block.task == "play":
        table = table[table.played_by == f"{kind}-{kind}"]
    if "participant_kind" in table:
        table = table[table.participant_kind == kind]
    for column in table.columns.intersection(["participant", "receiver"]):
        table = table[~table[column].isin(excluded)]
    if name == "matches":
        # The match of an excluded player stays, since their partner's moves need it.
        return table.assign(excluded=table.player1.isin(excluded) | table.player2.isin(excluded))
    if name == "judgements":
        return _without_flagged(table, applied, block)
    return table


def _without_flagged(judgements: pd.DataFrame, flags: list[Flag], block: Block) -> pd.DataFrame:
    people = {flag.participant for flag in flags if flag.game is None}
    flagged = {(flag.participant, flag.game) for flag in flags if flag.block in (None, block.key)}
    kept = [
        person not in people and (person, game) not in flagged
        for person, game in zip(judgements.participant, judgements.game, strict=True)
    ]
    return judgements.loc[kept]
