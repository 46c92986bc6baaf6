"""Long tables whose rows come in runs that share most cells. An export formats those once a run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Exists, OuterRef

from experiments.blocks.tables import CHUNK, STEP_LOOKUPS, Row, select
from experiments.models import Step, Study

Run = tuple[Row, Sequence[tuple[Any, ...]]]  # what its rows share, and each row's own cells


@dataclass(frozen=True)
class Runs:
    """To whoever iterates over it, these are plain rows."""

    own: tuple[str, ...]  # the columns that differ within a run: two or more, amid the others
    runs: Iterable[Run]

    def __iter__(self) -> Iterator[Row]:
        for shared, rows in self.runs:
            for cells in rows:
                yield shared | dict(zip(self.own, cells, strict=True))


def runs_by_step(model: Any, study: Study, fields: Sequence[str], **more: Any) -> Iterator[Run]:
    """Each step that has such events, with their `fields` in order. Read it in `one_snapshot`.

    A step has the STEP_LOOKUPS, and the expressions in `more`.
    """
    steps = Step.objects.filter(participant__study=study)
    with_events = steps.filter(Exists(model.objects.filter(step=OuterRef("pk"))))
    lookups = {name: lookup.removeprefix("step__") for name, lookup in STEP_LOOKUPS.items()}
    step_rows = select(with_events.annotate(**more).order_by("pk"), *more, **lookups)
    events = model.objects.filter(step__in=steps).order_by("step_id", "pk")
    by_step = groupby(events.values_list("step_id", *fields).iterator(CHUNK), key=itemgetter(0))
    for step, (_, of_step) in zip(step_rows, by_step, strict=True):
        yield step, [event[1:] for event in of_step]
