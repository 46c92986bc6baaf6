"""Model participants, who go through the same functions as a browser's requests do."""

from random import Random

from django.db import transaction

from experiments.blocks.task import Json, kind_of
from experiments.design.lifecycle import require_runnable
from experiments.models import Participant, Question, Step, Study
from experiments.models.participant import new_token
from experiments.participation.entry import admit
from experiments.participation.flow import take_answer
from experiments.predictions.self_play import queue_predictions
from experiments.tasks.questionnaire import screens as survey
from experiments.tasks.quiz import screens as quiz
from games import Rules
from groundwork.errors import InputError
from groundwork.jobs.models import Job
from groundwork.jobs.queue import queue_job
from modeling import Agent, simulate
from modeling.funness import balance
from modeling.mixtures import parse_mixture
from modeling.reasoning import DEFAULT_K, estimate

JOB_KIND = "simulate_participant"
MAX_AT_ONCE = 10_000


@transaction.atomic
def queue_participants(study: Study, count: int, agent: str = "") -> list[Job]:
    """`agent` may be a mixture. Return the jobs to wait for: predictions, and participants."""
    if not 1 <= count <= MAX_AT_ONCE:
        raise InputError(f"The number of participants must be from 1 to {MAX_AT_ONCE:,}.")
    require_runnable(study)
    predictions = queue_predictions(study)
    spec = str(parse_mixture(agent or study.agent))
    size = kind_of(study).party_size
    chunks = (
        {"study_id": study.pk, "agent": spec, "key": new_token(), "size": min(size, count - first)}
        for first in range(0, count, size)
    )
    job = queue_job(JOB_KIND, f"Simulated participants for {study.slug}", chunks)
    study.jobs.add(job)
    return [*predictions, job]


def run_party(*, study_id: int, agent: str, key: str, size: int = 1) -> None:
    """Run again with the same key, this carries on where it was interrupted."""
    study = Study.objects.get(pk=study_id)
    with transaction.atomic():
        study.lock()
        party = [
            study.participants.filter(join_key=own).first()
            or admit(study, kind=Participant.Kind.SIMULATED, join_key=own, agent=agent)
            for own in (key + "+" * index for index in range(size))
        ]
    simulated = study.participants.filter(kind=Participant.Kind.SIMULATED)
    earlier = {one.pk: simulated.filter(pk__lt=one.pk).count() for one in party}
    while steps := [step for one in party if (step := _current_step(one))]:
        for step in steps:
            rng = Random(f"{study.seed}|{earlier[step.participant_id]}|{step.number}")
            if (answer := _answer(step, rng, party)) is not None:
                take_answer(step.participant.token, step.number, {"answer": answer})


def _current_step(participant: Participant) -> Step | None:
    participant.refresh_from_db(fields=["condition", "exit"])
    return participant.current_step


def draw_agent(step: Step, rng: Random) -> Agent:
    """The agent that makes this participant's next decision."""
    return parse_mixture(step.participant.agent).draw(rng)


def judge(step: Step, rules: Rules, rng: Random) -> Json:
    """The sliders of both conditions, from a few imagined games."""
    games = simulate(rules, draw_agent(step, rng), n=DEFAULT_K, seed=rng.getrandbits(62))
    reasoned = estimate(games)
    # A rule of thumb that gives the pipeline varied numbers. It is no model of people's fun.
    fun = (1 + balance(games)) / 2 + min(games.mean_length / 30, 1) / 2
    values = {"win": reasoned.win, "draw": reasoned.draw, "fun": fun}
    return {key: round(100 * value) for key, value in values.items()}


def _answer(step: Step, rng: Random, party: list[Participant]) -> Json | None:
    participant = step.participant
    if step.name == "quiz":
        right = {str(item.pk): item.answer for item in quiz.items_for(participant)}
        return {"attempt": 1, "pledge": True, **right}
    if step.name == "survey":
        return {
            question.key: (
                rng.randint(0, 100) if question.kind == Question.Kind.SLIDER else "(simulated)"
            )
            for question in survey.questions_for(participant)
        }
    return {} if step.name == "debrief" else kind_of(participant.study).simulate(step, rng, party)
