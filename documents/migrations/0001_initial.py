import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import hyperstruck.policies


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("hyperstruck", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("doc_id", models.CharField()),
                ("kind", models.CharField()),
                ("title", models.CharField()),
                ("head_version", models.CharField()),
                ("created_at", models.DateTimeField()),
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
            name="Text",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("sha256", models.CharField()),
                ("segmenter_version", models.CharField()),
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
                    "document",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="documents.document",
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
            name="Unit",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("index", models.IntegerField()),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                (
                    "masked_spans",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=2),
                        default=list,
                        size=None,
                    ),
                ),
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
                (
                    "text",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="documents.text",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("sha256", models.CharField()),
                ("size_bytes", models.IntegerField()),
                ("channel", models.CharField()),
                ("source", models.CharField()),
                ("created_at", models.DateTimeField()),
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
                    "document",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="documents.document",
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
                (
                    "text",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="documents.text",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="document_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("id", "agent"), name="document_in_agent"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="document",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="caf782cb133c33f72dbfcd2378ed7bdcc17bf6fd",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_dee48",
                    table="documents_document",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="text",
            index=models.Index(fields=["document"], name="texts_of_document"),
        ),
        migrations.AddConstraint(
            model_name="text",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="text_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
        migrations.AddConstraint(
            model_name="text",
            constraint=hyperstruck.policies.CompositeKey(
                column="document_id", name="text_document", owner="agent_id", table="documents_document"
            ),
        ),
        migrations.AddConstraint(
            model_name="text",
            constraint=models.UniqueConstraint(fields=("id", "agent"), name="text_in_agent"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="text",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="db5324b90d278f8f3608072273a73801da800045",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_3c162",
                    table="documents_text",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="text",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="41bbed63088cce14b2719d0dea5b342399ae47af",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_3a88a",
                    table="documents_text",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["text", "index"], name="units_of_text"),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="unit_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=hyperstruck.policies.CompositeKey(
                column="text_id", name="unit_text", owner="agent_id", table="documents_text"
            ),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(fields=("id", "agent"), name="unit_in_agent"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="unit",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="2267ebc1f381631fbfd4fb5c1ff48fbb8f76faac",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_125ff",
                    table="documents_unit",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="unit",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="d403948b9aa8b92d3a79ac60df08b2ac9de2b104",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_582cd",
                    table="documents_unit",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["document"], name="versions_of_document"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="version_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=hyperstruck.policies.CompositeKey(
                column="document_id", name="version_document", owner="agent_id", table="documents_document"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=hyperstruck.policies.CompositeKey(
                column="text_id", name="version_text", owner="agent_id", table="documents_text"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="version",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="4c80b5ef6e0d046e10917edddf69ffafe1a214ab",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_65cda",
                    table="documents_version",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="version",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="2b84c0a05441b2f558f7723b9544c33268e93810",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_0edaa",
                    table="documents_version",
                    when="BEFORE",
                ),
            ),
        ),
    ]
