from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0004_erasure"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="run",
            name="claim_ids",
        ),
    ]
