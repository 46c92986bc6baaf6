from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0004_forecasts"),
    ]

    operations = [
        migrations.AlterField(
            model_name="candidate",
            name="game",
            field=models.CharField(max_length=4000),
        ),
        migrations.AlterField(
            model_name="prompt",
            name="game",
            field=models.CharField(max_length=4000),
        ),
        migrations.AlterField(
            model_name="ratersample",
            name="game",
            field=models.CharField(max_length=4000),
        ),
    ]
