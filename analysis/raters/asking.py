"""Asking a language model, as a job with a chunk for each request.

A stored reply is never asked for again. A rater has one job at a time, and a chunk one worker,
so no request is under way twice at once.
"""

import logging
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NoReturn

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.utils import timezone

from analysis.models import Prompt, Reply, StoredRater
from analysis.raters import chat
from analysis.raters.replies import read_reply
from analysis.raters.stored import named, payoff_of, store_raters
from experiments.blocks.answers import SLIDERS
from experiments.models import Study
from experiments.outside.prompts import Prompts
from groundwork.errors import InputError, Refused, quoted
from groundwork.jobs.chunks import claimable
from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import CannotFinish, NotYet, delete_job, draft_job, start_job
from groundwork.portions import portions_to_write
from modeling.rater_names import check_rater_name

logger = logging.getLogger(__name__)

JOB_KIND = "ask_model"
MAX_REQUESTS = 20_000
DEFAULT_TIMEOUT = 120  # seconds
MAX_TIMEOUT = 1800
PAUSES = (5, 10, 20, 40)  # seconds after each failure in a row. The next failure ends the job
LONGEST_PAUSE = 600  # seconds, if the server asks for one
TRIAL_REPLIES = 20  # if none of the first ones can be read, the rest are probably wasted too
_PROMPTS_AT_ONCE = 100
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

Request = tuple[tuple[str, str], int]  # a prompt's game and condition, and the sample's number


@dataclass(frozen=True)
class Asking:
    """What a researcher wants a rater to hold in the end. Some of it may be there already."""

    name: str
    study: Study
    prompts: Prompts
    samples: int
    request: Mapping[str, Any] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        check_rater_name(self.name)
        if self.samples < 1:
            raise InputError("Ask for at least 1 sample.")
        if self.total > MAX_REQUESTS:
            raise InputError(f"That is {self.total:,} requests, and the limit is {MAX_REQUESTS:,}.")
        if not 0 < self.timeout <= MAX_TIMEOUT:
            raise InputError(f"The time-out must be above 0, and at most {MAX_TIMEOUT:,} s.")

    @property
    def total(self) -> int:
        return len(self.prompts) * self.samples

    def missing(self) -> list[Request]:
        """Round by round, so that a run that is cut short still covers the games evenly."""
        answered = set()
        rater = named(self.name)
        if rater:
            self._require_same(rater)
            answered = set(rater.replies.values_list("prompt__game", "prompt__condition", "number"))
        return [
            (key, number)
            for number in range(1, self.samples + 1)
            for key in self.prompts
            if (*key, number) not in answered
        ]

    def _require_same(self, rater: StoredRater) -> None:
        """One rater's samples must be alike. One with no reply yet can still be put right."""
        if rater.source != StoredRater.Source.ASKED or rater.study != self.study:
            raise Refused(
                f"There is already a rater named {quoted(rater.name)}, which was not asked about "
                f"{self.study.slug}. Use another name, or delete that one."
            )
        if rater.request != self.request and rater.replies.exists():
            raise Refused(
                f"{rater} was asked with {quoted(rater.request, 300)}. "
                "Give the same model and parameters, or use another name."
            )
        for prompt in rater.prompts.exclude(replies=None):
            if self.prompts.get((prompt.game, prompt.condition), prompt.text) != prompt.text:
                raise Refused(f"{rater} was asked about {prompt} in other words. Use another name.")


def active_job(name: str) -> Job | None:
    rater = named(name)
    return rater.jobs.filter(status=Job.Status.ACTIVE).first() if rater else None


def queue_asking(asking: Asking) -> Job:
    """The job that gets the missing replies. If the same one is active, as after a kill, that."""
    address = chat.address()
    rater = named(asking.name) or _new_rater(asking)
    same_for_all = {"address": chat.without_key(address), "timeout": asking.timeout}
    title = f"Ask {rater} for {asking.samples} of each of {len(asking.prompts)} prompts"
    active = active_job(asking.name)
    if active:
        if active.title != title or rater.request != asking.request:
            raise Refused(
                f"Job {active.pk} ({active}) is active. Repeat its command, or cancel it."
            )
        return active
    _delete_stopped_jobs(rater)
    missing = asking.missing()
    prompt_ids = _store_prompts(rater, asking.prompts)
    chunks = [
        {"prompt_id": prompt_ids[key], "number": number, **same_for_all} for key, number in missing
    ]
    draft = draft_job(JOB_KIND, title, chunks)
    with transaction.atomic():
        # This update is the lock, under which only one of two commands finds no job.
        StoredRater.objects.filter(pk=rater.pk).update(
            request=asking.request, about=_about(asking), failures=0
        )
        if rater.jobs.exists():
            raise Refused(f"Another command has just begun to ask {rater}.")
        rater.jobs.add(start_job(draft))
    return draft


