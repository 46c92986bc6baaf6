"""The pictures of one board: as it was shown, what watchers and model say, and what was played."""

from collections import Counter
from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from experiments.models import Participant
from experiments.tasks.watch.models import Stop
from games import Position
from games.drawing import Marks


@dataclass(frozen=True)
class Panel:
    title: str
    position: Position
    marks: Marks


def panels_of(stop: Stop, kind: str) -> dict[str, Panel]:
    """From participants of one `kind`, except any who withdrew or were excluded."""
    before = stop.position
    after = before.play(stop.played)
    moves = before.moves
    given = stop.suggestions.filter(
        step__participant__in=Participant.objects.usable().filter(kind=kind)
    )
    answers = list(given.values_list("cells", flat=True))
    clicks = Counter(cell for cells in answers for cell in cells)
    shares = [clicks[cell] / max(1, clicks.total()) for cell in range(before.rules.cells)]
    watchers = f"{len(answers)} {kind} watcher{pluralize(len(answers))}, in %"
    view = stop.distribution
    model = f"{view.agent}, in %" if view else "The model has yet to run"
    return {
        "board": Panel(f"Before move {stop.move}", before, Marks(moves)),
        "watchers": Panel(watchers, before, Marks(moves, shares)),
        "model": Panel(model, before, Marks(moves, view.probabilities if view else ())),
        "played": Panel("The move played", after, Marks(after.moves, highlighted=[stop.played])),
    }
