from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0009_studies_to_blocks"), ("rating", "0002_blocks")]

    operations = [
        migrations.AlterField(
            "createdgame",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="+"),
        ),
        migrations.AlterUniqueTogether("createdgame", {("participant", "block")}),
        migrations.DeleteModel("RatingStudy"),
    ]
