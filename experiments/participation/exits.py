"""Leaving a study: what it earns, and the page that says so."""

import logging
from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import quote

from django.utils import timezone
from django.utils.translation import gettext

from experiments.blocks.registry import task_of
from experiments.blocks.task import Json
from experiments.blocks.texts import filled, labels_of, to_html
from experiments.models import Exit, Identity, Participant, Study
from experiments.models.money import REWARD, major_units
from experiments.recruiting.ledger import besides_the_reward, owe_for_exit
from experiments.recruiting.recruiters import PROLIFIC, recruiter_of
from groundwork.languages.formats import fill, format_money

logger = logging.getLogger(__name__)


def leave(participant: Participant, reason: str) -> None:
    """End the study for a participant whom the caller has locked. The first exit is final."""
    if participant.exit:
        return
    participant.exit = reason
    participant.exited_at = timezone.now()
    participant.version += 1
    participant.save(update_fields=["exit", "exited_at", "version"])
    if participant.kind == Participant.Kind.HUMAN:
        owe_for_exit(participant)
        logger.info("%s left %s: %s", participant, participant.study, reason)


def earn_exit(participant: Participant, reason: str) -> None:
    """Enter an exit's pay for a locked participant who still has some questions before it."""
    participant.earned_exit = reason
    participant.save(update_fields=["earned_exit"])
    owe_for_exit(participant)


def show_exit(
    study: Study,
    reason: str,
    identity: Identity | None,
    *,
    real: bool = True,
    message: str | None = None,
) -> Json:
    """For a visitor who is given no place. A `message` replaces the exit's own."""
    way_out = study.exits.get(reason=reason)
    said = to_html(message) if message else _message(way_out)
    html = said + _sentences(_what_to_do(way_out))
    return {"reason": reason, "html": html, **_receipt(way_out, identity, real=real)}


def show_own_exit(participant: Participant) -> Json:
    study = participant.study
    paid_as = study.exits.get(reason=participant.paid_as)
    html = (
        _message(study.exits.get(reason=participant.exit))
        + disclosures_to(participant)
        + _sentences(_earnings(participant))
        + _sentences(_what_to_do(paid_as))
    )
    identity = getattr(participant, "identity", None)
    real = participant.kind == Participant.Kind.HUMAN
    return {"reason": participant.exit, "html": html, **_receipt(paid_as, identity, real=real)}


def disclosures_to(participant: Participant) -> str:
    """HTML, such as that their opponent was a program."""
    blocks = participant.study.blocks_in_use
    said = [task_of(block.as_in(participant.levels)).disclosure(participant) for block in blocks]
    return "".join(dict.fromkeys(said))


def _message(way_out: Exit) -> str:
    return to_html(filled(way_out.message, way_out.study))


def _sentences(sentences: Iterator[str]) -> str:
    return to_html(" ".join(sentences))


def _earnings(participant: Participant) -> Iterator[str]:
    """From the ledger, so that the page promises exactly what the lists pay."""
    study = participant.study
    labels = labels_of(study)
    reward = participant.ledger.filter(reason=REWARD).first()
    if reward and not recruiter_of(study).gives_credit:
        yield fill(labels["exit.reward"], {"amount": _money(reward.amount, reward.currency, study)})
    extra = besides_the_reward(participant)
    if extra > 0:
        yield fill(labels["exit.extra"], {"amount": _money(extra, study.currency, study)})


def _money(minor_units: int, currency: str, study: Study) -> str:
    return format_money(Decimal(major_units(minor_units)), currency, study.language)


def _what_to_do(way_out: Exit) -> Iterator[str]:
    labels = labels_of(way_out.study)
    recruiter = recruiter_of(way_out.study)
    if recruiter == PROLIFIC:
        yield labels["exit.submit" if way_out.earns_reward else "exit.give_back"]
    elif recruiter.gives_credit and not way_out.earns_reward:
        yield labels["exit.no_credit"]
    elif recruiter.gives_credit:
        yield labels["exit.credit" if way_out.return_url else "exit.credit_by_hand"]


def _receipt(way_out: Exit, identity: Identity | None, *, real: bool) -> Json:
    """A preview gets no real code, because its link can be passed around."""
    if not real:
        return {"code": way_out.code and gettext("PREVIEW"), "url": ""}
    values = {
        "code": way_out.code,
        "person": identity.person_id if identity else "",
        "study": identity.recruiter_study_id if identity else "",
        "submission": identity.submission_id if identity else "",
    }
    url = fill(way_out.return_url, {name: quote(text, safe="") for name, text in values.items()})
    return {"code": way_out.code, "url": url}
