import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import hyperstruck.policies


class Migration(migrations.Migration):
    dependencies = [
        ("claims", "0002_retirement_by_a_person"),
        ("documents", "0001_initial"),
        ("hyperstruck", "0005_curation_pages"),
    ]

    operations = [
        migrations.CreateModel(
            name="Activity",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("day", models.DateField()),
                ("learned", models.IntegerField()),
                ("held", models.IntegerField()),
                ("settled", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("key", models.CharField()),
                ("said", models.IntegerField()),
                ("upheld", models.IntegerField()),
                ("overruled", models.IntegerField()),
                ("queued", models.IntegerField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="claim",
            name="claims_held",
        ),
        migrations.RemoveIndex(
            model_name="line",
            name="lines_of_entity",
        ),
        migrations.AddField(
            model_name="attribute",
            name="made_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="claim",
            name="sole_source",
            field=models.CharField(default=""),
        ),
        migrations.AddField(
            model_name="run",
            name="claim_ids",
            field=django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), null=True, size=None),
        ),
        migrations.AddField(
            model_name="run",
            name="reported_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="attribute",
            index=models.Index(
                condition=models.Q(("folded_into", None), models.Q(("homes", []), _negated=True)),
                fields=["agent", "made_at", "id"],
                name="attributes_unfiled",
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(
                condition=models.Q(("ended_at", None), ("standing", "held")),
                fields=["agent", "is_queued", "recorded_at", "id"],
                include=("organization", "end_user", "is_reachable", "standing"),
                name="claims_held",
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(
                condition=models.Q(("ended_at", None), ("standing", "held")),
                fields=["sole_source", "agent", "is_queued", "recorded_at", "id"],
                include=("organization", "end_user", "is_reachable", "standing"),
                name="claims_held_from",
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(condition=models.Q(("claim", None)), fields=["subject_id"], name="decisions_elsewhere"),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(fields=["entity", "end_user", "attribute"], name="lines_of_entity"),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("attribute", "payment route"), ("is_waiting", True)),
                fields=["agent", "changed_at", "line"],
                name="lines_route_waits",
            ),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("is_waiting", True), models.Q(("attribute", "payment route"), _negated=True)),
                fields=["agent", "changed_at", "line"],
                name="lines_change_waits",
            ),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("is_waiting", False), ("state", "conflicting")),
                fields=["agent", "changed_at", "line"],
                name="lines_in_conflict",
            ),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("kind", "obligation"), ("state__in", ["open", "conflicting"])),
                fields=["agent", "due_at", "line"],
                name="lines_owed",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("reported_at__isnull", False)),
                fields=["agent", "reported_at", "id"],
                name="runs_by_time",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["job"], name="runs_of_job"),
        ),
        migrations.AddIndex(
            model_name="support",
            index=models.Index(fields=["source", "agent", "arrived_at"], name="supports_from_source"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="claim",
            trigger=pgtrigger.compiler.Trigger(
                name="count_new",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE silent uuid[];",
                    func="\nWITH counted AS (\n    INSERT INTO claims_source AS source\n        (id, organization_id, agent_id, end_user, key, said, upheld, overruled, queued)\n    SELECT md5(agent_id || key)::uuid, organization_id, agent_id, '', key, sum(sign),\n        sum(sign * (is_borne_out AND NOT is_overruled)::int), sum(sign * is_overruled::int),\n        sum(sign * is_queued::int)\n    FROM (\n        SELECT organization_id, agent_id, sign, backing #>> '{last,origin,source}' AS key,\n            standing = 'rejected' OR (backing -> 'was_wrong')::bool AS is_overruled,\n            standing IN ('in_use', 'released') AND (\n                COALESCE(course ->> 'admitted_at', course ->> 'established_at') IS NOT NULL\n                OR (course #> '{verdict,stands}' ? value_key) IS TRUE) AS is_borne_out,\n            is_queued AND standing = 'held' AND ended_at IS NULL AND sole_source <> '' AS is_queued\n        FROM (SELECT 1 AS sign, * FROM added) changed, jsonb_array_elements(backings) backing\n        WHERE standing NOT IN ('absorbed', 'reported')) word\n    GROUP BY organization_id, agent_id, key\n    ON CONFLICT (id) DO UPDATE SET said = source.said + excluded.said, upheld = source.upheld + excluded.upheld,\n        overruled = source.overruled + excluded.overruled, queued = source.queued + excluded.queued\n    RETURNING id, said)\nSELECT array_agg(id) INTO silent FROM counted WHERE said <= 0;\nIF silent IS NOT NULL THEN\n    DELETE FROM claims_source WHERE id = ANY (silent);\nEND IF;\nRETURN NULL;\n",
                    hash="11ce4ba03d750081785a80d57a9325dce3f0cc22",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_count_new_64ffc",
                    referencing="REFERENCING NEW TABLE AS added ",
                    table="claims_claim",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="claim",
            trigger=pgtrigger.compiler.Trigger(
                name="count_changed",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE silent uuid[];",
                    func="\nWITH counted AS (\n    INSERT INTO claims_source AS source\n        (id, organization_id, agent_id, end_user, key, said, upheld, overruled, queued)\n    SELECT md5(agent_id || key)::uuid, organization_id, agent_id, '', key, sum(sign),\n        sum(sign * (is_borne_out AND NOT is_overruled)::int), sum(sign * is_overruled::int),\n        sum(sign * is_queued::int)\n    FROM (\n        SELECT organization_id, agent_id, sign, backing #>> '{last,origin,source}' AS key,\n            standing = 'rejected' OR (backing -> 'was_wrong')::bool AS is_overruled,\n            standing IN ('in_use', 'released') AND (\n                COALESCE(course ->> 'admitted_at', course ->> 'established_at') IS NOT NULL\n                OR (course #> '{verdict,stands}' ? value_key) IS TRUE) AS is_borne_out,\n            is_queued AND standing = 'held' AND ended_at IS NULL AND sole_source <> '' AS is_queued\n        FROM (SELECT 1 AS sign, * FROM added UNION ALL SELECT -1 AS sign, * FROM removed) changed, jsonb_array_elements(backings) backing\n        WHERE standing NOT IN ('absorbed', 'reported')) word\n    GROUP BY organization_id, agent_id, key\n    ON CONFLICT (id) DO UPDATE SET said = source.said + excluded.said, upheld = source.upheld + excluded.upheld,\n        overruled = source.overruled + excluded.overruled, queued = source.queued + excluded.queued\n    RETURNING id, said)\nSELECT array_agg(id) INTO silent FROM counted WHERE said <= 0;\nIF silent IS NOT NULL THEN\n    DELETE FROM claims_source WHERE id = ANY (silent);\nEND IF;\nRETURN NULL;\n",
                    hash="56cb8425e4745cf062778a4443a947b2a90001b1",
                    level="STATEMENT",
                    operation="UPDATE",
                    pgid="pgtrigger_count_changed_356d4",
                    referencing="REFERENCING OLD TABLE AS removed  NEW TABLE AS added ",
                    table="claims_claim",
                    when="AFTER",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="claim",
            trigger=pgtrigger.compiler.Trigger(
                name="count_erased",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE silent uuid[];",
                    func="\nWITH counted AS (\n    INSERT INTO claims_source AS source\n        (id, organization_id, agent_id, end_user, key, said, upheld, overruled, queued)\n    SELECT md5(agent_id || key)::uuid, organization_id, agent_id, '', key, sum(sign),\n        sum(sign * (is_borne_out AND NOT is_overruled)::int), sum(sign * is_overruled::int),\n        sum(sign * is_queued::int)\n    FROM (\n        SELECT organization_id, agent_id, sign, backing #>> '{last,origin,source}' AS key,\n            standing = 'rejected' OR (backing -> 'was_wrong')::bool AS is_overruled,\n            standing IN ('in_use', 'released') AND (\n                COALESCE(course ->> 'admitted_at', course ->> 'established_at') IS NOT NULL\n                OR (course #> '{verdict,stands}' ? value_key) IS TRUE) AS is_borne_out,\n            is_queued AND standing = 'held' AND ended_at IS NULL AND sole_source <> '' AS is_queued\n        FROM (SELECT -1 AS sign, * FROM removed) changed, jsonb_array_elements(backings) backing\n        WHERE standing NOT IN ('absorbed', 'reported')) word\n    GROUP BY organization_id, agent_id, key\n    ON CONFLICT (id) DO UPDATE SET said = source.said + excluded.said, upheld = source.upheld + excluded.upheld,\n        overruled = source.overruled + excluded.overruled, queued = source.queued + excluded.queued\n    RETURNING id, said)\nSELECT array_agg(id) INTO silent FROM counted WHERE said <= 0;\nIF silent IS NOT NULL THEN\n    DELETE FROM claims_source WHERE id = ANY (silent);\nEND IF;\nRETURN NULL;\n",
                    hash="ec53128cff90918d82a7581be3f912df03e520ac",
                    level="STATEMENT",
                    operation="DELETE",
                    pgid="pgtrigger_count_erased_dd89d",
                    referencing="REFERENCING OLD TABLE AS removed ",
                    table="claims_claim",
                    when="AFTER",
                ),
            ),
        ),
        migrations.AddField(
            model_name="activity",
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
            model_name="activity",
            name="organization",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="hyperstruck.organization",
            ),
        ),
        migrations.AddField(
            model_name="source",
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
            model_name="source",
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
            model_name="activity",
            index=models.Index(fields=["agent", "day"], name="activity_by_day"),
        ),
        migrations.AddConstraint(
            model_name="activity",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="activity_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(fields=["agent", "-said", "id"], name="sources_by_size"),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(
                condition=models.Q(("queued__gt", 0)), fields=["agent", "-queued", "id"], name="sources_queued"
            ),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="source_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
    ]
