from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from experiments.design.lifecycle import open_study
from experiments.design.presets import play_study, rating_study, watch_study
from experiments.models import Study
from experiments.participation.simulated import queue_participants
from experiments.tasks.play.settings import Opponents
from firstplay.home import kept_secret
from groundwork.jobs.chunks import run_next_chunk

RESEARCHER = "researcher"


def _create_watch_study(**fields: Any) -> Study:
    """Its matches are played at once, because it cannot open without them."""
    study = watch_study("both", title="Demo: watch model self-play", **fields)
    for job in study.jobs.all():
        while run_next_chunk(Q(pk=job.pk)):
            pass
    return study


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
    "demo-watch": (_create_watch_study, 8),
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
    for slug, (create, simulated) in STUDIES.items():
        if not Study.objects.filter(slug=slug).exists():
            study = create(slug=slug, owner=owner)
            open_study(study)
            queue_participants(study, simulated)
            created.append(study)
    return created
