from typing import Any

from django.db import migrations, models


def fill_opponents(apps: Any, schema_editor: Any) -> None:
    """Where people or the model are two conditions, they become the levels of a factor."""
    Level = apps.get_model("experiments", "Level")
    players = apps.get_model("play", "Player").objects.filter(block__settings__opponents="both")
    Level.objects.bulk_create(
        (
            Level(participant_id=person, factor="opponents", name="model" if model else "people")
            for person, model in players.order_by("pk").values_list("participant", "meets_model")
        ),
        ignore_conflicts=True,
    )


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0013_factors"),
        ("play", "0009_stored_opponents_stay_concealed"),
    ]

    operations = [
        migrations.AddField(model_name="pair", name="levels", field=models.JSONField(default=dict)),
        migrations.RunPython(fill_opponents, migrations.RunPython.noop),
    ]
