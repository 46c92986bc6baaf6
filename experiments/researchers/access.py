"""Who may do what with a study, in admin and in the API alike."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from experiments.blocks.registry import installed_tasks
from experiments.models import Study
from experiments.models.study import StudyQuerySet

RESEARCHERS = "Researchers"
SEE_IDS = "experiments.see_recruiter_ids"


def may(user: Any, verb: str, kind: str = "") -> bool:
    """The right is for all studies, or only for those of one kind."""
    if user.has_perm(f"experiments.{verb}_study"):
        return True
    return bool(kind and user.has_perm(f"experiments.{verb}_{kind}_study"))


def may_any(user: Any, verb: str) -> bool:
    """Whether they have the right for at least one kind of study."""
    return any(may(user, verb, kind) for kind in installed_tasks())


def readable_studies(user: Any) -> StudyQuerySet:
    studies = Study.objects.visible_to(user)
    kinds = set(studies.values_list("kind", flat=True))
    allowed = [kind for kind in kinds if may(user, "view", kind) or may(user, "change", kind)]
    return studies.filter(kind__in=allowed)


def study_for(user: Any, slug: str, *, change: bool) -> Study:
    """Somebody else's study looks like none at all."""
    study = get_object_or_404(Study.objects.visible_to(user), slug=slug)
    if not may(user, "change", study.kind):
        require(user, "change" if change else "view", study.kind)
    return study


def require(user: Any, verb: str, kind: str) -> None:
    if not may(user, verb, kind):
        raise PermissionDenied(
            f"Your account may not {verb} {kind} studies. "
            f"A superuser can add you to the group “{RESEARCHERS}”."
        )


def owns(user: Any, study: Study) -> bool:
    """Only an owner hands a study over or deletes it. A superuser counts as one."""
    return bool(user.is_superuser or study.owner_id == user.pk)


def require_ids(user: Any) -> None:
    if not user.has_perm(SEE_IDS):
        raise PermissionDenied(
            "This needs the group “Recruiter ids”. A superuser can add you to it."
        )
