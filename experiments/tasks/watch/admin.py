"""A watcher's clicks, for their page in admin."""

from collections import Counter
from collections.abc import Iterator

from experiments.models import Block, Participant
from experiments.researchers.records import RECORDS, Cells, Record
from experiments.tasks.watch.models import Suggestion
from games.drawing import Marks
from games.templatetags.boards import board

_BOARD_PIXELS = 120


def _suggestions(participant: Participant, block: Block) -> Iterator[Cells]:
    given = Suggestion.objects.filter(step__participant=participant, step__block=block)
    for suggestion in given.select_related("stop__stimulus__game").order_by("step__number"):
        stop = suggestion.stop
        position = stop.position
        clicks = Counter(suggestion.cells)
        shares = [clicks[cell] / clicks.total() for cell in range(position.rules.cells)]
        picture = board(position.rules, _BOARD_PIXELS, position.board, Marks(heat=shares))
        yield picture, stop.stimulus.game, stop.stimulus, stop.move


RECORDS.append(
    Record(
        "Suggestions",
        ("Clicks, in %", "Game", "Match", "Move"),
        _suggestions,
        permission="watch.view_suggestion",
    )
)
