import re
from typing import Any

from django.db import migrations
from django.db.models import Q
from django.db.models.functions import TruncDay

_RECRUITERS = {
    "": "open",
    "PROLIFIC_PID": "prolific",
    "participantId": "connect",
    "survey_code": "sona",
}


def name_recruiters(apps: Any, schema_editor: Any) -> None:
    """The person parameter used to say which it was."""
    studies = apps.get_model("experiments", "Study").objects
    studies.update(recruiter="other")
    for person_param, recruiter in _RECRUITERS.items():
        studies.filter(person_param=person_param).update(recruiter=recruiter)
    gives_credit = Q(study__recruiter="sona", return_url__contains="{person}")
    exits = apps.get_model("experiments", "Exit").objects
    exits.filter(Q(reason="completed") | gives_credit).update(earns_reward=True)


def clean_person_keys(apps: Any, schema_editor: Any) -> None:
    """Links are read without their junk, and must still find whoever consented with it."""
    identities = apps.get_model("experiments", "Identity").objects
    for identity in identities.filter(participant__erased_at=None).select_related("study"):
        bare = re.split(r"[?#]|&(?=[\w;]+=)", identity.person_id)[0]
        bare = bare.rstrip(".,;:!/&)\"'” ").lstrip("(\"'“")
        shape = "[0-9]+( [0-9]+)*" if identity.study.recruiter == "sona" else "[0-9a-f]{24}"
        before_words = re.match(f"{shape}(?![0-9a-z])", bare, re.IGNORECASE)
        key = "".join((before_words[0] if before_words else bare).split()).casefold()
        if key and not identities.filter(study=identity.study_id, person_key=key).exists():
            identities.filter(pk=identity.pk).update(person_key=key)


def forget_times_of_the_erased(apps: Any, schema_editor: Any) -> None:
    ledger = apps.get_model("experiments", "LedgerEntry").objects
    ledger.filter(participant__erased_at__isnull=False).update(created_at=None)
    studies = apps.get_model("experiments", "Study").objects
    for study in studies.exclude(frozen_at=None):
        first = study.participants.filter(kind="human").order_by("pk").first()
        if first and first.erased_at:  # the study froze at the moment of their consent
            studies.filter(pk=study.pk).update(frozen_at=TruncDay("frozen_at"))


class Migration(migrations.Migration):
    dependencies = [("experiments", "0006_recruiter_and_earned_pay")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (name_recruiters, clean_person_keys, forget_times_of_the_erased)
    ]
