"""Figures are the same wherever they are drawn."""

from functools import partial

import pandas as pd
import pytest

from analysis.report import figures, rendering
from analysis.report.easel import open_easel
from analysis.report.legend import Legend
from analysis.report.rendering import Sketch, render

TABLE = pd.DataFrame({"agent": ["a"], "value": [0.5], "low": [0.4], "high": [0.6]})
BARS = Sketch(partial(figures.bars, table=TABLE, legend=Legend(), label="R²"), simulated=True)


def test_the_other_process_draws_the_same_files_and_an_error_is_raised_in_this_one(monkeypatch):
    expected = render(BARS)
    drawn_here = []
    monkeypatch.setattr(rendering, "render", lambda sketch: drawn_here.append(1) or render(sketch))
    with open_easel() as easel:
        easel.begin("bars", BARS).result()
        assert easel.finish() == {"bars": expected}
        assert not drawn_here
        easel.begin("broken", Sketch(partial(BARS.draw, table=TABLE[["agent"]]), False))
        with pytest.raises(AttributeError, match="value"):
            easel.finish()


def test_if_it_is_lost_this_process_draws_everything(monkeypatch):
    monkeypatch.setattr(rendering, "__name__", "no_such_program")
    with open_easel() as easel:
        for name in ("first", "second"):
            easel.begin(name, BARS)
        assert [set(files) for files in easel.finish().values()] == [{".pdf", ".svg"}] * 2
