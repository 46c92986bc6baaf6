import django.core.validators
from django.db import migrations

import experiments.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("watch", "0002_fieldwork"),
    ]

    operations = [
        migrations.AlterField(
            model_name="watchstudy",
            name="move_seconds",
            field=experiments.models.fields.FloatField(
                default=2,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(30),
                ],
                verbose_name="seconds a move",
            ),
        ),
    ]
