"""What an entry link says: who sent the person, or that it is a researcher's preview."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.core import signing
from django.db.models import QuerySet
from django.utils.http import urlencode
from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import read
from experiments.models import Identity, Participant, Study
from experiments.models.recruiter_ids import simplified
from experiments.models.study import UNFINISHED
from groundwork.errors import Forbidden, InputError, Refused, UnknownLink
from groundwork.queries import prepared

Params = Mapping[str, str]

MAX_ID_LENGTH = 200
PREVIEW_LIFETIME = timedelta(days=7)
_PREVIEW_PARAM = "preview"
# As in {{%PROLIFIC_PID%}}, %SURVEY_CODE%, ${id} or [id], when the recruiter has not filled it in.
_PLACEHOLDER = re.compile(r"[{}%<>\[\]]")
_UNFILLED = re.compile(r"\$?[{%<\[]+\w+[}%>\]]+")
_NEXT_PARAM = re.compile(r"[?#]|&(?=[\w;]+=)")
_OPENING = "(\"'“"
_CLOSING = ".,;:!/&)]>\"'” "
_HEXADECIMAL_ID = re.compile(r"[0-9a-f]{24}(?=[^0-9a-z])", re.IGNORECASE)  # and words after it
_NUMERIC_ID = re.compile(r"[0-9]+( [0-9]+)*(?![0-9a-z])", re.IGNORECASE)


def without_junk(recruiter_id: str) -> str:
    """Without what mail, chat and trackers stick to the end of a link."""
    visible = "".join(sign for sign in recruiter_id if unicodedata.category(sign) != "Cf")
    bare = _NEXT_PARAM.split(visible)[0].strip().rstrip(_CLOSING).lstrip(_OPENING)
    hexadecimal = _HEXADECIMAL_ID.match(bare)
    return hexadecimal[0] if hexadecimal else bare


def read_key(data: Any) -> str:
    """The browser's random name for one visit."""
    key = serializers.RegexField(r"\A[A-Za-z0-9_-]{22,64}\Z")  # too long to guess
    return str(read(data, {"key": key})["key"])


def key_in_use() -> Refused:
    return Refused(gettext("This page was opened for somebody else. Please open your link afresh."))


def find_identity(claimed: Identity | None) -> Identity | None:
    """The stored one of the same person."""
    if claimed is None:
        return None
    for stored in _identities(claimed.study.pk, claimed.person_key):
        stored.study = claimed.study
        return stored
    return None


@prepared
def _identities(study_id: int, person_key: str) -> QuerySet[Identity]:
    return Identity.objects.filter(study=study_id, person_key=person_key)


def read_arrival(study: Study, params: Params) -> Identity | None:
    """The recruiter's ids, not yet saved; None for an open link."""
    if study.status in (Study.Status.DRAFT, UNFINISHED):
        raise UnknownLink(gettext("This study has not opened yet."))
    if not study.person_param:
        return None
    params = _untangled(params)
    person = _read_id(study.person_param, params)
    number = _NUMERIC_ID.match(person)
    if number and study.recruiter == Study.Recruiter.SONA:  # other sites' ids may go on after one
        person = number[0]
    return Identity(
        study=study,
        person_key=simplified(person),
        person_id=person,
        recruiter_study_id=_read_id(study.study_param, params),
        submission_id=_read_id(study.submission_param, params),
    )


def _untangled(params: Params) -> dict[str, str]:
    """Read `&amp;` as `&`, and a second `?` as well. A later value replaces an earlier one."""
    untangled = {}
    for name, value in params.items():
        for part in _NEXT_PARAM.split(f"{name}={value}"):
            key, equals, text = part.partition("=")
            if equals:
                untangled[key.rpartition("amp;")[2]] = text
    return untangled


def _read_id(name: str, params: Params) -> str:
    if not name:
        return ""
    value = " ".join(without_junk(params.get(name, "")).split())
    if not value:
        problem = gettext("This link is incomplete: its %(name)s is missing.")
    elif _PLACEHOLDER.search(value):
        problem = gettext("This link is incomplete: its %(name)s was not filled in.")
    elif len(value) > MAX_ID_LENGTH or not value.isprintable():
        problem = gettext(
            "This link is incomplete: its %(name)s is not a printable id "
            "of at most %(most)s characters."
        )
    else:
        return value
    cause = problem % {"name": name, "most": MAX_ID_LENGTH}
    advice = gettext(
        "Please go back to the site that sent you here, and open the study from there."
    )
    raise InputError(f"{cause} {advice}")


def keep_link_values(participant: Participant, params: Params) -> None:
    """A parameter that is missing or was not filled in turns nobody away, and has no value."""
    given = _untangled(params) if participant.study.link_params else {}
    for name in participant.study.link_names:
        value = "".join(filter(str.isprintable, given.get(name, ""))).strip()
        if value and not _UNFILLED.fullmatch(value):
            participant.link_values.create(name=name, value=value[:MAX_ID_LENGTH])


def preview_path(study: Study, arm: str) -> str:
    """With no arm, one is drawn as usual."""
    signed = _signer(study).sign(arm)
    return f"{study.entry_path}?{urlencode({_PREVIEW_PARAM: signed})}"


def read_preview(study: Study, params: Params) -> str | None:
    """The arm to preview; None if this is no preview link."""
    if _PREVIEW_PARAM not in params:
        return None
    try:
        return _signer(study).unsign(params[_PREVIEW_PARAM], max_age=PREVIEW_LIFETIME)
    except signing.BadSignature:
        raise Forbidden(gettext("This preview link has expired. Get a new one in admin.")) from None


def _signer(study: Study) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"preview-{study.pk}")
