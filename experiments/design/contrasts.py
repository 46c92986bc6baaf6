"""The contrasts that a study's design allows, and whether its plan keeps to them."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from experiments.blocks.factors import arms_of
from experiments.blocks.task import Json
from experiments.design.files import describe
from experiments.models import Study
from groundwork.errors import Refused
from modeling.statistics.allowed import allowed_contrasts, not_allowed
from modeling.statistics.comparisons import Question
from modeling.statistics.plan import plan_in

MOST_OFFERED = 1000


def contrasts_of(study: Study) -> Iterator[Question]:
    return allowed_contrasts(_settings_of(study))


def impossible_contrasts(study: Study) -> list[str]:
    """The planned ones that the design does not allow, as after a block was renamed."""
    planned = plan_in(study.plan).contrasts
    return list(not_allowed(_settings_of(study), planned)) if planned else []


def _settings_of(study: Study) -> Json:
    """As in study.json."""
    return describe(study) | {"arms": arms_of(study)}


def problems_of_the_plan(study: Study) -> list[str]:
    """There are none once it is frozen, since nothing can be done about them."""
    impossible = [] if study.frozen_at else impossible_contrasts(study)
    if not impossible:
        return []
    offered = [question.key for question in islice(contrasts_of(study), MOST_OFFERED)]
    first, *others = impossible
    problem = f"The plan has the contrast “{first}”, which the design does not allow."
    for nearest in get_close_matches(first[:200], offered, n=1):
        problem += f" Did you mean “{nearest}”?"
    if others:
        problem += f" Its page shows {len(others)} more of that kind."
    return [problem]


def require_a_possible_plan(study: Study) -> None:
    """The first participant freezes the plan, with any mistake in it."""
    problems = problems_of_the_plan(study)
    if problems:
        raise Refused(f"The study cannot open. {' '.join(problems)}")
