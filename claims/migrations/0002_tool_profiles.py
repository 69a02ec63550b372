import uuid

import django.db.models.deletion
from django.db import migrations, models

import hyperstruck.policies


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0001_initial"),
        ("hyperstruck", "0002_scope"),
    ]

    operations = [
        migrations.CreateModel(
            name="ToolProfile",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("tool", models.CharField()),
                ("settings", models.JSONField()),
                ("revision", models.IntegerField()),
                ("changed_by", models.UUIDField()),
                ("changed_at", models.DateTimeField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="hyperstruck.agent",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="hyperstruck.organization",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["agent"], name="profiles_of_agent")],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="toolprofile_agent", owner="organization_id", table="hyperstruck_agent"
                    )
                ],
            },
        ),
    ]
