"""A figure as PDF and SVG. As a program, this answers each pickled `Sketch` on its input."""

import gc
import io
import pickle
import sys
from collections.abc import Callable
from threading import Lock
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure

_STYLE: Any = {
    "font.size": 8,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "axes.titlesize": 8,
    "figure.labelsize": 8,
    "ytick.labelsize": 7,
    "xtick.labelsize": 7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",  # pale, so that a grey interval stands out from its line
    "grid.linewidth": 0.4,
    "legend.frameon": False,
    "lines.linewidth": 1,
    "lines.markersize": 3,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "firstplay",
}
_STYLE_IN_USE = Lock()  # matplotlib's settings are global


class Sketch(NamedTuple):
    draw: Callable[[Figure], None]
    simulated: bool


def render(sketch: Sketch) -> dict[str, bytes]:
    """By the suffix of its file."""
    pdf = io.BytesIO()
    svg = io.BytesIO()
    with _STYLE_IN_USE, matplotlib.rc_context(_STYLE):
        figure = Figure(layout="constrained")
        sketch.draw(figure)
        if sketch.simulated:
            strip = 0.15 / figure.get_figheight()
            figure.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))
            figure.text(0.995, 0.005, "Simulated participants", ha="right", size=6, color="#a8231d")
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        # Keep the PDF's layout. With any engine, even "none", saving would draw it all twice.
        figure.set_layout_engine(None)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return {".pdf": pdf.getvalue(), ".svg": svg.getvalue()}


if __name__ == "__main__":
    gc.set_threshold(50_000)  # matplotlib makes many short-lived objects
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        pickle.dump(render(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.flush()
