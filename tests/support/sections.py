"""One analysis's findings as its section of a report shows them."""

import re
from functools import partial

from analysis.report.layout import lay_out
from analysis.report.legend import Legend
from analysis.report.rendering import Sketch, render
from analysis.report.sections import SECTIONS


def words_of(name, found):
    """Its headline, summary and notes. No number in them or in its tables may be undefined."""
    page = lay_out(name, found, Legend(), {})
    assert not re.search(r"\b(nan|inf)\b", str(page))
    return " ".join([page["headline"], *page["summary"], *page["notes"]])


def figures_of(name, found):
    """Its figures as SVG, by table."""
    drawings = SECTIONS[name].drawings
    return {
        key: render(Sketch(partial(drawings[key].draw, table=table, legend=Legend()), False))[
            ".svg"
        ]
        for key, table in found.tables.items()
    }
