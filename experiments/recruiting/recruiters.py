"""The sites that send participants, and what each needs of a study."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction

from experiments.models import Exit, Listing, Study
from experiments.models.choices import CUT_SHORT
from groundwork.errors import Refused

PROLIFIC_APPROVES_AFTER = timedelta(days=21)
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # without look-alikes


@dataclass(frozen=True)
class Recruiter:
    key: Study.Recruiter
    advice: str
    params: tuple[str, str, str] = ("", "", "")  # for the person, the study and the submission
    placeholder: str = ""  # what its link holds for each; none if it adds them by itself
    return_url: str = ""  # if it takes codes of our choosing
    id_shape: str = ""  # a regular expression; other ids are flagged, and kept out of lists
    has_codes: bool = True
    gives_credit: bool = False  # in place of money
    fee_percent: float = 0  # on rewards and bonuses, at its academic rate and before tax
    longest_list: int | None = None
    paying_advice: str = "Pay each person in a list their amount."

    @property
    def name(self) -> str:
        return str(self.key.label)


OPEN = Recruiter(
    Study.Recruiter.OPEN,
    "Anybody with the link can take part, more than once, and cannot be paid by batch.",
    has_codes=False,
    paying_advice="An open link gives no ids for a list. Pay by hand, and record it below.",
)
PROLIFIC = Recruiter(
    Study.Recruiter.PROLIFIC,
    "Paste the link as the study URL. Add each code below as a completion code, with the action "
    "beside it.",
    ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"),
    "{{%NAME%}}",
    "https://app.prolific.com/submissions/complete?cc={code}",
    "^[0-9a-f]{24}$",
    fee_percent=33.3,
    longest_list=200,
    paying_advice="Paste a list into the bulk bonus payment of its Prolific study.",
)
CONNECT = Recruiter(
    Study.Recruiter.CONNECT,
    "Paste the link as the project URL; Connect adds the ids. Paste the code or the redirect "
    "URL that it gives you for each exit.",
    ("participantId", "projectId", "assignmentId"),
    fee_percent=25,
)
SONA = Recruiter(
    Study.Recruiter.SONA,
    "Paste the link as the study URL. Paste SONA's client-side completion URL as the return URL "
    "of each exit that earns credit, with {person} in place of its XXXX.",
    ("survey_code", "", ""),
    "%SURVEY_CODE%",
    has_codes=False,
    gives_credit=True,
    paying_advice="SONA pays no money. A list names people by survey code, for you to pay.",
)
OTHER = Recruiter(
    Study.Recruiter.OTHER,
    "Name its link parameters below. In the link, replace each [name] with the recruiter's "
    "placeholder for that id.",
    ("id", "", ""),
    "[NAME]",
)
RECRUITERS = {
    recruiter.key.value: recruiter for recruiter in (OPEN, PROLIFIC, CONNECT, SONA, OTHER)
}
CHOICES = Study.Recruiter.choices


def recruiter_of(study: Study) -> Recruiter:
    return RECRUITERS[study.recruiter]


def link_to_paste(study: Study, site: str) -> str:
    placeholder = recruiter_of(study).placeholder
    names = filter(None, (study.person_param, study.study_param, study.submission_param))
    query = "&".join(f"{name}={placeholder.replace('NAME', name)}" for name in names)
    return site + study.entry_path + (f"?{query}" if placeholder else "")


@transaction.atomic
def use_recruiter(study: Study, recruiter: Recruiter) -> None:
    study.lock()  # the first participant may be arriving right now
    study.require_unfrozen()
    if Listing.objects.filter(study=study).exists():
        raise Refused("The study is linked to one on Prolific. Unlink that draft, or make a clone.")
    if recruiter.gives_credit != recruiter_of(study).gives_credit:
        # Credit comes only by the recruiter's reward; money can come by batch.
        study.exits.filter(reason__in=CUT_SHORT).update(
            earns_reward=recruiter.gives_credit,
            amount=0 if recruiter.gives_credit else study.reward,
        )
    study.recruiter = recruiter.key.value
    study.person_param, study.study_param, study.submission_param = recruiter.params
    study.save()
    renew_codes(study)


def renew_codes(study: Study) -> None:
    for way_out in study.exits.all():
        renew_code(way_out)


def renew_code(way_out: Exit) -> None:
    """Its code and its return URL stay empty where the recruiter must supply them."""
    url = recruiter_of(way_out.study).return_url
    way_out.code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(8)) if url else ""
    way_out.return_url = url
    way_out.save()


def recruiter_named_by(person_param: object) -> str:
    """For a design file that has link parameters, but names no recruiter."""
    keys = (key for key, recruiter in RECRUITERS.items() if recruiter.params[0] == person_param)
    return next(keys, OTHER.key.value)


def unfair_exits(study: Study, reasons: Collection[str]) -> list[str]:
    """A warning for each of these exits that gives less than completing does."""
    found = []
    for way_out in study.exits.filter(reason__in=reasons, earns_reward=False):
        if recruiter_of(study).gives_credit:
            found.append(f"The exit “{way_out}” earns no credit, though the person did no wrong.")
        elif way_out.amount < study.reward:
            found.append(
                f"The exit “{way_out}” pays {way_out.amount}, which is less than the reward."
            )
    return found
