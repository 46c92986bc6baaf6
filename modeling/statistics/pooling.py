"""Where an analysis pools blocks, arms or rounds, and how the report says so."""

from collections.abc import Iterator

import pandas as pd

from modeling.statistics.comparisons import Design
from modeling.statistics.data import Data
from modeling.statistics.trimming import DISTANCE, SHARE


def _notes_on_blocks(data: Data) -> Iterator[str]:
    for source in data.sources:
        for task, pooled in (("play", "matches, moves and draw offers"), ("watch", "clicks")):
            keys = [block.key for block in source.blocks if block.task == task]
            if len(keys) > 1:
                yield (
                    f"In {source.settings['slug']}, the {pooled} of the blocks "
                    f"{', '.join(keys[:-1])} and {keys[-1]} are pooled. Their judgements are not."
                )


def notes_on_the_report(data: Data) -> Iterator[str]:
    """They stand above its opening sentences, which have no room for them."""
    yield from _notes_on_blocks(data)
    pooled = _pooled_factors(data.participants, data)
    if pooled:
        yield f"Most findings pool the levels of {pooled}. Each section that does so says it."
    against_model = data.all_judgements.get("against_model", pd.Series()).sum()
    if against_model:
        yield (
            f"Judgements after a match against a model: {against_model:,}. "
            "They count in no fit of payoff or fun. They count in contrasts, unless the model "
            "stood in for a missing partner."
        )


def _pooled_factors(rows: pd.DataFrame, data: Data) -> str:
    factors = [factor for source in data.sources for factor in Design(source.settings).factors]
    columns = {factor: rows.get(f"factor_{factor}", pd.Series()) for factor in factors}
    pooled = [factor for factor, levels in columns.items() if levels[levels != ""].nunique() > 1]
    return " and ".join(f"the factor “{factor}”" for factor in pooled)


def notes_on_arms(rows: pd.DataFrame, data: Data) -> Iterator[str]:
    pooled = _pooled_factors(rows, data)
    if pooled:
        yield f"This pools the levels of {pooled}."
    if "when" in rows and rows.when.nunique() > 1:
        people = rows.groupby("when").participant.nunique()
        counts = "; ".join(f"{when}, {count:,}" for when, count in people.items())
        yield f"This pools participants whose experience differs: {counts}."


def once_each(judgements: pd.DataFrame, column: str, rounds: str = "mean") -> pd.DataFrame:
    """Somebody who judged a game in several rounds counts once, by their "mean" or "first"."""
    if not has_rounds(judgements):
        return judgements
    keys = [name for name in ("study", "participant", "game") if name in judgements]
    combined = {column: rounds, SHARE: rounds, DISTANCE: "first"}
    if rounds == "first":  # the sliders' means would not give the mean payoff
        combined |= {"win": "first", "draw": "first"}
    present = {name: how for name, how in combined.items() if name in judgements}
    return judgements.groupby(keys, sort=False, as_index=False).agg(present)


def has_rounds(judgements: pd.DataFrame) -> bool:
    return "round" in judgements and judgements["round"].nunique() > 1
