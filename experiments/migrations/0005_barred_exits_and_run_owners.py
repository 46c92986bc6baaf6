from typing import Any

from django.db import migrations

MESSAGE = (
    "You have taken part in this or a related study before. It needs people who are new to its "
    "games, so we cannot include you."
)


def add_barred_exits(apps: Any, editor: Any) -> None:
    """With the code for a full study, which the recruiter already knows."""
    exits = apps.get_model("experiments", "Exit").objects
    for full in list(exits.filter(reason="full")):
        same = {"study_id": full.study_id, "code": full.code, "return_url": full.return_url}
        exits.create(reason="barred", message=MESSAGE, **same)


def give_runs_to_their_makers(apps: Any, editor: Any) -> None:
    added = apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label="modeling", content_type__model="run", action_flag=1
    )
    for run, user in added.values_list("object_id", "user"):
        apps.get_model("modeling", "Run").objects.filter(pk=run).update(owner=user)


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("experiments", "0004_fieldwork"),
        ("modeling", "0004_fieldwork"),
    ]

    operations = [
        migrations.RunPython(add_barred_exits),
        migrations.RunPython(give_runs_to_their_makers),
    ]
