import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import experiments.models.participant
import experiments.models.study


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0001_initial"),
        ("modeling", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(editable=False, max_length=20)),
                ("title", models.CharField(help_text="Participants see it.", max_length=120)),
                (
                    "slug",
                    models.SlugField(
                        help_text="Used in links and commands.",
                        unique=True,
                        verbose_name="short name",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("draft", "Draft"), ("open", "Open"), ("closed", "Closed")],
                        default="draft",
                        max_length=20,
                    ),
                ),
                (
                    "contact",
                    models.CharField(
                        blank=True,
                        help_text="Whom participants can ask. Shown on every page.",
                        max_length=200,
                    ),
                ),
                (
                    "citation",
                    models.TextField(blank=True, help_text="Where imported data come from."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("frozen_at", models.DateTimeField(editable=False, null=True)),
                (
                    "condition",
                    models.CharField(
                        blank=True,
                        choices=[("", "Both"), ("outcome", "Outcome"), ("fun", "Fun")],
                        help_text="What people judge. With both, each person gets one of the two.",
                        max_length=20,
                    ),
                ),
                (
                    "target",
                    models.PositiveIntegerField(
                        default=20,
                        help_text="Judgements per game and condition. The study is full when all have this many.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "seed",
                    models.PositiveIntegerField(
                        default=experiments.models.study.new_seed,
                        help_text="For the assignment of games.",
                    ),
                ),
                ("texts", models.JSONField(default=dict, editable=False)),
                (
                    "quiz_attempts",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "idle_minutes",
                    models.PositiveIntegerField(
                        default=30,
                        help_text="After this long without a sign of life, a person's place is given out again.",
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                    ),
                ),
                (
                    "person_param",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="The link parameter with the person's id, such as PROLIFIC_PID. Empty for an open link.",
                        verbose_name="person parameter",
                    ),
                ),
                (
                    "study_param",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="Such as STUDY_ID.",
                        verbose_name="study parameter",
                    ),
                ),
                (
                    "submission_param",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="Such as SESSION_ID.",
                        verbose_name="submission parameter",
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        choices=[
                            ("USD", "US dollar"),
                            ("GBP", "Pound sterling"),
                            ("EUR", "Euro"),
                            ("AUD", "Australian dollar"),
                            ("CAD", "Canadian dollar"),
                            ("CHF", "Swiss franc"),
                            ("CNY", "Renminbi"),
                            ("INR", "Indian rupee"),
                        ],
                        default="USD",
                        max_length=3,
                    ),
                ),
                (
                    "reward",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        help_text="Entered in the ledger for each person who completes.",
                        max_digits=7,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "expected_minutes",
                    models.PositiveSmallIntegerField(
                        default=25,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(600),
                        ],
                    ),
                ),
                (
                    "agent",
                    models.CharField(
                        default="intuitive",
                        help_text="Such as intuitive:temperature=2.",
                        max_length=200,
                    ),
                ),
                (
                    "pool_size",
                    models.PositiveIntegerField(
                        default=400,
                        help_text="Simulations a game.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                ("model_seed", models.PositiveIntegerField(default=0)),
                (
                    "anchors",
                    models.ManyToManyField(
                        blank=True,
                        related_name="+",
                        to="games.game",
                        verbose_name="games for everybody",
                    ),
                ),
                ("games", models.ManyToManyField(blank=True, related_name="+", to="games.game")),
                (
                    "jobs",
                    models.ManyToManyField(editable=False, related_name="+", to="modeling.job"),
                ),
                (
                    "members",
                    models.ManyToManyField(
                        blank=True, related_name="shared_studies", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="own_studies",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="QuizItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("order", models.PositiveSmallIntegerField(default=0)),
                (
                    "condition",
                    models.CharField(
                        blank=True,
                        choices=[("", "Both"), ("outcome", "Outcome"), ("fun", "Fun")],
                        max_length=20,
                    ),
                ),
                ("prompt", models.TextField(max_length=2000)),
                ("options", models.TextField(help_text="One a line.", max_length=2000)),
                (
                    "answer",
                    models.PositiveSmallIntegerField(
                        help_text="The right option's number, from 1."
                    ),
                ),
                (
                    "explanation",
                    models.TextField(help_text="Shown after a wrong answer.", max_length=2000),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="quiz_items",
                        to="experiments.study",
                    ),
                ),
            ],
            options={
                "ordering": ["order", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pseudonym", models.CharField(max_length=64)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("human", "Human"),
                            ("preview", "Preview"),
                            ("simulated", "Simulated"),
                        ],
                        max_length=20,
                    ),
                ),
                ("agent", models.CharField(blank=True, max_length=200)),
                (
                    "condition",
                    models.CharField(
                        choices=[("outcome", "Outcome"), ("fun", "Fun")], max_length=20
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=experiments.models.participant.new_token, max_length=64, unique=True
                    ),
                ),
                (
                    "join_key",
                    models.CharField(
                        default=experiments.models.participant.new_token, max_length=64, unique=True
                    ),
                ),
                ("consent_text", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("started_at", models.DateTimeField(null=True)),
                ("held_until", models.DateTimeField(null=True)),
                (
                    "exit",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("completed", "Completed"),
                            ("no_consent", "No Consent"),
                            ("withdrew", "Withdrew"),
                            ("failed_quiz", "Failed Quiz"),
                            ("full", "Study full or closed"),
                            ("no_partner", "No Partner"),
                            ("partner_left", "Partner Left"),
                            ("inactive", "Inactive"),
                            ("technical_fault", "Technical Fault"),
                        ],
                        max_length=20,
                    ),
                ),
                ("exited_at", models.DateTimeField(null=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="participants",
                        to="experiments.study",
                    ),
                ),
            ],
            options={
                "unique_together": {("study", "pseudonym")},
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField(null=True)),
                ("rule_text", models.TextField()),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="experiments.participant",
                    ),
                ),
            ],
            options={
                "unique_together": {("participant", "game")},
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=20)),
                ("wait_seconds", models.PositiveIntegerField(default=0)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("response_ms", models.PositiveIntegerField(null=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="experiments.participant",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="experiments.trial",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "unique_together": {("participant", "number")},
            },
        ),
        migrations.CreateModel(
            name="Judgement",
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
                (
                    "trial",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judgement",
                        to="experiments.trial",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LedgerEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(max_length=64)),
                ("amount", models.IntegerField(help_text="In minor units, such as cents.")),
                (
                    "currency",
                    models.CharField(
                        choices=[
                            ("USD", "US dollar"),
                            ("GBP", "Pound sterling"),
                            ("EUR", "Euro"),
                            ("AUD", "Australian dollar"),
                            ("CAD", "Canadian dollar"),
                            ("CHF", "Swiss franc"),
                            ("CNY", "Renminbi"),
                            ("INR", "Indian rupee"),
                        ],
                        max_length=3,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ledger",
                        to="experiments.participant",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "ledger",
                "unique_together": {("participant", "reason")},
            },
        ),
        migrations.CreateModel(
            name="QuizAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField()),
                ("choice", models.PositiveSmallIntegerField()),
                ("correct", models.BooleanField()),
                ("answered_at", models.DateTimeField(auto_now_add=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="quiz_answers",
                        to="experiments.participant",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="experiments.quizitem",
                    ),
                ),
            ],
            options={
                "unique_together": {("participant", "attempt", "item")},
            },
        ),
        migrations.CreateModel(
            name="Event",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("hidden", "Hidden"),
                            ("visible", "Visible"),
                            ("paste", "Paste"),
                            ("returned", "Returned"),
                            ("return_refused", "Return Refused"),
                        ],
                        max_length=20,
                    ),
                ),
                ("field", models.CharField(blank=True, max_length=64)),
                ("characters", models.PositiveIntegerField(null=True)),
                (
                    "step",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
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
        migrations.CreateModel(
            name="RuleText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=2000)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rule_texts",
                        to="experiments.study",
                    ),
                ),
            ],
            options={
                "verbose_name": "reworded rule",
                "unique_together": {("study", "game")},
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("order", models.PositiveSmallIntegerField(default=0)),
                (
                    "condition",
                    models.CharField(
                        blank=True,
                        choices=[("", "Both"), ("outcome", "Outcome"), ("fun", "Fun")],
                        max_length=20,
                    ),
                ),
                ("prompt", models.TextField(max_length=2000)),
                ("key", models.SlugField(db_index=False, help_text="Its name in the export.")),
                (
                    "kind",
                    models.CharField(
                        choices=[("slider", "Slider"), ("text", "Text")],
                        default="slider",
                        max_length=20,
                    ),
                ),
                ("low", models.CharField(blank=True, max_length=100, verbose_name="label at 0")),
                (
                    "middle",
                    models.CharField(blank=True, max_length=100, verbose_name="label at 50"),
                ),
                ("high", models.CharField(blank=True, max_length=100, verbose_name="label at 100")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="experiments.study",
                    ),
                ),
            ],
            options={
                "verbose_name": "survey question",
                "ordering": ["order", "pk"],
                "abstract": False,
                "unique_together": {("study", "key")},
            },
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size", models.PositiveIntegerField()),
                ("size_against_random", models.PositiveIntegerField()),
                (
                    "as_first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="modeling.pool",
                    ),
                ),
                (
                    "as_second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="modeling.pool",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "self_play",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="modeling.pool",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="experiments.study",
                    ),
                ),
            ],
            options={
                "ordering": ["game"],
                "unique_together": {("study", "game")},
            },
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("person_key", models.CharField(max_length=600)),
                ("person_id", models.CharField(max_length=200)),
                ("recruiter_study_id", models.CharField(blank=True, max_length=200)),
                ("submission_id", models.CharField(blank=True, max_length=200)),
                (
                    "participant",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identity",
                        to="experiments.participant",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to="experiments.study",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "recruiter identity",
                "unique_together": {("study", "person_key")},
            },
        ),
        migrations.CreateModel(
            name="Exit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("completed", "Completed"),
                            ("no_consent", "No Consent"),
                            ("withdrew", "Withdrew"),
                            ("failed_quiz", "Failed Quiz"),
                            ("full", "Study full or closed"),
                            ("no_partner", "No Partner"),
                            ("partner_left", "Partner Left"),
                            ("inactive", "Inactive"),
                            ("technical_fault", "Technical Fault"),
                        ],
                        max_length=20,
                    ),
                ),
                ("message", models.TextField(max_length=5000)),
                ("code", models.CharField(blank=True, max_length=100)),
                (
                    "return_url",
                    models.CharField(
                        blank=True,
                        help_text="May hold {code}, {person}, {study} and {submission}.",
                        max_length=1000,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\Ahttps?://\\S+\\Z", "Give an http:// or https:// address."
                            )
                        ],
                        verbose_name="return URL",
                    ),
                ),
                (
                    "amount",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        help_text="Entered in the ledger; for a completion, on top of the reward.",
                        max_digits=7,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exits",
                        to="experiments.study",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "unique_together": {("study", "reason")},
            },
        ),
        migrations.CreateModel(
            name="SurveyAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.CharField(max_length=50)),
                ("value", models.PositiveSmallIntegerField(null=True)),
                ("text", models.TextField(blank=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="survey_answers",
                        to="experiments.participant",
                    ),
                ),
            ],
            options={
                "unique_together": {("participant", "question")},
            },
        ),
    ]
