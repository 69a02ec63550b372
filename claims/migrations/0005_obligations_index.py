from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0004_value_words"),
        ("hyperstruck", "0003_ask_each_organization"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("kind__fixed", "obligation")),
                fields=["agent", "due_at", "line"],
                name="obligations",
            ),
        ),
    ]
