import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import hyperstruck.policies


class Migration(migrations.Migration):
    dependencies = [
        ("hyperstruck", "0005_curation_pages"),
    ]

    operations = [
        migrations.AddField(
            model_name="agent",
            name="retention_days",
            field=models.IntegerField(null=True),
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("at", models.DateTimeField()),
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
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("document", "Document"),
                            ("source", "Source"),
                            ("entity", "Entity"),
                            ("end_user", "End User"),
                            ("retention", "Retention"),
                            ("agent", "Agent"),
                            ("organization", "Organization"),
                        ]
                    ),
                ),
                ("subject_id", models.UUIDField()),
                ("name_key", models.UUIDField(null=True)),
                ("agent_ids", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ("actor_id", models.UUIDField(null=True)),
                ("at", models.DateTimeField()),
                ("plan", models.JSONField(null=True)),
                ("tally", models.JSONField()),
                ("keys_destroyed_at", models.DateTimeField(null=True)),
                ("rows_deleted_at", models.DateTimeField(null=True)),
                ("completed_at", models.DateTimeField(null=True)),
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
                "indexes": [
                    models.Index(fields=["organization", "at", "id"], name="erasures_by_time"),
                    models.Index(fields=["subject_id"], name="erasures_of_subject"),
                    models.Index(
                        condition=models.Q(("name_key__isnull", False)), fields=["name_key"], name="erasures_of_name"
                    ),
                    models.Index(
                        condition=models.Q(("completed_at", None)), fields=["organization"], name="erasures_unfinished"
                    ),
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="erasure",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="bb3ce4d6f44ea5994109ea30bb2a940bf33781af",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_3d215",
                    table="hyperstruck_erasure",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="tombstone_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="tombstone",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="7f98781e5cf2d647f6fbf1e67b121004ee4ad186",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_a4266",
                    table="hyperstruck_tombstone",
                    when="BEFORE",
                ),
            ),
        ),
    ]
