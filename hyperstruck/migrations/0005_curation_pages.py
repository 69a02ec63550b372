from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("hyperstruck", "0004_administration"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("state__in", ("failed", "refused"))),
                fields=["agent_id", "accepted_at"],
                name="jobs_unsuccessful",
            ),
        ),
    ]
