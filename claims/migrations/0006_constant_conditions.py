from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0005_taught_by_supports"),
        ("hyperstruck", "0007_audit_of_place"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="attribute",
            name="attributes_unfiled",
        ),
        migrations.RemoveIndex(
            model_name="line",
            name="lines_owed",
        ),
        migrations.RemoveIndex(
            model_name="source",
            name="sources_queued",
        ),
        migrations.AddIndex(
            model_name="attribute",
            index=models.Index(
                condition=models.Q(("folded_into", None), models.Q(("homes__fixed", "{}"), _negated=True)),
                fields=["agent", "made_at", "id"],
                name="attributes_unfiled",
            ),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("kind__fixed", "obligation"), ("state__fixed", ("open", "conflicting"))),
                fields=["agent", "due_at", "line"],
                name="lines_owed",
            ),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(
                condition=models.Q(("queued__fixed", 0), _negated=True),
                fields=["agent", "-queued", "id"],
                name="sources_queued",
            ),
        ),
    ]
