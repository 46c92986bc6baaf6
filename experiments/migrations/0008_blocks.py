"""The tables and columns of blocks. 0009 fills them, and 0010 removes what they replace."""

from typing import Any

import django.core.validators
from django.db import migrations, models

_CONDITIONS = [("outcome", "Outcome"), ("fun", "Fun")]
_EXITS = [
    ("completed", "Completed"),
    ("no_consent", "No Consent"),
    ("withdrew", "Withdrew"),
    ("failed_quiz", "Failed Quiz"),
    ("full", "Study full or closed"),
    ("barred", "Took part before"),
    ("no_partner", "No Partner"),
    ("partner_left", "Partner Left"),
    ("inactive", "Inactive"),
    ("technical_fault", "Technical Fault"),
]
_STATES = [
    ("waiting", "Waiting"),
    ("current", "Current"),
    ("finished", "Finished"),
    ("skipped", "Skipped"),
]


def _id() -> Any:
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


def _add_block(model: str, related_name: str) -> migrations.AddField:
    field: Any = models.ForeignKey(
        "experiments.block", models.CASCADE, null=True, related_name=related_name
    )
    return migrations.AddField(model, "block", field)


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0007_fill_recruiter_and_earned_pay"),
        ("games", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            "Block",
            [
                ("id", _id()),
                (
                    "study",
                    models.ForeignKey("experiments.study", models.CASCADE, related_name="blocks"),
                ),
                (
                    "key",
                    models.SlugField(
                        "short name",
                        max_length=40,
                        db_index=False,
                        help_text="Its name in the export.",
                    ),
                ),
                ("order", models.PositiveSmallIntegerField(editable=False)),
                ("task", models.CharField(max_length=40, editable=False)),
                ("skip", models.BooleanField("leave this block out", default=False)),
                ("settings", models.JSONField(default=dict, editable=False)),
                ("texts", models.JSONField(default=dict, editable=False)),
                ("games", models.ManyToManyField("games.game", blank=True, related_name="+")),
                (
                    "anchors",
                    models.ManyToManyField(
                        "games.game",
                        blank=True,
                        related_name="+",
                        verbose_name="games for everybody",
                    ),
                ),
                (
                    "games_from",
                    models.ForeignKey(
                        "experiments.block",
                        models.RESTRICT,
                        null=True,
                        blank=True,
                        related_name="heirs",
                        verbose_name="same games as in",
                        help_text="Each person gets the games that they had in that earlier block.",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        "experiments.study",
                        models.PROTECT,
                        null=True,
                        blank=True,
                        related_name="borrowers",
                    ),
                ),
            ],
            options={"ordering": ["order", "pk"], "unique_together": {("study", "key")}},
        ),
        migrations.CreateModel(
            "Passage",
            [
                ("id", _id()),
                (
                    "participant",
                    models.ForeignKey(
                        "experiments.participant", models.CASCADE, related_name="passages"
                    ),
                ),
                (
                    "block",
                    models.ForeignKey("experiments.block", models.CASCADE, related_name="passages"),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("minutes", models.FloatField(default=1)),
                ("state", models.CharField(max_length=10, choices=_STATES, default="waiting")),
                ("cut_short", models.CharField(max_length=20, choices=_EXITS, blank=True)),
            ],
            options={"ordering": ["number"], "unique_together": {("participant", "block")}},
        ),
        migrations.AlterField("study", "kind", models.CharField(max_length=40, editable=False)),
        migrations.AddField(
            "study",
            "people",
            models.PositiveIntegerField(
                "people in each condition",
                null=True,
                blank=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
                help_text="If this is empty, the study is full when its blocks have met their targets.",
            ),
        ),
        migrations.AddField("trial", "round", models.PositiveSmallIntegerField(default=1)),
        migrations.AddField(
            "trial", "condition", models.CharField(max_length=20, choices=_CONDITIONS, blank=True)
        ),
        _add_block("trial", "trials"),
        _add_block("step", "steps"),
        _add_block("studyset", "sets"),
        _add_block("quizitem", "quiz_items"),
        _add_block("question", "questions"),
        _add_block("surveyanswer", "+"),
    ]
