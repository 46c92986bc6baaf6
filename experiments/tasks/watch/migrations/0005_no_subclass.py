from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0009_studies_to_blocks"), ("watch", "0004_blocks")]

    operations = [
        migrations.AlterField(
            "stimulus",
            "block",
            models.ForeignKey("experiments.block", models.CASCADE, related_name="stimuli"),
        ),
        migrations.RemoveField("stimulus", "study"),
        migrations.DeleteModel("WatchStudy"),
    ]
