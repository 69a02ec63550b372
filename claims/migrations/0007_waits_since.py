from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0006_constant_conditions"),
        ("hyperstruck", "0007_audit_of_place"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="line",
            name="lines_route_waits",
        ),
        migrations.RemoveIndex(
            model_name="line",
            name="lines_change_waits",
        ),
        migrations.AddField(
            model_name="line",
            name="waits_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("attribute", "payment route"), ("is_waiting", True)),
                fields=["agent", "waits_since", "line"],
                name="lines_route_waits",
            ),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("is_waiting", True), models.Q(("attribute", "payment route"), _negated=True)),
                fields=["agent", "waits_since", "line"],
                name="lines_change_waits",
            ),
        ),
    ]
