from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from experiments.lifecycle import open_study
from experiments.models import Study
from experiments.rating.presets import create_study
from experiments.simulated import queue_participants
from firstplay.home import kept_secret
from modeling.models import Job

RESEARCHER = "researcher"
STUDIES = ["demo-rating"]
_SIMULATED_PARTICIPANTS = 24  # enough to cover every game once in each condition


def ensure_researcher() -> tuple[User, str | None]:
    """The demo's account, with its generated password unless that has been changed since."""
    password = kept_secret(settings.HOME / "demo-password", size=12)
    user = User.objects.filter(username=RESEARCHER).first()
    if user is None:
        return User.objects.create_superuser(RESEARCHER, password=password), password
    return user, password if user.check_password(password) else None


@transaction.atomic
def create_missing_studies(owner: User) -> list[Job]:
    """Return the jobs that fill the new ones. Studies that exist are left as they are."""
    if Study.objects.filter(slug="demo-rating").exists():
        return []
    study = create_study("both", slug="demo-rating", title="Demo: judge new games", owner=owner)
    open_study(study)
    return queue_participants(study, _SIMULATED_PARTICIPANTS)
