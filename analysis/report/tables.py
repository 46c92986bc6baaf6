"""Results as the report's tables."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from analysis.report.legend import Legend
from analysis.report.names import number

_MOST_COLUMNS = 4


def tables_of(
    rows: list[Any], legend: Legend, words: Callable[[str], str]
) -> Iterator[dict[str, Any]]:
    """Measures that the same agents have share a table, so that none has a gap."""
    cells: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for agent, measure, value, low, high in rows:
        interval = "" if low is None else f"[{number(low)}, {number(high)}]"
        cells[words(measure)][legend.name(agent)] = number(value, measure), interval
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for measure, by_agent in cells.items():
        groups[tuple(by_agent)].append(measure)
    for agents, measures in groups.items():
        if len(agents) > _MOST_COLUMNS:
            agent_rows = {
                agent: [cells[measure][agent] for measure in measures] for agent in agents
            }
            yield {"columns": measures, "rows": agent_rows}
        else:
            measure_rows = {measure: cells[measure].values() for measure in measures}
            yield {"columns": agents, "rows": measure_rows}
