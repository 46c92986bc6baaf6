"""What the paper's two studies have in common."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from experiments.models import Study
from experiments.published.source import CITATION
from groundwork.errors import Refused


@transaction.atomic
def import_once(
    slug: str, title: str, create: Callable[..., Study], fill: Callable[[Study], None]
) -> tuple[Study, bool]:
    """Return the study, and whether it is new."""
    existing = Study.objects.filter(slug=slug).first()
    if existing:
        if not existing.citation:
            raise Refused(f"Another study is named {slug}. Rename it, then import again.")
        return existing, False
    title = f"Collins et al. (2026): {title}"
    study = create("both", slug=slug, title=title, citation=CITATION, status=Study.Status.CLOSED)
    fill(study)
    Study.objects.filter(pk=study.pk).update(frozen_at=timezone.now())
    return study, True
