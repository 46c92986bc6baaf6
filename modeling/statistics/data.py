"""Export folders as the tables that the analyses take."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from groundwork.errors import InputError
from modeling.statistics.exclusions import OF_ALL_DATA, Flag, flag_exclusions

TABLES = {
    "rating": ("judgements",),
    "play": ("judgements", "matches", "moves", "draw_offers"),
    "watch": ("judgements", "stimuli", "suggestions"),
}
_TEXTS = ("participant", "player1", "player2", "sender", "receiver", "cells", "click_order")
_IDS = ("match", "board", "stimulus")


@dataclass(frozen=True)
class Source:
    """One study, and who of it is analysed."""

    settings: dict[str, Any]
    participant_kind: str
    participants: int
    flags: list[Flag]


@dataclass(frozen=True)
class Data:
    """Only what is to be analysed. A table that no study has is empty, with no columns."""

    sources: list[Source]
    judgements: dict[str, pd.DataFrame]  # by kind of study, zero-shot ratings first
    matches: pd.DataFrame
    moves: pd.DataFrame
    draw_offers: pd.DataFrame
    stimuli: pd.DataFrame
    suggestions: pd.DataFrame


def read_export(*folders: Path | str, simulated: bool = False, outliers: str = "sliders") -> Data:
    """People less the exclusions; or simulated participants, if asked for or all there is."""
    sources, parts = [], defaultdict(list)
    for folder in map(Path, folders):
        source, tables = _read_study(folder, simulated, outliers)
        sources.append(source)
        for name, table in tables.items():
            if len(table):
                parts[source.settings["kind"] if name == "judgements" else name].append(table)
    joined = {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}
    others = (*TABLES["play"][1:], *TABLES["watch"][1:])
    judgements = {kind: joined[kind] for kind in TABLES if kind in joined}
    return Data(sources, judgements, *(joined.get(name, pd.DataFrame()) for name in others))


def _read_study(folder: Path, simulated: bool, outliers: str) -> tuple[Source, dict[str, Any]]:
    try:
        settings = json.loads((folder / "study.json").read_text(encoding="utf-8"))
        tables = {
            name: pd.read_csv(
                folder / f"{name}.csv", dtype=dict.fromkeys((*_TEXTS, *_IDS), str), low_memory=False
            )
            for name in ("participants", *TABLES[settings["kind"]])
        }
    except OSError as error:
        raise InputError(
            f"{folder} is not a whole export: {error.filename} is unreadable."
        ) from None
    people = tables.pop("participants")
    kinds = set(people.participant_kind)
    kind = "simulated" if simulated or ("human" not in kinds and "simulated" in kinds) else "human"
    flags = flag_exclusions(_rows(people), _rows(tables["judgements"]), settings, distance=outliers)
    flags = [flag for flag in flags if flag.participant_kind == kind]
    gone = {flag.participant for flag in flags if flag.applied and flag.reason in OF_ALL_DATA}
    for name, table in tables.items():
        for column in table.columns.intersection(_IDS):  # ids are unique only in one installation
            table[column] = f"{settings['slug']}:" + table[column]
        tables[name] = table[_is_kept(name, table, settings["kind"], kind, gone)]
    dropped = {(flag.participant, flag.game) for flag in flags if flag.applied}
    judged = tables["judgements"]
    keys = zip(judged.participant, judged.game, strict=True)
    tables["judgements"] = judged.loc[[not dropped & {key, (key[0], None)} for key in keys]]
    return Source(settings, kind, int((people.participant_kind == kind).sum()), flags), tables


def _rows(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for values in table.itertuples(index=False):
        yield {name: None if pd.isna(one) else one for name, one in zip(table, values, strict=True)}


def _is_kept(name: str, table: pd.DataFrame, study: str, kind: str, gone: set[str]) -> pd.Series:
    """Matches stay whoever is excluded, since the partner's moves need them."""
    kept = pd.Series(True, table.index)
    if study == "play":
        kept &= table.played_by == f"{kind}-{kind}"
    if "participant_kind" in table:
        kept &= table.participant_kind == kind
    if name == "matches":
        table["excluded"] = table.player1.isin(gone) | table.player2.isin(gone)
    for column in table.columns.intersection(["participant", "receiver"]):
        kept &= ~table[column].isin(gone)
    return kept
