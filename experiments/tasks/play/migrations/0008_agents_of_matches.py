from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def note_agents(apps: Any, schema_editor: Any) -> None:
    """Erasure removes a match's times, so one that has a result began too."""
    pairs = apps.get_model("play", "Pair").objects.filter(pk=OuterRef("pair"))
    matches = apps.get_model("play", "Match").objects.exclude(pair__model_agent="")
    begun = matches.exclude(started_at=None, ending__in=["", "abandonment"])
    begun.update(model_agent=Subquery(pairs.values("model_agent")))


class Migration(migrations.Migration):
    dependencies = [("play", "0007_rounds_ladders_and_clocks")]

    operations = [migrations.RunPython(note_agents, migrations.RunPython.noop)]
