"""Model participants, who go through the same functions as a browser's requests do."""

from random import Random

from django.db import transaction

from experiments import quiz, survey
from experiments.entry import admit
from experiments.flow import finish_step
from experiments.kinds import Json, kind_of
from experiments.lifecycle import require_runnable
from experiments.models import Participant, Question, Step, Study
from experiments.models.participant import new_token
from experiments.predictions import queue_predictions
from games import InputError
from modeling import Agent, parse_agent
from modeling.jobs.queue import queue_job
from modeling.models import Job

JOB_KIND = "simulate_participant"
MAX_AT_ONCE = 10_000


@transaction.atomic
def queue_participants(study: Study, count: int, agent: Agent | None = None) -> list[Job]:
    """Return the jobs to wait for: the study's predictions, and its new participants."""
    if not 1 <= count <= MAX_AT_ONCE:
        raise InputError(f"The number of participants must be from 1 to {MAX_AT_ONCE:,}.")
    require_runnable(study)
    predictions = queue_predictions(study)
    spec = str(agent or parse_agent(study.agent))
    chunks = ({"study_id": study.pk, "agent": spec, "key": new_token()} for _ in range(count))
    job = queue_job(JOB_KIND, f"Simulated participants for {study.slug}", chunks)
    study.jobs.add(job)
    return [*predictions, job]


def run_participant(*, study_id: int, agent: str, key: str) -> None:
    """Run again with the same key, this carries on where it was interrupted."""
    study = Study.objects.get(pk=study_id)
    with transaction.atomic():
        study.lock()
        participant = study.participants.filter(join_key=key).first() or admit(
            study, kind=Participant.Kind.SIMULATED, join_key=key, agent=agent
        )
    earlier = study.participants.filter(kind=participant.kind, pk__lt=participant.pk).count()
    for step in participant.steps.filter(finished_at=None):
        answer = _answer(step, Random(f"{study.seed}|{earlier}|{step.number}"))
        finish_step(participant.token, step.number, {"answer": answer})


def _answer(step: Step, rng: Random) -> Json:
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
    return {} if step.name == "debrief" else kind_of(participant.study).simulate(step, rng)
