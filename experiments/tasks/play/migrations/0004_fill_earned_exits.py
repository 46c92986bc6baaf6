from typing import Any

from django.db import migrations
from django.db.models import Q


def note_earned_exits(apps: Any, schema_editor: Any) -> None:
    """For those whose pair was cut short, and who have not left yet."""
    people = apps.get_model("experiments", "Participant").objects
    cut_short = people.filter(exit="", steps__name="cut_short")
    for ending, reason in (("abandoned", "partner_left"), ("stopped", "technical_fault")):
        cut_short.filter(player__pair__ending=ending).update(earned_exit=reason)


def forget_times_of_the_erased(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("play", model).objects

    players = rows("Player").filter(participant__erased_at__isnull=False)
    players.update(queued_at=None, ready_at=None, seen_at=None, answered_at=None, answer_by=None)
    played = rows("Match").filter(Q(first__in=players) | Q(second__in=players))
    pairs = rows("Pair").filter(pk__in=played.values("pair"))
    pairs.update(formed_at=None, resumed_at=None, ended_at=None)
    played.update(started_at=None, moved_at=None, ended_at=None)
    rows("Move").filter(match__in=played).update(played_at=None)
    rows("DrawOffer").filter(match__in=played).update(offered_at=None, closed_at=None)


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0007_fill_recruiter_and_earned_pay"),
        ("play", "0003_cause_of_an_ending"),
    ]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (note_earned_exits, forget_times_of_the_erased)
    ]
