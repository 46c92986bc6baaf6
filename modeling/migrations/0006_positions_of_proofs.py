from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("modeling", "0005_move_proofs"),
    ]

    operations = [
        migrations.AddField(
            model_name="proof",
            name="proved_within",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="proof",
            name="unproved_within",
            field=models.BigIntegerField(default=0),
        ),
    ]
