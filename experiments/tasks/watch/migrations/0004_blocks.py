from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0008_blocks"), ("watch", "0003_decimal_comma")]

    operations = [
        migrations.AddField(
            "stimulus",
            "block",
            models.ForeignKey(
                "experiments.block", models.CASCADE, null=True, related_name="stimuli"
            ),
        ),
    ]
