"""What an entry link says: who sent the person, or that it is a researcher's preview."""

import re
from collections.abc import Mapping
from datetime import timedelta

from django.core import signing
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode

from experiments.errors import Forbidden
from experiments.models import Identity, Study
from games import InputError

MAX_ID_LENGTH = 200
PREVIEW_LIFETIME = timedelta(days=7)
_PREVIEW_PARAM = "preview"
# As in {{%PROLIFIC_PID%}}, %SURVEY_CODE%, ${id} or [id], when the recruiter has not filled it in.
_PLACEHOLDER = re.compile(r"[{}%<>\[\]]")


def simplified(recruiter_id: str) -> str:
    return "".join(recruiter_id.split()).casefold()


def hashed(person_key: str) -> str:
    """What erasure leaves of an id. It holds a space, so that no link can pass for it."""
    return f"erased {salted_hmac('firstplay.erased', person_key, algorithm='sha256').hexdigest()}"


def read_identity(study: Study, params: Mapping[str, str]) -> Identity | None:
    """The recruiter's ids, not yet saved; None for an open link."""
    if not study.person_param:
        return None
    person = _read_id(study.person_param, params)
    return Identity(
        study=study,
        person_key=simplified(person),
        person_id=person,
        recruiter_study_id=_read_id(study.study_param, params),
        submission_id=_read_id(study.submission_param, params),
    )


def _read_id(name: str, params: Mapping[str, str]) -> str:
    if not name:
        return ""
    value = " ".join(params.get(name, "").split())
    if not value:
        problem = "is missing"
    elif _PLACEHOLDER.search(value):
        problem = "was not filled in"
    elif len(value) > MAX_ID_LENGTH or not value.isprintable():
        problem = f"is not a printable id of at most {MAX_ID_LENGTH} characters"
    else:
        return value
    raise InputError(
        f"This link is incomplete: its {name} {problem}. "
        "Please go back to the site that sent you here, and open the study from there."
    )


def preview_path(study: Study, condition: str) -> str:
    """With no condition, one is assigned as usual."""
    signed = _signer(study).sign(condition)
    return f"{study.entry_path}?{urlencode({_PREVIEW_PARAM: signed})}"


def read_preview(study: Study, params: Mapping[str, str]) -> str | None:
    """The condition to preview; None if this is no preview link."""
    if _PREVIEW_PARAM not in params:
        return None
    try:
        return _signer(study).unsign(params[_PREVIEW_PARAM], max_age=PREVIEW_LIFETIME)
    except signing.BadSignature:
        raise Forbidden("This preview link has expired. Get a new one in admin.") from None


def _signer(study: Study) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"preview-{study.pk}")
