from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0009_studies_to_blocks"),
        ("rating", "0003_no_subclass"),
        ("play", "0006_no_subclass"),
    ]

    operations = [
        migrations.AlterField(
            "trial",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="trials"),
        ),
        migrations.AlterField(
            "studyset",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="sets"),
        ),
        migrations.AlterField(
            "quizitem",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="quiz_items"),
        ),
        migrations.AlterField(
            "question",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="questions"),
        ),
        migrations.AlterField(
            "surveyanswer",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="+"),
        ),
        migrations.AlterUniqueTogether("trial", {("participant", "block", "game", "round")}),
        migrations.AlterUniqueTogether("studyset", {("block", "name")}),
        migrations.AlterUniqueTogether("question", {("block", "key")}),
        migrations.AlterUniqueTogether("surveyanswer", {("participant", "block", "question")}),
        migrations.AlterModelOptions(
            "question", {"ordering": ["order", "pk"], "verbose_name": "question"}
        ),
        migrations.RemoveField("studyset", "study"),
        migrations.RemoveField("quizitem", "study"),
        migrations.RemoveField("question", "study"),
        migrations.RemoveField("study", "condition"),
        migrations.RemoveField("study", "games"),
        migrations.RemoveField("study", "anchors"),
        migrations.RemoveField("study", "target"),
        migrations.RemoveField("study", "quiz_attempts"),
    ]
