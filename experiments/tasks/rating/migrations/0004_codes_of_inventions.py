from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rating", "0003_no_subclass"),
    ]

    operations = [
        migrations.AddField(
            model_name="createdgame",
            name="code",
            field=models.CharField(blank=True, max_length=4000),
        ),
        migrations.AddField(
            model_name="createdgame",
            name="coding",
            field=models.CharField(
                blank=True,
                choices=[
                    ("participant", "Built by its author"),
                    ("researcher", "Coded by a researcher"),
                    ("not_expressible", "Not expressible"),
                ],
                max_length=20,
            ),
        ),
    ]
