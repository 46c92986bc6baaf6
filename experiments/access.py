"""Who may do what with a study, in admin and in the API alike."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from experiments.models import Study

SEE_IDS = "experiments.see_recruiter_ids"


def may(user: Any, verb: str, kind: str) -> bool:
    return bool(user.has_perm(f"{kind}.{verb}_{kind}study"))


def study_for(user: Any, slug: str, *, change: bool) -> Study:
    """Somebody else's study looks like none at all."""
    study = get_object_or_404(Study.objects.visible_to(user), slug=slug)
    if not (may(user, "change", study.kind) or (may(user, "view", study.kind) and not change)):
        raise PermissionDenied
    return study


def require_ids(user: Any) -> None:
    if not user.has_perm(SEE_IDS):
        raise PermissionDenied(
            "This needs the group “Recruiter ids”. A superuser can add you to it."
        )
