import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0012_study_language"),
    ]

    operations = [
        migrations.AddField(
            model_name="block",
            name="overrides",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="block",
            name="shuffle",
            field=models.SlugField(
                blank=True,
                db_index=False,
                help_text="Neighbouring blocks with the same name here come in a balanced order.",
                max_length=40,
                verbose_name="shuffle with",
            ),
        ),
        migrations.AddField(
            model_name="passage",
            name="is_assigned",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="study",
            name="factors",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="study",
            name="link_params",
            field=models.TextField(
                blank=True,
                help_text="Names of parameters to keep from the link and to export, one a line.",
                max_length=1000,
                verbose_name="further link parameters",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="people",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="If this is empty, the study is full when its blocks have met their targets.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
                verbose_name="people in each arm",
            ),
        ),
        migrations.CreateModel(
            name="Level",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("factor", models.CharField(max_length=50)),
                ("name", models.CharField(max_length=500)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drawn_levels",
                        to="experiments.participant",
                    ),
                ),
            ],
            options={
                "unique_together": {("participant", "factor")},
            },
        ),
        migrations.CreateModel(
            name="LinkValue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=50)),
                ("value", models.CharField(max_length=200)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="link_values",
                        to="experiments.participant",
                    ),
                ),
            ],
            options={
                "unique_together": {("participant", "name")},
            },
        ),
    ]
