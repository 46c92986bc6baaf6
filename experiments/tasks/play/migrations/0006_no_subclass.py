from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0005_blocks"), ("watch", "0005_no_subclass")]

    operations = [
        migrations.AlterField(
            "pair",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="pairs"),
        ),
        migrations.AlterField(
            "player",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="players"),
        ),
        migrations.AlterUniqueTogether("player", {("participant", "block")}),
        migrations.DeleteModel("PlayStudy"),
    ]
