"""A participant's scratchpads, to be replayed on their page in admin."""

from collections import defaultdict
from collections.abc import Iterator

from experiments.models import Block, Participant
from experiments.researchers.records import RECORDS, Cells, Record
from experiments.tasks.rating.models import ScratchpadEvent
from games.drawing import shape_of

_FIELDS = ("step", "action", "cell", "colour", "rows", "cols", "elapsed_ms")


def _scratchpads(participant: Participant, block: Block) -> Iterator[Cells]:
    """Each step at which they used the scratchpad, with their actions in order."""
    events = ScratchpadEvent.objects.filter(step__participant=participant, step__block=block)
    actions_by_step = defaultdict(list)
    for event in events.order_by("pk").values(*_FIELDS):
        actions_by_step[event["step"]].append(event)
    for step in participant.steps.filter(pk__in=actions_by_step).select_related("trial__game"):
        shape = shape_of(step.trial.game.rules) if step.trial else {}
        yield step, {"shape": shape, "actions": actions_by_step[step.pk]}


RECORDS.append(Record("Scratchpads", (), _scratchpads, template="admin/records/scratchpads.html"))
