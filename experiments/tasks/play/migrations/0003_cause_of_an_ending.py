from decimal import Decimal

import django.core.validators
from django.db import migrations, models

import experiments.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0002_fieldwork"),
    ]

    operations = [
        migrations.AddField(
            model_name="pair",
            name="cause",
            field=models.CharField(
                blank=True,
                choices=[("stalled", "Stalled"), ("model_late", "Model Late")],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="playstudy",
            name="answer_seconds",
            field=models.PositiveIntegerField(
                default=60,
                validators=[
                    django.core.validators.MinValueValidator(5),
                    django.core.validators.MaxValueValidator(3600),
                ],
                verbose_name="seconds to answer “still there?”",
            ),
        ),
        migrations.AlterField(
            model_name="playstudy",
            name="lobby_pay",
            field=experiments.models.fields.DecimalField(
                decimal_places=2,
                default=Decimal("0"),
                help_text="For the time waited, paid by batch.",
                max_digits=7,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="pay an hour in the lobby",
            ),
        ),
        migrations.AlterField(
            model_name="playstudy",
            name="model_move_seconds",
            field=experiments.models.fields.FloatField(
                default=4.6,
                help_text="The median.",
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(30),
                ],
                verbose_name="the model's seconds a move",
            ),
        ),
        migrations.AlterField(
            model_name="playstudy",
            name="win_bonus",
            field=experiments.models.fields.DecimalField(
                decimal_places=2,
                default=Decimal("0.50"),
                help_text="Paid by batch.",
                max_digits=7,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="bonus per win",
            ),
        ),
    ]
