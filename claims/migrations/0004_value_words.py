import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import claims.models.lines
import hyperstruck.policies


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0003_notices"),
        ("hyperstruck", "0002_scope"),
    ]

    operations = [
        migrations.CreateModel(
            name="ValueWord",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("word", models.CharField(db_collation="C")),
                ("row_id", models.UUIDField()),
                ("purposes", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
                ("changed_at", models.DateTimeField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="line",
            name="lines_of_attribute",
        ),
        migrations.AddField(
            model_name="line",
            name="shape",
            field=models.CharField(default=""),
        ),
        migrations.AlterField(
            model_name="line",
            name="item",
            field=claims.models.lines.JsonText(null=True),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(fields=["attribute_id", "changed_at"], name="lines_of_attribute"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="line",
            trigger=pgtrigger.compiler.Trigger(
                name="index_words",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\nINSERT INTO claims_valueword (id, organization_id, agent_id, end_user, word, row_id, purposes, changed_at)\nSELECT md5(line.id || word)::uuid, organization_id, agent_id, end_user, word, line.id, purposes, changed_at\nFROM added line, unnest(value_words) word;\nRETURN NULL;\n",
                    hash="c71fd0dc34c1c81bdc0f49dfae942196ae1292be",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_index_words_21c63",
                    referencing="REFERENCING NEW TABLE AS added ",
                    table="claims_line",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="line",
            trigger=pgtrigger.compiler.Trigger(
                name="forget_words",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\nDELETE FROM claims_valueword WHERE id = ANY (ARRAY(SELECT md5(line.id || word)::uuid FROM removed line, unnest(value_words) word));\nRETURN NULL;\n",
                    hash="89be1116ceb37ebdf654dbf8f28760f69caff8c8",
                    level="STATEMENT",
                    operation="DELETE",
                    pgid="pgtrigger_forget_words_f700a",
                    referencing="REFERENCING OLD TABLE AS removed ",
                    table="claims_line",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddField(
            model_name="valueword",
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
            model_name="valueword",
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
            model_name="valueword",
            index=models.Index(fields=["word", "agent", "changed_at"], name="lines_by_word"),
        ),
        migrations.AddConstraint(
            model_name="valueword",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="valueword_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
    ]