def _new_rater(asking: Asking) -> StoredRater:
    source = StoredRater.Source.ASKED
    return store_raters({asking.name: []}, source=source, study=asking.study)[0]


def _about(asking: Asking) -> str:
    model = asking.request["model"]
    return f"The language model {model}, asked the questions of {asking.study.slug}."


def _delete_stopped_jobs(rater: StoredRater) -> None:
    """Or a retry could run one beside the new job. A reply that is on its way comes first."""
    for job in rater.jobs.exclude(status=Job.Status.ACTIVE):
        begun = job.chunks.filter(done=False, attempts__gt=0)
        while begun.filter(leased_until__gt=timezone.now()).exists():
            time.sleep(0.2)
        delete_job(job)


def _store_prompts(rater: StoredRater, prompts: Prompts) -> dict[tuple[str, str], int]:
    for portion in portions_to_write(prompts.items(), _PROMPTS_AT_ONCE):
        Prompt.objects.bulk_create(
            [
                Prompt(rater=rater, game=game, condition=condition, text=text)
                for (game, condition), text in portion
            ],
            update_conflicts=True,
            unique_fields=["rater", "game", "condition"],
            update_fields=["text"],
        )
    stored = rater.prompts.values_list("game", "condition", "pk")
    return {(game, condition): pk for game, condition, pk in stored}


def can_ask_here() -> bool:
    """A server with no address leaves the job to the command. With a broker, none would run it."""
    return bool(settings.CHAT_URL or settings.REDIS_URL)


def ask(*, prompt_id: int, number: int, address: str, timeout: float) -> None:
    prompt = Prompt.objects.select_related("rater").filter(pk=prompt_id).first()
    if not prompt or prompt.replies.filter(number=number).exists():
        return
    rater = prompt.rater
    if rater.paused_until and rater.paused_until > timezone.now():
        _wait(rater, rater.paused_until)
    _require_address(address)
    try:
        body = chat.send(prompt.text, rater.request, timeout)
    except chat.Rejected as cause:
        raise CannotFinish(str(cause)) from None
    except chat.Unavailable as cause:
        _pause(rater, cause)
    _store_reply(prompt, number, body)
    _stop_if_none_can_be_read(rater)


def _require_address(expected: str) -> None:
    """A job's own address is only compared. Requests go where this process's environment says."""
    try:
        if chat.without_key(chat.address()) != expected:
            raise InputError("Its FIRSTPLAY_CHAT_URL differs from that of the job's command.")
    except InputError as error:
        raise CannotFinish(f"A worker cannot ask the model. {error}") from None


def _pause(rater: StoredRater, cause: chat.Unavailable) -> NoReturn:
    """All of the job waits. Requests that fail together count as one failure."""
    row = StoredRater.objects.filter(pk=rater.pk)
    if rater.failures >= len(PAUSES):
        row.update(failures=0)
        raise CannotFinish(f"After {len(PAUSES) + 1} failures in a row: {cause}")
    seconds = PAUSES[rater.failures] if cause.retry_after is None else cause.retry_after
    if seconds > LONGEST_PAUSE:
        raise CannotFinish(f"{cause} It asks for a pause of {seconds / 60:,.0f} minutes.")
    until = timezone.now() + timedelta(seconds=seconds)
    row.filter(failures=rater.failures).update(failures=F("failures") + 1)
    row.exclude(paused_until__gt=until).update(paused_until=until)
    logger.warning("Asking %s again in %.0f s. %s", rater, seconds, cause)
    _wait(rater, until)


def _wait(rater: StoredRater, until: datetime) -> NoReturn:
    """With the other chunks, or workers would spend the pause claiming each and giving it back."""
    claimable(Q(pk__in=rater.jobs.all())).update(leased_until=until)
    raise NotYet


def _store_reply(prompt: Prompt, number: int, body: str) -> None:
    reading = read_reply(body, SLIDERS[prompt.condition])
    values = dict(reading.values)
    if "win" in values:
        values["payoff"] = payoff_of(values["win"], values["draw"])
    reply = Reply(prompt=prompt, number=number, problem=reading.problem)
    reply.body = _storable(body)
    reply.text = _storable(reading.text)
    try:
        with transaction.atomic():
            reply.save()
            if values:
                prompt.rater.samples.create(game=prompt.game, **values)
            StoredRater.objects.filter(pk=prompt.rater_id).update(failures=0)
    except IntegrityError:
        logger.info("A reply came for a rater that has it already, or that was deleted")


def _storable(text: str) -> str:
    return chat.without_key(_UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text))


def _stop_if_none_can_be_read(rater: StoredRater) -> None:
    if rater.samples.exists() or rater.replies.count() != TRIAL_REPLIES:
        return
    if Chunk.objects.filter(job__in=rater.jobs.all(), done=False).count() > 1:
        raise CannotFinish(
            f"None of the first {TRIAL_REPLIES} replies could be read. Look at them on the "
            "rater's page. To go on all the same, repeat the command."
        )
