import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
import pgvector.django.halfvec
import pgvector.django.indexes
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
                ("is_withdrawn", models.BooleanField(default=False)),
                ("latest_version", models.CharField(default="")),
                ("file_name", models.CharField(default="")),
                ("channel", models.CharField(default="")),
                ("occurred_at", models.DateTimeField(null=True)),
                ("is_reachable", models.BooleanField(default=False)),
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
                    "job",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="hyperstruck.job",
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
                ("tool", models.CharField(default="")),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("job__isnull", False)),
                        fields=["agent", "created_at", "id"],
                        name="uploads_by_age",
                    ),
                    models.Index(
                        condition=models.Q(("tool", ""), _negated=True),
                        fields=["agent", "tool", "created_at"],
                        name="results_by_tool",
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="document_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    models.UniqueConstraint(fields=("id", "agent"), name="document_in_agent"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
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
                        related_name="+",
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
            options={
                "indexes": [models.Index(fields=["document"], name="submissions_of_document")],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="submission_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="document_id", name="submission_document", owner="agent_id", table="documents_document"
                    ),
                ],
            },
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
                        related_name="+",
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
            options={
                "indexes": [
                    models.Index(fields=["document"], name="texts_of_document"),
                    models.Index(fields=["sha256"], name="texts_by_content"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="text_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="document_id", name="text_document", owner="agent_id", table="documents_document"
                    ),
                    models.UniqueConstraint(fields=("id", "agent"), name="text_in_agent"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("words_id", models.UUIDField()),
                ("embedding", pgvector.django.halfvec.HalfVectorField(dimensions=384, null=True)),
                ("is_current", models.BooleanField()),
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
            options={
                "indexes": [
                    models.Index(fields=["document"], name="passages_of_document"),
                    models.Index(condition=models.Q(("is_current", True)), fields=["agent"], name="passages_current"),
                    pgvector.django.indexes.HnswIndex(
                        condition=models.Q(("is_current", True)),
                        fields=["embedding"],
                        name="passages_by_meaning",
                        opclasses=["halfvec_cosine_ops"],
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="passage_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="document_id", name="passage_document", owner="agent_id", table="documents_document"
                    ),
                ],
            },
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
                    "headings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), default=list, size=None
                    ),
                ),
                ("passage_id", models.UUIDField(null=True)),
                ("words_id", models.UUIDField(null=True)),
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
            options={
                "indexes": [
                    models.Index(fields=["text", "index"], name="units_of_text"),
                    models.Index(
                        condition=models.Q(("passage_id__isnull", False)),
                        fields=["passage_id", "text"],
                        name="units_of_passage",
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="unit_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="text_id", name="unit_text", owner="agent_id", table="documents_text"
                    ),
                    models.UniqueConstraint(fields=("id", "agent"), name="unit_in_agent"),
                ],
            },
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
                ("document_type", models.CharField(default="tool_result")),
                (
                    "relation",
                    models.CharField(choices=[("amends", "Amends"), ("replaces", "Replaces")], default="amends"),
                ),
                (
                    "complete_scopes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), default=list, size=None),
                ),
                ("previous_version", models.CharField(default="")),
                ("is_reachable", models.BooleanField(default=False)),
                ("keeps_original", models.BooleanField(default=True)),
                (
                    "unread",
                    django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), default=list, size=None),
                ),
                ("notes_sha256", models.CharField(default="")),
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
            options={
                "indexes": [
                    models.Index(fields=["document"], name="versions_of_document"),
                    models.Index(fields=["text"], name="versions_of_text"),
                    models.Index(
                        condition=models.Q(("source", ""), _negated=True),
                        fields=["agent", "created_at"],
                        name="versions_by_age",
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="version_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="document_id", name="version_document", owner="agent_id", table="documents_document"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="text_id", name="version_text", owner="agent_id", table="documents_text"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SupportEdge",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("unit_index", models.IntegerField()),
                ("record_kind", models.CharField()),
                ("record_id", models.UUIDField()),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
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
                (
                    "unit",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="documents.unit",
                    ),
                ),
            ],
            options={
                "db_table": "record_support_edges",
                "indexes": [
                    models.Index(
                        fields=["text", "unit_index", "id"],
                        include=("record_id", "organization", "agent", "start", "end", "end_user", "record_kind"),
                        name="edges_from_unit",
                    ),
                    models.Index(fields=["unit"], name="edges_of_unit"),
                    models.Index(fields=["record_id"], name="edges_of_record"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="edge_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="unit_id", name="edge_unit", owner="agent_id", table="documents_unit"
                    ),
                ],
            },
        ),
        migrations.AddField(
            model_name="document",
            name="text",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="documents.text",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="head",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="documents.version",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="passage",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="dcb3e08c516c6347841fa86da17e3baf66b8f7c9",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_7c51f",
                    table="documents_passage",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="submission",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="d6509f0c2044a0f3bbc89d2d6bf9c6901830feb5",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_8fd83",
                    table="documents_submission",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="submission",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="28300a544b631675dc90699ec82054992b72d368",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_6aa5a",
                    table="documents_submission",
                    when="BEFORE",
                ),
            ),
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
        pgtrigger.migrations.AddTrigger(
            model_name="supportedge",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="da8cbd5e4215521e930c45b634e7a30b368dfd33",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_72d0c",
                    table="record_support_edges",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="supportedge",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="a06fc09b084de5453425eba4dbf4297ac8d2c3ca",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_f172f",
                    table="record_support_edges",
                    when="BEFORE",
                ),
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
    ]
