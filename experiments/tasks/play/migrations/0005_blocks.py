from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0008_blocks"), ("play", "0004_fill_earned_exits")]

    operations = [
        migrations.AddField(
            "pair",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, null=True, related_name="pairs"),
        ),
        migrations.AddField(
            "player",
            "block",
            models.ForeignKey(
                "experiments.block", models.CASCADE, null=True, related_name="players"
            ),
        ),
        migrations.AlterField(
            "player",
            "participant",
            models.ForeignKey("experiments.participant", models.CASCADE, related_name="players"),
        ),
        migrations.AlterField(
            "player",
            "due",
            models.CharField(
                max_length=20,
                blank=True,
                choices=[
                    ("matches", "Matches"),
                    ("lobby", "Lobby"),
                    ("cut_short", "Cut Short"),
                    ("no_partner", "No Partner"),
                    ("inactive", "Inactive"),
                ],
            ),
        ),
        migrations.AddField("match", "round", models.PositiveSmallIntegerField(default=1)),
        migrations.AlterUniqueTogether("match", {("pair", "game", "round"), ("pair", "number")}),
        migrations.CreateModel(
            "Seating",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "trial",
                    models.OneToOneField(
                        "experiments.trial", models.CASCADE, related_name="seating"
                    ),
                ),
                ("match", models.ForeignKey("play.match", models.CASCADE, related_name="+")),
                ("seat", models.PositiveSmallIntegerField()),
            ],
        ),
    ]
