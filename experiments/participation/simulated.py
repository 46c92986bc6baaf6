"""Model participants, who go through the same functions as a browser's requests do."""

from collections import Counter
from collections.abc import Callable
from random import Random

from django.db import transaction

from experiments.blocks.checks import require_runnable
from experiments.blocks.factors import CONDITION, levels_of
from experiments.blocks.registry import task_of, tasks_of
from experiments.blocks.task import Json, Plan
from experiments.models import Level, Participant, Step, Study
from experiments.models.memory import remembering
from experiments.models.participant import new_token
from experiments.participation.entry import admit
from experiments.participation.flow import find_participant, snapshot, take_answer, take_plans
from experiments.participation.levels import give_levels, shared_by_partners
from experiments.predictions.self_play import queue_predictions
from groundwork.errors import InputError, Refused
from groundwork.jobs.models import Job
from groundwork.jobs.queue import draft_job, start_job
from modeling import Agent
from modeling.mixtures import parse_mixture

JOB_KIND = "simulate_participant"
MAX_AT_ONCE = 10_000
MAX_ROUNDS_A_STEP = 2000  # somebody may wait in a lobby while their partner takes many steps
_STEPS_AT_ONCE = 24  # which are stored in a few hundredths of a second


def queue_participants(study: Study, count: int, agent: str = "") -> list[Job]:
    """`agent` may be a mixture. Return the jobs to wait for: predictions, and participants."""
    if not 1 <= count <= MAX_AT_ONCE:
        raise InputError(f"The number of participants must be from 1 to {MAX_AT_ONCE:,}.")
    require_runnable(study)
    spec = str(parse_mixture(agent or study.agent))
    predictions = queue_predictions(study)
    size = max(task.party_size for task in tasks_of(study))
    chunks = (
        {"study_id": study.pk, "agent": spec, "key": new_token(), "size": min(size, count - first)}
        for first in range(0, count, size)
    )
    job = draft_job(JOB_KIND, f"Simulated participants for {study.slug}", chunks)
    with transaction.atomic():
        study.jobs.add(start_job(job))
    return [*predictions, job]


def simulation_seed(study: Study) -> str:
    """Clones and imported designs share a seed, and must not share their participants."""
    return f"{study.slug}|{study.seed}"


def run_party(*, study_id: int, agent: str, key: str, size: int = 1) -> None:
    """Run again with the same key, this carries on where it was interrupted."""
    study = remembering(Study.objects.get(pk=study_id))
    shared = {factor for _, factors in shared_by_partners(study) for factor in factors}
    party = _admit_party(study, agent, key, size, shared)
    simulated = study.participants.filter(kind=Participant.Kind.SIMULATED)
    earlier = {member.pk: simulated.filter(pk__lt=member.pk).count() for member in party}
    # Partners keep in step, since who reaches a block first can decide what they get.
    most = _STEPS_AT_ONCE if size == 1 else 1
    rounds_at: Counter[tuple[Step, ...]] = Counter()

    def rng_at(step: Step) -> Random:
        return Random(f"{simulation_seed(study)}|{earlier[step.participant_id]}|{step.number}")

    party = _read_again(party)
    while steps := _current_steps(party):
        rounds_at[steps] += 1
        if rounds_at[steps] > MAX_ROUNDS_A_STEP:
            stuck = steps[0]
            raise Refused(
                f"A simulated participant cannot get past “{stuck.name}” in block “{stuck.block}”."
            )
        for step in steps:
            if earlier[step.participant_id] == 0 and rounds_at[steps] == 1:
                snapshot(step.participant)  # the first one tries out the screens on their way
            _share_levels(party, shared)
            acted = _act(step, rng_at, party, most)
        # What a partner has done since may have moved a member on.
        party = [acted] if acted and size == 1 else _read_again(party)


@transaction.atomic
def _admit_party(
    study: Study, agent: str, key: str, size: int, shared: set[str]
) -> list[Participant]:
    """Its members have the same condition and `shared` levels, so that they can play each other."""
    study.lock()
    party: list[Participant] = []
    for index in range(size):
        join_key = key + "+" * index
        drawn = levels_of(party[0]) if party else {}
        levels = {factor: drawn[factor] for factor in drawn.keys() & {CONDITION, *shared}}
        member = study.participants.filter(join_key=join_key).first() or admit(
            study,
            levels,
            kind=Participant.Kind.SIMULATED,
            join_key=join_key,
            agent=agent,
        )
        party.append(member)
    return party


def _share_levels(party: list[Participant], factors: set[str]) -> None:
    """Another party may be running too, and take the level that would make these two a pair."""
    if not factors:
        return
    drawn = Level.objects.filter(participant__in=party, factor__in=factors)
    levels = dict(drawn.values_list("factor", "name"))
    for member in party:
        give_levels(member, levels)


def _act(
    step: Step, rng_at: Callable[[Step], Random], party: list[Participant], most: int
) -> Participant | None:
    """Take up to `most` steps. Return the participant as that leaves them, unless they wait."""
    plans = _plan_from(step, rng_at, most)
    if plans:
        return take_plans(step.participant.token, plans)
    return _take_step(step, rng_at(step), party)


def _plan_from(first: Step, rng_at: Callable[[Step], Random], most: int) -> dict[int, Plan]:
    """The agent thinks here, where no lock is held."""
    if not first.block:
        return {}
    task = task_of(first.block)
    plan = task.plan(first, rng_at(first))
    if not plan:
        return {}
    plans = {first.number: plan}
    later = first.participant.steps_ahead.filter(block=first.block, number__gt=first.number)
    for step in later[: most - 1]:
        plan = task.plan(step, rng_at(step))
        if not plan:
            break
        plans[step.number] = plan
    return plans


def _take_step(step: Step, rng: Random, party: list[Participant]) -> Participant | None:
    answer: Json | None = {}
    if step.block:
        task = task_of(step.block)
        answer = task.simulate(step, rng)
        if answer is None:
            task.gather(party)
            return None
    return take_answer(step.participant.token, step.number, {"answer": answer})


def _read_again(party: list[Participant]) -> list[Participant]:
    return [find_participant(member.token) for member in party]


def _current_steps(party: list[Participant]) -> tuple[Step, ...]:
    """Of those who have not left."""
    steps = [member.current_step for member in party]
    return tuple(step for step in steps if step)


def draw_agent(step: Step, rng: Random) -> Agent:
    """The agent that makes this participant's next decision."""
    return parse_mixture(step.participant.agent).draw(rng)
