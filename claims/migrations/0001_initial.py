import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
import pgvector.django.vector
from django.db import migrations, models

import claims.models.evidence
import claims.models.lines
import hyperstruck.policies


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("documents", "0001_initial"),
        ("hyperstruck", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("kind", models.CharField()),
                ("name", models.CharField()),
                ("told_apart_by", models.CharField()),
                ("named_at", models.DateTimeField(null=True)),
                ("is_reachable", models.BooleanField()),
                ("is_compared", models.BooleanField(default=False)),
                ("merged_into", models.UUIDField(null=True)),
                ("merged_at", models.DateTimeField(null=True)),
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
                "indexes": [
                    models.Index(fields=["agent", "name", "id"], name="entities_by_name"),
                    models.Index(
                        condition=models.Q(("is_compared", False)), fields=["agent"], name="entities_to_compare"
                    ),
                    models.Index(
                        condition=models.Q(("merged_into__isnull", False)),
                        fields=["merged_into"],
                        name="entities_merged",
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="entity_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    models.UniqueConstraint(fields=("id", "agent"), name="entity_in_agent"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("run_id", models.UUIDField()),
                ("claim_ids", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ("entity_ids", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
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
            options={
                "indexes": [
                    models.Index(fields=["run_id"], name="offers_to_run"),
                    models.Index(fields=["agent", "at"], name="offers_by_time"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="offer_agent", owner="organization_id", table="hyperstruck_agent"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("label", models.CharField(default="")),
                ("reported_at", models.DateTimeField(null=True)),
                ("observed_at", models.DateTimeField(null=True)),
                ("reinforced_at", models.DateTimeField(null=True)),
                ("declined_at", models.DateTimeField(null=True)),
                ("used_claims_well", models.BooleanField(null=True)),
                ("claim_count", models.IntegerField(null=True)),
                ("held_count", models.IntegerField(null=True)),
                ("retired_count", models.IntegerField(null=True)),
                ("items", models.JSONField(null=True)),
                ("dropped", models.JSONField(null=True)),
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
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("reported_at__isnull", False)),
                        fields=["agent", "reported_at", "id"],
                        name="runs_by_time",
                    ),
                    models.Index(fields=["job"], name="runs_of_job"),
                    models.Index(
                        condition=models.Q(("items__isnull", False)), fields=["agent", "observed_at"], name="distills"
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="run_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    models.UniqueConstraint(fields=("id", "agent"), name="run_in_agent"),
                ],
            },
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
                "indexes": [
                    models.Index(fields=["agent", "-said", "id"], name="sources_by_size"),
                    models.Index(
                        condition=models.Q(("queued__fixed", 0), _negated=True),
                        fields=["agent", "-queued", "id"],
                        name="sources_queued",
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="source_agent", owner="organization_id", table="hyperstruck_agent"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("day", models.DateField()),
                ("learned", models.IntegerField()),
                ("held", models.IntegerField()),
                ("settled", models.IntegerField()),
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
                "indexes": [models.Index(fields=["agent", "day"], name="activity_by_day")],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="activity_agent", owner="organization_id", table="hyperstruck_agent"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Attribute",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("name", models.CharField()),
                (
                    "guard",
                    models.CharField(
                        choices=[
                            ("none", "none"),
                            ("consequential", "consequential"),
                            ("protected", "protected"),
                            ("payment_route", "payment_route"),
                        ]
                    ),
                ),
                ("is_reading", models.BooleanField()),
                ("is_many_valued", models.BooleanField()),
                ("ages_after_days", models.IntegerField(null=True)),
                ("nature_set_by", models.CharField(default="")),
                ("nature_set_at", models.DateTimeField(null=True)),
                (
                    "homes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), default=list, size=None),
                ),
                ("folded_into", models.UUIDField(null=True)),
                ("folded_at", models.DateTimeField(null=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("has_splits", models.BooleanField(default=False)),
                ("embedding", pgvector.django.vector.VectorField(dimensions=384, null=True)),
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
                "indexes": [
                    models.Index(
                        condition=models.Q(("guard", "protected")), fields=["agent"], name="attributes_protected"
                    ),
                    models.Index(
                        condition=models.Q(("folded_into", None), models.Q(("homes__fixed", "{}"), _negated=True)),
                        fields=["agent", "made_at", "id"],
                        name="attributes_unfiled",
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="attribute_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    models.UniqueConstraint(fields=("agent", "name"), name="attribute_name"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Duplicate",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("rule", models.CharField()),
                ("reason", models.CharField()),
                ("is_dismissed", models.BooleanField(default=False)),
                ("raised_at", models.DateTimeField()),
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
                    "first",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="claims.entity",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="claims.entity",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["first"], name="duplicates_of_first"),
                    models.Index(fields=["second"], name="duplicates_of_second"),
                    models.Index(fields=["agent", "raised_at", "id"], name="duplicates_by_age"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="duplicate_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="first_id", name="duplicate_first", owner="agent_id", table="claims_entity"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="second_id", name="duplicate_second", owner="agent_id", table="claims_entity"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("line", models.UUIDField()),
                ("subject", models.JSONField()),
                ("subject_key", models.CharField()),
                ("attribute", models.CharField()),
                ("qualifiers", models.JSONField()),
                ("wording", models.CharField()),
                ("value", models.JSONField()),
                ("value_key", models.CharField()),
                ("route", models.JSONField(null=True)),
                ("route_ending", models.CharField()),
                ("named_related", models.UUIDField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("is_reading", models.BooleanField()),
                ("is_reachable", models.BooleanField()),
                ("is_personal", models.BooleanField()),
                ("visibility", models.CharField(db_default="private", default="private")),
                ("cause", models.CharField()),
                ("recorded_at", models.DateTimeField()),
                ("standing", models.CharField()),
                ("is_quiet", models.BooleanField()),
                ("is_queued", models.BooleanField(default=False)),
                ("sole_source", models.CharField(default="")),
                ("released_at", models.DateTimeField(null=True)),
                ("began_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                ("replaced_by", models.UUIDField(null=True)),
                ("backings", claims.models.evidence.BackingsField()),
                ("course", claims.models.evidence.CourseField()),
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
                    "entity",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.entity",
                    ),
                ),
                (
                    "related",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="claims.entity",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["line", "ended_at"], name="claims_of_line"),
                    models.Index(
                        condition=models.Q(("ended_at__isnull", False), ("replaced_by", None)),
                        fields=["line"],
                        name="claims_ended_alone",
                    ),
                    models.Index(fields=["entity", "attribute", "ended_at"], name="claims_of_entity"),
                    models.Index(
                        condition=models.Q(("entity", None)), fields=["agent", "subject_key"], name="claims_unplaced"
                    ),
                    models.Index(
                        condition=models.Q(("related__isnull", False)), fields=["related"], name="claims_naming"
                    ),
                    models.Index(
                        condition=models.Q(("ended_at", None), ("standing", "held")),
                        fields=["agent", "is_queued", "recorded_at", "id"],
                        include=("organization", "end_user", "is_reachable", "standing"),
                        name="claims_held",
                    ),
                    models.Index(
                        condition=models.Q(("ended_at", None), ("standing", "held")),
                        fields=["sole_source", "agent", "is_queued", "recorded_at", "id"],
                        include=("organization", "end_user", "is_reachable", "standing"),
                        name="claims_held_from",
                    ),
                    models.Index(
                        condition=models.Q(("route_ending", ""), _negated=True),
                        fields=["agent", "route_ending"],
                        name="claims_routes",
                    ),
                    models.Index(
                        condition=models.Q(("standing", "released")), fields=["entity"], name="claims_released"
                    ),
                    models.Index(
                        condition=models.Q(("released_at__isnull", False)),
                        fields=["agent", "entity"],
                        name="claims_lapsing",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("id", "agent"), name="claim_in_agent"),
                    models.CheckConstraint(condition=models.Q(("visibility", "private")), name="claim_is_private"),
                    models.CheckConstraint(
                        condition=models.Q(("is_reachable", True), ("standing", "in_use"), _negated=True),
                        name="reachable_is_never_in_use",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("route__isnull", True), models.Q(("standing", "held"), _negated=True), _connector="OR"
                        ),
                        name="route_is_never_held",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("line", models.UUIDField()),
                ("purposes", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
                ("attribute_id", models.UUIDField()),
                ("attribute", models.CharField()),
                ("kind", models.CharField()),
                ("state", models.CharField()),
                ("is_waiting", models.BooleanField()),
                ("waits_since", models.DateTimeField(null=True)),
                ("is_aged", models.BooleanField()),
                ("steering", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ("settle_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("item", claims.models.lines.JsonText(null=True)),
                ("words", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
                ("value_words", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
                ("related", django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ("outline", models.CharField()),
                ("revision", models.IntegerField()),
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
                    "entity",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.entity",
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
                ("shape", models.CharField(default="")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["line"], name="lines_by_id"),
                    models.Index(fields=["entity", "end_user", "attribute"], name="lines_of_entity"),
                    models.Index(fields=["agent", "end_user", "changed_at"], name="lines_by_change"),
                    models.Index(condition=models.Q(("is_waiting", True)), fields=["agent"], name="lines_waiting"),
                    models.Index(
                        condition=models.Q(("state", "conflicting")),
                        fields=["agent", "changed_at"],
                        name="lines_to_decide",
                    ),
                    models.Index(
                        condition=models.Q(("attribute", "payment route"), ("is_waiting", True)),
                        fields=["agent", "waits_since", "line"],
                        name="lines_route_waits",
                    ),
                    models.Index(
                        condition=models.Q(
                            ("is_waiting", True), models.Q(("attribute", "payment route"), _negated=True)
                        ),
                        fields=["agent", "waits_since", "line"],
                        name="lines_change_waits",
                    ),
                    models.Index(
                        condition=models.Q(("is_waiting", False), ("state", "conflicting")),
                        fields=["agent", "changed_at", "line"],
                        name="lines_in_conflict",
                    ),
                    models.Index(
                        condition=models.Q(("kind__fixed", "obligation"), ("state__fixed", ("open", "conflicting"))),
                        fields=["agent", "due_at", "line"],
                        name="lines_owed",
                    ),
                    models.Index(fields=["agent", "settle_at"], name="lines_by_settling"),
                    models.Index(fields=["attribute_id", "changed_at"], name="lines_of_attribute"),
                    models.Index(
                        condition=models.Q(("kind__fixed", "obligation")),
                        fields=["agent", "due_at", "line"],
                        name="obligations",
                    ),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="line_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="entity_id", name="line_entity", owner="agent_id", table="claims_entity"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("attribute", models.CharField()),
                ("qualifier", models.CharField()),
                ("moment", models.JSONField()),
                (
                    "status",
                    models.CharField(
                        choices=[("proposed", "Proposed"), ("confirmed", "Confirmed"), ("rejected", "Rejected")]
                    ),
                ),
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
                    "entity",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.entity",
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
                    models.Index(fields=["agent", "status", "created_at", "id"], name="proposals_by_age"),
                    models.Index(fields=["entity"], name="proposals_on_entity"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="proposal_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="entity_id", name="proposal_entity", owner="agent_id", table="claims_entity"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Resemblance",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("key", models.CharField(db_collation="C")),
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
                    "entity",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.entity",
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
                    models.Index(fields=["key", "agent", "end_user"], name="resemblances_by_key"),
                    models.Index(fields=["entity"], name="resemblances_of_entity"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="resemblance_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="entity_id", name="resemblance_entity", owner="agent_id", table="claims_entity"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("first_of", models.UUIDField(null=True)),
                ("key", models.CharField(db_collation="C")),
                (
                    "role",
                    models.SmallIntegerField(choices=[(0, "Id"), (1, "Only Name"), (2, "Name"), (3, "Later Words")]),
                ),
                ("text", models.CharField()),
                ("added_at", models.DateTimeField(null=True)),
                ("id_kind", models.CharField()),
                ("source", models.CharField()),
                ("is_reachable", models.BooleanField()),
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
                    "entity",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.entity",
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
                    models.Index(fields=["agent", "end_user", "key", "role"], name="terms_by_key"),
                    models.Index(fields=["entity"], name="terms_of_entity"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="term_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="entity_id", name="term_entity", owner="agent_id", table="claims_entity"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Retirement",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("was_misread", models.BooleanField()),
                ("request_id", models.UUIDField(null=True)),
                ("source", models.CharField()),
                ("said_at", models.DateTimeField()),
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
                    "claim",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.claim",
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
                    "run",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.run",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["claim", "document"], name="retirements_of_claim"),
                    models.Index(fields=["document"], name="retirements_by_document"),
                    models.Index(fields=["run"], name="retirements_of_run"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="retirement_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="claim_id", name="retirement_claim", owner="agent_id", table="claims_claim"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="document_id", name="retirement_document", owner="agent_id", table="documents_document"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="run_id", name="retirement_run", owner="agent_id", table="claims_run"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Support",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("apart_since", models.DateTimeField(null=True)),
                ("is_void", models.BooleanField(default=False)),
                ("entity_id", models.UUIDField(null=True)),
                ("attribute", models.CharField()),
                ("qualifiers", models.JSONField()),
                ("sighting", claims.models.evidence.SightingField()),
                ("is_new_passage", models.BooleanField()),
                ("words_id", models.UUIDField(null=True)),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("source", models.CharField()),
                ("said_at", models.DateTimeField()),
                ("arrived_at", models.DateTimeField()),
                ("delivered_by", models.UUIDField()),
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
                    "claim",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.claim",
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
                    "run",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.run",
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
                "indexes": [
                    models.Index(
                        condition=models.Q(("words_id__isnull", False)), fields=["words_id"], name="supports_of_words"
                    ),
                    models.Index(fields=["document", "claim"], name="supports_from_document"),
                    models.Index(fields=["claim", "said_at"], name="supports_of_claim"),
                    models.Index(fields=["source", "agent", "arrived_at"], name="supports_from_source"),
                    models.Index(fields=["unit"], name="supports_of_unit"),
                    models.Index(fields=["run"], name="supports_of_run"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="support_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="claim_id", name="support_claim", owner="agent_id", table="claims_claim"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="document_id", name="support_document", owner="agent_id", table="documents_document"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="unit_id", name="support_unit", owner="agent_id", table="documents_unit"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="run_id", name="support_run", owner="agent_id", table="claims_run"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("release", "Release"),
                            ("reject", "Reject"),
                            ("verdict", "Verdict"),
                            ("correction", "Correction"),
                            ("nature", "Nature"),
                            ("fold", "Fold"),
                            ("adopt", "Adopt"),
                            ("merge", "Merge"),
                            ("split", "Split"),
                            ("alias", "Alias"),
                            ("apart", "Apart"),
                            ("proposal", "Proposal"),
                            ("retire", "Retire"),
                            ("undo", "Undo"),
                            ("corroboration", "Corroboration"),
                            ("lapse", "Lapse"),
                        ]
                    ),
                ),
                ("subject_id", models.UUIDField(null=True)),
                ("effects", models.JSONField(default=dict)),
                ("undoes", models.UUIDField(null=True)),
                ("actor_id", models.UUIDField(null=True)),
                ("actor_label", models.CharField(default="")),
                ("note", models.CharField(default="")),
                ("request_id", models.UUIDField(null=True)),
                ("request_digest", models.CharField(default="")),
                ("revision", models.IntegerField(null=True)),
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
                    "claim",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.claim",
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
                    models.Index(fields=["claim"], name="decisions_on_claim"),
                    models.Index(
                        condition=models.Q(("claim", None)), fields=["subject_id"], name="decisions_elsewhere"
                    ),
                    models.Index(fields=["request_id"], name="decisions_by_request"),
                    models.Index(
                        condition=models.Q(("undoes__isnull", False)), fields=["undoes"], name="decisions_undone"
                    ),
                    models.Index(fields=["agent", "at", "id"], name="decisions_by_time"),
                ],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="decision_agent", owner="organization_id", table="hyperstruck_agent"
                    ),
                    hyperstruck.policies.CompositeKey(
                        column="claim_id", name="decision_claim", owner="agent_id", table="claims_claim"
                    ),
                ],
            },
        ),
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
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("url", models.CharField()),
                ("events", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
                ("sealed_secret", models.BinaryField()),
                ("created_at", models.DateTimeField()),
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
                "constraints": [models.UniqueConstraint(fields=("organization", "id"), name="webhook_in_organization")],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("event", models.CharField()),
                ("data", models.JSONField()),
                ("created_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(null=True)),
                ("attempts", models.IntegerField(db_default=0)),
                ("failure", models.CharField(db_default="")),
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
                    "webhook",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="claims.webhook",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["webhook", "created_at"], name="deliveries_by_time"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["webhook", "due_at"],
                        name="deliveries_due",
                    ),
                ],
                "constraints": [],
            },
        ),
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("user_id", models.UUIDField()),
                ("alert_after", models.DateTimeField(null=True)),
                ("digest_after", models.DateTimeField(null=True)),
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
                "constraints": [models.UniqueConstraint(fields=("organization", "user_id"), name="one_mailbox")],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("topic", models.CharField()),
                ("item_id", models.UUIDField()),
                ("is_silent", models.BooleanField(default=False)),
                (
                    "mailed_to",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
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
            ],
            options={
                "indexes": [models.Index(fields=["organization", "topic"], name="notices_by_topic")],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="notice_agent", owner="organization_id", table="hyperstruck_agent"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ValueWord",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("word", models.CharField(db_collation="C")),
                ("row_id", models.UUIDField()),
                ("purposes", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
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
                "indexes": [models.Index(fields=["word", "agent", "changed_at"], name="lines_by_word")],
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="valueword_agent", owner="organization_id", table="hyperstruck_agent"
                    )
                ],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="decision",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="117cf73925a990a1684eb198068c9c32edade0ba",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_c0252",
                    table="claims_decision",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="decision",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="00aad60fe4e04a0f8b036a4ddaad211c705ab505",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_bda91",
                    table="claims_decision",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entity",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="bed2a4e95b1b06a511c7b10ebd09b33303451763",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_3e240",
                    table="claims_entity",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="claim",
            trigger=pgtrigger.compiler.Trigger(
                name="birth_is_final",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."id" IS DISTINCT FROM (NEW."id") OR OLD."organization_id" IS DISTINCT FROM (NEW."organization_id") OR OLD."agent_id" IS DISTINCT FROM (NEW."agent_id") OR OLD."end_user" IS DISTINCT FROM (NEW."end_user") OR OLD."value" IS DISTINCT FROM (NEW."value") OR OLD."value_key" IS DISTINCT FROM (NEW."value_key") OR OLD."route_ending" IS DISTINCT FROM (NEW."route_ending") OR OLD."due_at" IS DISTINCT FROM (NEW."due_at") OR OLD."is_reading" IS DISTINCT FROM (NEW."is_reading") OR OLD."is_reachable" IS DISTINCT FROM (NEW."is_reachable") OR OLD."visibility" IS DISTINCT FROM (NEW."visibility") OR OLD."cause" IS DISTINCT FROM (NEW."cause") OR OLD."recorded_at" IS DISTINCT FROM (NEW."recorded_at"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="a16a7271d1ffeda700a93f86e4797772d1b2d866",
                    operation="UPDATE",
                    pgid="pgtrigger_birth_is_final_3c30f",
                    table="claims_claim",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="claim",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_rewrites",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase' AND (OLD.subject IS DISTINCT FROM NEW.subject OR OLD.subject_key IS DISTINCT FROM NEW.subject_key OR OLD.wording IS DISTINCT FROM NEW.wording OR OLD.route IS DISTINCT FROM NEW.route))",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="4a8aa7e2b01451b33ba165424422ac596709093d",
                    operation="UPDATE",
                    pgid="pgtrigger_only_erasure_rewrites_d238a",
                    table="claims_claim",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="claim",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="ff5c9a7a4ea6c0cea2870d42588ced7a1255655d",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_89bfc",
                    table="claims_claim",
                    when="BEFORE",
                ),
            ),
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
        pgtrigger.migrations.AddTrigger(
            model_name="offer",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="fc16159d419014569a4fa6c37955c5cc27e0ece4",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_5ac2b",
                    table="claims_offer",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="offer",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="5e6612d6958ebbcd0e5c1d602965e6abca38d910",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_4071a",
                    table="claims_offer",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="retirement",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="df82d6bb34458814b460c5414c08ef13e0363074",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_f1658",
                    table="claims_retirement",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="retirement",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="032bfa1739c17ab7e8590816b7652f24964b48fd",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_002e9",
                    table="claims_retirement",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="support",
            trigger=pgtrigger.compiler.Trigger(
                name="word_is_final",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."id" IS DISTINCT FROM (NEW."id") OR OLD."organization_id" IS DISTINCT FROM (NEW."organization_id") OR OLD."agent_id" IS DISTINCT FROM (NEW."agent_id") OR OLD."end_user" IS DISTINCT FROM (NEW."end_user") OR OLD."attribute" IS DISTINCT FROM (NEW."attribute") OR OLD."qualifiers" IS DISTINCT FROM (NEW."qualifiers") OR OLD."sighting" IS DISTINCT FROM (NEW."sighting") OR OLD."is_new_passage" IS DISTINCT FROM (NEW."is_new_passage") OR OLD."document_id" IS DISTINCT FROM (NEW."document_id") OR OLD."unit_id" IS DISTINCT FROM (NEW."unit_id") OR OLD."words_id" IS DISTINCT FROM (NEW."words_id") OR OLD."start" IS DISTINCT FROM (NEW."start") OR OLD."end" IS DISTINCT FROM (NEW."end") OR OLD."run_id" IS DISTINCT FROM (NEW."run_id") OR OLD."source" IS DISTINCT FROM (NEW."source") OR OLD."said_at" IS DISTINCT FROM (NEW."said_at") OR OLD."arrived_at" IS DISTINCT FROM (NEW."arrived_at") OR OLD."delivered_by" IS DISTINCT FROM (NEW."delivered_by"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="639c9f207b5b86ebcbf0e08b3f3cd3e442ed78c4",
                    operation="UPDATE",
                    pgid="pgtrigger_word_is_final_5e16c",
                    table="claims_support",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="support",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="c532f5db59bfc1e289c3fe95da826938f0763bbf",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_466dc",
                    table="claims_support",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=hyperstruck.policies.CompositeKey(
                column="agent_id", name="claim_agent", owner="organization_id", table="hyperstruck_agent"
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=hyperstruck.policies.CompositeKey(
                column="entity_id", name="claim_entity", owner="agent_id", table="claims_entity"
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=hyperstruck.policies.CompositeKey(
                column="related_id", name="claim_related", owner="agent_id", table="claims_entity"
            ),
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
        migrations.AddConstraint(
            model_name="delivery",
            constraint=hyperstruck.policies.CompositeKey(
                column="webhook_id", name="delivery_webhook", owner="organization_id", table="claims_webhook"
            ),
        ),
    ]
