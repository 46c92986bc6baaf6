"""Measured figures, with their targets, and the table that sets platforms side by side."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rich import box
from rich.table import Table

from benchmarks.launch.servers import PLATFORMS


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str = ""
    is_cut_short: bool = False  # the wait was ended, so the true value is larger
    most: float = math.inf  # the target; it holds for this tree alone
    # Ratios are given to "release" and "otree" if they are here, each with its largest share.
    shares: Mapping[str, float] = field(default_factory=dict)

    def __str__(self) -> str:
        if self.value == math.inf:
            return "never"
        digits = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"{'> ' if self.is_cut_short else ''}{digits} {self.unit}".strip()

    def at_most(self, most: float) -> "Figure":
        return replace(self, most=most)

    def compared(self, *, release: float = math.inf, otree: float = math.inf) -> "Figure":
        return replace(self, shares={"release": release, "otree": otree})


Figures = dict[str, Figure]  # by label
Results = Mapping[str, Figures]  # by platform


def medians(rounds: Sequence[Figures]) -> Figures:
    """But the worst round of a count that must be 0."""
    merged = {}
    labelled = {label: figure for figures in rounds for label, figure in figures.items()}
    for label, figure in labelled.items():
        values = [figures[label].value for figures in rounds if label in figures]
        value = max(values) if figure.most == 0 else statistics.median(values)
        merged[label] = replace(figure, value=value)
    return merged


def table_of(results: Results) -> Table:
    table = Table("", *results, "Target", box=box.SIMPLE_HEAD)
    labelled = {label: figure for figures in results.values() for label, figure in figures.items()}
    for label, example in labelled.items():
        target = "" if example.most == math.inf else str(Figure(example.most, example.unit))
        table.add_row(label, *(str(figures.get(label, "")) for figures in results.values()), target)
        for peer, most in example.shares.items():
            shares = [_share(results, platform, label, peer) for platform in results]
            if any(shares):
                target = "" if most == math.inf else str(Figure(most))
                table.add_row(
                    f"  ratio to {peer}", *(share.text if share else "" for share in shares), target
                )
    return table


def misses(results: Results) -> Iterator[str]:
    for platform, figures in results.items():
        if PLATFORMS[platform].software != "firstplay":
            continue
        for label, figure in figures.items():
            has_a_target = figure.most < math.inf
            if figure.value > figure.most or (has_a_target and figure.is_cut_short):
                yield f"{label}, {platform}: {figure}"
            for peer, most in figure.shares.items():
                share = _share(results, platform, label, peer)
                if share and share.value > most:
                    yield f"{label}, {platform}: a ratio of {share.text} to {peer}"


@dataclass(frozen=True)
class _Share:
    value: float
    text: str


def _share(results: Results, platform: str, label: str, peer: str) -> _Share | None:
    """This tree's figure as a share of a peer's. The release is set up as this tree is."""
    if peer == "release" and PLATFORMS[platform].is_deployed:
        peer = "release-deployed"
    ours = results[platform].get(label)
    theirs = results.get(peer, {}).get(label)
    if PLATFORMS[platform].software != "firstplay" or not ours or not theirs:
        return None
    if ours.is_cut_short or not 0 < theirs.value < math.inf:
        return None
    share = ours.value / theirs.value
    return _Share(share, f"{'< ' if theirs.is_cut_short else ''}{share:.2g}")
