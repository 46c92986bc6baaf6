from decimal import Decimal

import django.core.validators
from django.db import migrations, models

import experiments.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0005_barred_exits_and_run_owners"),
    ]

    operations = [
        migrations.AddField(
            model_name="exit",
            name="earns_reward",
            field=models.BooleanField(
                default=False,
                help_text="The recruiter pays it, or grants its credit.",
                verbose_name="earns the reward",
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="earned_exit",
            field=models.CharField(
                blank=True,
                choices=[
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
                ],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="paymentbatch",
            name="by_hand",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="paymentbatch",
            name="voided_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="recruiter",
            field=models.CharField(
                choices=[
                    ("open", "An open link"),
                    ("prolific", "Prolific"),
                    ("connect", "CloudResearch Connect"),
                    ("sona", "SONA"),
                    ("other", "Another recruiter"),
                ],
                default="open",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="spare_places",
            field=models.PositiveIntegerField(
                default=0,
                help_text="How many more people are let in while the last places are held by people who have not finished. A recruiter may send a replacement before we know that somebody left.",
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("hidden", "Hidden"),
                    ("visible", "Visible"),
                    ("paste", "Paste"),
                    ("translated", "Translated"),
                    ("returned", "Returned"),
                    ("return_refused", "Return Refused"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="exit",
            name="amount",
            field=experiments.models.fields.DecimalField(
                decimal_places=2,
                default=Decimal("0"),
                help_text="Paid by batch, on top of any reward.",
                max_digits=7,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="amount",
            ),
        ),
        migrations.AlterField(
            model_name="ledgerentry",
            name="created_at",
            field=models.DateTimeField(auto_now_add=True, null=True),
        ),
        migrations.AlterField(
            model_name="study",
            name="bonus_cap",
            field=experiments.models.fields.DecimalField(
                decimal_places=2,
                default=Decimal("20"),
                help_text="The most that batches pay one person in all.",
                max_digits=7,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="cap per person",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="person_param",
            field=models.SlugField(
                blank=True,
                db_index=False,
                help_text="The link parameter with the person's id, such as worker_id.",
                verbose_name="person parameter",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="reward",
            field=experiments.models.fields.DecimalField(
                decimal_places=2,
                default=Decimal("0"),
                help_text="For each person who completes. The recruiter pays it.",
                max_digits=7,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="reward",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="study_param",
            field=models.SlugField(
                blank=True,
                db_index=False,
                help_text="With its id of the study.",
                verbose_name="study parameter",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="submission_param",
            field=models.SlugField(
                blank=True,
                db_index=False,
                help_text="With its id of this one visit.",
                verbose_name="submission parameter",
            ),
        ),
        migrations.AlterField(
            model_name="turnaway",
            name="reason",
            field=models.CharField(
                choices=[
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
                    ("paused", "Study paused"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="paymentbatch",
            constraint=models.CheckConstraint(
                condition=models.Q(("paid_at", None), ("voided_at", None), _connector="OR"),
                name="paid_or_void",
            ),
        ),
    ]
