from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0001_initial"),
        ("hyperstruck", "0002_scope"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="tool",
            field=models.CharField(default=""),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("tool", ""), _negated=True),
                fields=["agent", "tool", "created_at"],
                name="results_by_tool",
            ),
        ),
    ]
