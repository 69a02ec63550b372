import uuid

import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import hyperstruck.policies


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0001_initial"),
        ("hyperstruck", "0006_erasure"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="is_withdrawn",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="supportedge",
            index=models.Index(fields=["unit"], name="edges_of_unit"),
        ),
        migrations.AddIndex(
            model_name="supportedge",
            index=models.Index(fields=["record_id"], name="edges_of_record"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["text"], name="versions_of_text"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                condition=models.Q(("source", ""), _negated=True),
                fields=["agent", "created_at"],
                name="versions_by_age",
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="agent",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="hyperstruck.agent",
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="document",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="documents.document",
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="organization",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="hyperstruck.organization",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["document"], name="submissions_of_document"),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="submission_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=hyperstruck.policies.CompositeKey(
                column="document_id", name="submission_document", owner="agent_id", table="documents_document"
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
    ]
