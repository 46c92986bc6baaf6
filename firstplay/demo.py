from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from experiments.blocks.registry import tasks_of
from experiments.design.lifecycle import open_study
from experiments.design.presets import play_study, rating_study, watch_study
from experiments.models import Study
from experiments.participation.simulated import queue_participants
from experiments.tasks.play.settings import Opponents
from firstplay.home import kept_secret
from groundwork.jobs.queue import NotYet, queue_job

RESEARCHER = "researcher"
JOB_KIND = "open_demo"

# How to create each, and how many simulated participants it gets.
STUDIES: dict[str, tuple[Callable[..., Study], int]] = {
    "demo-rating": (partial(rating_study, "both", title="Demo: judge new games"), 24),
    "demo-play": (
        partial(
            play_study,
            "both",
            title="Demo: play new games",
            opponents=Opponents.FALLBACK,
            lobby_seconds=60,  # enough to take a second window through the quiz
        ),
        4,
    ),
    "demo-watch": (partial(watch_study, "both", title="Demo: watch model self-play"), 8),
}


def ensure_researcher() -> tuple[User, str | None]:
    """The demo's account, with its generated password unless that has been changed since."""
    password = kept_secret(settings.HOME / "demo-password", size=12)
    user = User.objects.filter(username=RESEARCHER).first()
    if user is None:
        return User.objects.create_superuser(RESEARCHER, password=password), password
    return user, password if user.check_password(password) else None


@transaction.atomic
def create_missing_studies(owner: User) -> list[Study]:
    """Return the new ones, which their jobs will fill. Studies that exist are left as they are."""
    created = []
    for slug, (create, _) in STUDIES.items():
        if not Study.objects.filter(slug=slug).exists():
            study = create(slug=slug, owner=owner)
            try:
                open_and_fill(slug=slug)
            except NotYet:
                title = f"Opening {slug} once its matches have been played"
                study.jobs.add(queue_job(JOB_KIND, title, [{"slug": slug}]))
            created.append(study)
    return created


@transaction.atomic
def open_and_fill(*, slug: str) -> None:
    """Unless the study has been opened, renamed or deleted meanwhile."""
    drafts = Study.objects.filter(slug=slug, status=Study.Status.DRAFT)
    study = drafts.select_for_update(no_key=True).first()
    if not study:
        return
    if any(task.is_preparing() for task in tasks_of(study)):
        raise NotYet
    open_study(study)
    _, simulated = STUDIES[slug]
    queue_participants(study, simulated)
