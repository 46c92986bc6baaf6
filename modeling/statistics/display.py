"""Findings as HTML, for notebooks."""

from collections.abc import Sequence
from html import escape

from games.display import paragraph, table


def results_html(rows: Sequence[tuple[str, str, float, float | None, float | None]]) -> str:
    """Agents and measures keep the names that `Findings.value` takes."""
    lines = []
    for agent, measure, value, low, high in rows:
        interval = "" if low is None or high is None else f"[{_number(low)}, {_number(high)}]"
        lines.append((agent, measure, _number(value), interval))
    return table(["agent", "measure", "value", "95% interval"], lines)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def listing(label: str, names: Sequence[str]) -> str:
    return paragraph(f"{label}: {', '.join(names)}.") if names else ""


def folded(summary: str, html: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{html}</details>"
