"""Export folders as the tables that the analyses take."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from games import display
from modeling.statistics.blocks import TABLES, Block, blocks_of, group_blocks
from modeling.statistics.kinds import refuse_mixing
from modeling.statistics.plan import Plan, leading_plan
from modeling.statistics.source import Source, read_source

__all__ = ["TABLES", "Data", "Source", "read_export"]

_SHOWN = (
    *("matches", "moves", "draw_offers", "stimuli", "suggestions"),
    *("model_matches", "model_moves", "position_answers", "scratchpad_events"),
)
_NOT_SHOWN = (
    *("position_moves", "all_judgements", "survey_answers"),
    *("consented", "participants", "demographics"),
)


@dataclass(frozen=True)
class Data:
    """Only what is to be analysed. A table that no study has is empty, with no columns.

    `judgements` has a table for the first block of each task, as "rating", "play" and "watch",
    and then one for each later block, such as "rating_after" for the block with the key "after".
    `blocks` has the blocks behind each of these tables. `all_judgements` is one table, which
    also has the outliers and the judgements after matches against a model.

    `matches` and `moves` are between participants; `model_matches` are against a model, and
    `model_moves` the participants' own moves in those. None has practice, or the moves that a
    clock made. A match that is `excluded` is there for its moves, and its outcome does not count.

    Rows have their `study` and `block`, and a person's rows their `arm`, `factor_NAME` and
    `order_NAME`. A judgement's `when` says what that person had met by then.
    """

    sources: list[Source]
    judgements: dict[str, pd.DataFrame]
    matches: pd.DataFrame
    moves: pd.DataFrame
    draw_offers: pd.DataFrame
    stimuli: pd.DataFrame
    suggestions: pd.DataFrame
    blocks: dict[str, list[Block]] = field(default_factory=dict)
    model_matches: pd.DataFrame = field(default_factory=pd.DataFrame)
    model_moves: pd.DataFrame = field(default_factory=pd.DataFrame)
    position_answers: pd.DataFrame = field(default_factory=pd.DataFrame)
    position_moves: pd.DataFrame = field(default_factory=pd.DataFrame)
    participants: pd.DataFrame = field(default_factory=pd.DataFrame)
    all_judgements: pd.DataFrame = field(default_factory=pd.DataFrame)
    survey_answers: pd.DataFrame = field(default_factory=pd.DataFrame)
    consented: pd.DataFrame = field(default_factory=pd.DataFrame)  # `participants` and the excluded
    demographics: pd.DataFrame = field(default_factory=pd.DataFrame)
    scratchpad_events: pd.DataFrame = field(default_factory=pd.DataFrame)  # of rating blocks

    @property
    def plan(self) -> Plan:
        """That of the first study that has one; or else the defaults."""
        return leading_plan(source.settings.get("plan") for source in self.sources)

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
        for name in _SHOWN:
            count = len(getattr(self, name))
            if count:
                tables.append((name, f"{count:,}", ""))
        studies_html = display.table(["study", "participants"], studies)
        return studies_html + display.table(["table", "rows", "judged"], tables)


def read_export(*folders: Path | str, simulated: bool = False, outliers: str | None = None) -> Data:
    """People less the exclusions; or simulated participants, if asked for or all there is.

    Each study's plan chooses its exclusion rules, and by default its distance for `outliers`.
    """
    sources = []
    judged: dict[Block, list[pd.DataFrame]] = defaultdict(list)
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for folder in folders:
        source, tables = read_source(Path(folder), simulated, outliers)
        sources.append(source)
        for name, block, rows in tables:
            if rows.empty:
                continue
            if block and name == "judgements":
                judged[block].append(rows)
            else:
                parts[name].append(rows)
    refuse_mixing(
        {
            source.settings["slug"]: source.participant_kind
            for source in sources
            if source.participants
        }
    )
    groups = group_blocks(judged)
    judgements = {}
    for name, blocks in groups.items():
        judgements[name] = _join([rows for block in blocks for rows in judged[block]])
    others = {name: _join(parts[name]) for name in (*_SHOWN, *_NOT_SHOWN)}
    return Data(sources=sources, judgements=judgements, blocks=groups, **others)


def _join(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
