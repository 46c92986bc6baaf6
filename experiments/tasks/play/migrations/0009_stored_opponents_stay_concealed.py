from typing import Any

from django.db import migrations

# A stored block would otherwise take whatever the defaults are.
_AS_BEFORE = {
    "disclose_opponent": False,
    "rounds": 1,
    "practice_rounds": 0,
    "move_limit_seconds": 0,
    "if_out_of_time": "random_piece",
}


def spell_out_settings(apps: Any, schema_editor: Any) -> None:
    for block in apps.get_model("experiments", "Block").objects.filter(task="play"):
        block.settings = _AS_BEFORE | block.settings
        block.save(update_fields=["settings"])


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0010_no_subclasses"),
        ("play", "0008_agents_of_matches"),
    ]

    operations = [migrations.RunPython(spell_out_settings, migrations.RunPython.noop)]
