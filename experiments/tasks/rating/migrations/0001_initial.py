import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("experiments", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RatingStudy",
            fields=[
                (
                    "study_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="experiments.study",
                    ),
                ),
                (
                    "games_per_person",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Besides the games for everybody.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(200),
                        ],
                    ),
                ),
                (
                    "think_seconds",
                    models.PositiveIntegerField(
                        default=60,
                        help_text="The least, per game.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(240),
                        ],
                        verbose_name="seconds to think",
                    ),
                ),
                (
                    "practice_side",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(25),
                        ],
                        verbose_name="side of the practice board",
                    ),
                ),
                (
                    "create_game",
                    models.BooleanField(default=True, verbose_name="ask people to invent a game"),
                ),
                (
                    "create_seconds",
                    models.PositiveIntegerField(
                        default=60,
                        help_text="The least.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(240),
                        ],
                        verbose_name="seconds to invent it",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "rating studies",
            },
            bases=("experiments.study",),
        ),
        migrations.CreateModel(
            name="CreatedGame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("win", models.PositiveSmallIntegerField(null=True)),
                ("draw", models.PositiveSmallIntegerField(null=True)),
                ("fun", models.PositiveSmallIntegerField(null=True)),
                ("board_size", models.CharField(max_length=100)),
                ("rules", models.TextField()),
                (
                    "participant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="created_game",
                        to="experiments.participant",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ScratchpadEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("elapsed_ms", models.PositiveIntegerField(null=True)),
                ("received_at", models.DateTimeField(null=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("place", "Place"),
                            ("swap", "Swap"),
                            ("undo", "Undo"),
                            ("clear", "Clear"),
                            ("resize", "Resize"),
                        ],
                        max_length=10,
                    ),
                ),
                ("cell", models.PositiveSmallIntegerField(null=True)),
                (
                    "colour",
                    models.CharField(
                        blank=True, choices=[("blue", "Blue"), ("red", "Red")], max_length=10
                    ),
                ),
                ("rows", models.PositiveSmallIntegerField()),
                ("cols", models.PositiveSmallIntegerField()),
                (
                    "step",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scratchpad",
                        to="experiments.step",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
                "unique_together": {("step", "key")},
            },
        ),
    ]
