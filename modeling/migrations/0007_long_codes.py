from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("modeling", "0006_positions_of_proofs"),
    ]

    operations = [
        migrations.AlterField(
            model_name="distribution",
            name="game",
            field=models.CharField(max_length=4000),
        ),
        migrations.AlterField(
            model_name="moveproof",
            name="game",
            field=models.CharField(max_length=4000),
        ),
        migrations.AlterField(
            model_name="pool",
            name="game",
            field=models.CharField(max_length=4000),
        ),
        migrations.AlterField(
            model_name="proof",
            name="game",
            field=models.CharField(max_length=4000),
        ),
    ]
