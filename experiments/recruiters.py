"""Presets for the sites that send participants. A study's person parameter says which it uses."""

import secrets
from dataclasses import dataclass

from django.db import transaction

from experiments.models import Study

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # without look-alikes


@dataclass(frozen=True)
class Recruiter:
    name: str
    advice: str
    params: tuple[str, str, str] = ("", "", "")  # for the person, the study and the submission
    placeholder: str = ""  # what its link holds for each; none if it adds them by itself
    return_url: str = ""  # if it takes codes of our choosing
    id_shape: str = ""  # a regular expression; other ids are flagged
    has_codes: bool = True


OPEN = Recruiter(
    "An open link",
    "Anybody with the link can take part, more than once, and cannot be paid by batch.",
    has_codes=False,
)
SONA = Recruiter(
    "SONA",
    "Paste the link as the study URL. Paste SONA's client-side completion URL as the return URL "
    "of the completed exit, with {person} in place of its XXXX.",
    ("survey_code", "", ""),
    "%SURVEY_CODE%",
    has_codes=False,
)
RECRUITERS = {
    "open": OPEN,
    "prolific": Recruiter(
        "Prolific",
        "Paste the link as the study URL, and add each code there as a completion code. Let only "
        "the completed code approve a submission: the other exits' amounts are paid by batch.",
        ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"),
        "{{%NAME%}}",
        "https://app.prolific.com/submissions/complete?cc={code}",
        "^[0-9a-f]{24}$",
    ),
    "connect": Recruiter(
        "CloudResearch Connect",
        "Paste the link as the project URL; Connect adds the ids. Paste the code or the redirect "
        "URL that it gives you for each exit.",
        ("participantId", "projectId", "assignmentId"),
    ),
    "sona": SONA,
}
CHOICES = [(key, recruiter.name) for key, recruiter in RECRUITERS.items()]
_OTHER = Recruiter(
    "Another recruiter",
    "Replace each [name] in the link with the recruiter's placeholder for that id.",
    placeholder="[NAME]",
)


def recruiter_of(study: Study) -> Recruiter:
    return next((one for one in RECRUITERS.values() if one.params[0] == study.person_param), _OTHER)


def link_to_paste(study: Study, site: str) -> str:
    placeholder = recruiter_of(study).placeholder
    names = filter(None, (study.person_param, study.study_param, study.submission_param))
    query = "&".join(f"{name}={placeholder.replace('NAME', name)}" for name in names)
    return site + study.entry_path + (f"?{query}" if placeholder else "")


@transaction.atomic
def use_recruiter(study: Study, recruiter: Recruiter) -> None:
    study.lock()  # the first participant may be arriving right now
    study.require_unfrozen()
    study.recruiter = next(key for key in RECRUITERS if RECRUITERS[key] == recruiter)
    study.person_param, study.study_param, study.submission_param = recruiter.params
    study.save()
    renew_codes(study)


def renew_codes(study: Study) -> None:
    """A code and a return URL for each exit; empty ones where the recruiter must supply them."""
    url = recruiter_of(study).return_url
    for way_out in study.exits.all():
        way_out.code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(8)) if url else ""
        way_out.return_url = url
        way_out.save()


def recruiter_named_by(person_param: object) -> str:
    """For a design file that has link parameters, but names no recruiter."""
    keys = (key for key, recruiter in RECRUITERS.items() if recruiter.params[0] == person_param)
    return next(keys, Study.Recruiter.OTHER.value)
