from typing import Any

from django.db import migrations, models


def mark_the_published_ratings(apps: Any, schema_editor: Any) -> None:
    """Until now a citation stood for this, and only the paper's two studies could have one."""
    studies = apps.get_model("experiments", "Study").objects.using(schema_editor.connection.alias)
    studies.filter(kind="rating").exclude(citation="").update(already_filtered=True)


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0015_revisions_and_batches"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="plan",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="study",
            name="already_filtered",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(mark_the_published_ratings, migrations.RunPython.noop),
    ]
