from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0008_blocks"), ("rating", "0001_initial")]

    operations = [
        migrations.AddField(
            "createdgame",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, null=True, related_name="+"),
        ),
        migrations.AddField(
            "createdgame",
            "condition",
            models.CharField(
                max_length=20, choices=[("outcome", "Outcome"), ("fun", "Fun")], default=""
            ),
            preserve_default=False,
        ),
        migrations.AlterField(
            "createdgame",
            "participant",
            models.ForeignKey(
                "experiments.participant", models.CASCADE, related_name="created_games"
            ),
        ),
    ]
