import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models

import hyperstruck.policies


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Organization",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("requires_second_factor", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(django.db.models.functions.text.Lower("name"), name="organization_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="MasterKey",
            fields=[
                ("fingerprint", models.CharField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("is_active", models.BooleanField(default=True)),
                ("is_email_proven", models.BooleanField(default=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("organization_id", models.UUIDField()),
                ("agent_id", models.UUIDField()),
                ("end_user", models.CharField(default="")),
                ("kind", models.CharField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("refused", "Refused"),
                        ],
                        default="queued",
                    ),
                ),
                ("size", models.IntegerField(db_default=0, default=0)),
                ("attempts", models.IntegerField(default=0)),
                ("reason", models.CharField(default="")),
                ("accepted_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["agent_id", "accepted_at"],
                        name="jobs_due",
                    ),
                    models.Index(
                        condition=models.Q(("state__in", ("failed", "refused"))),
                        fields=["agent_id", "accepted_at"],
                        name="jobs_unsuccessful",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("email", models.EmailField(db_index=True, max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("admin", "Admin"), ("curator", "Curator"), ("viewer", "Viewer")]
                    ),
                ),
                ("space_id", models.UUIDField(null=True)),
                ("token_hash", models.CharField(unique=True)),
                ("invited_by", models.UUIDField()),
                ("expires_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="hyperstruck.organization"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("kind", models.CharField()),
                ("actor_id", models.UUIDField(null=True)),
                ("subject_id", models.UUIDField()),
                ("place_id", models.UUIDField(null=True)),
                ("detail", models.CharField(default="")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    models.Index(fields=["organization", "at"], name="audit_by_time"),
                    models.Index(fields=["subject_id", "at"], name="audit_of_subject"),
                    models.Index(fields=["organization", "actor_id", "at"], name="audit_by_actor"),
                    models.Index(fields=["organization", "kind", "at"], name="audit_by_kind"),
                    models.Index(
                        condition=models.Q(("place_id__isnull", False)), fields=["place_id"], name="audit_of_place"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Space",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("is_default", models.BooleanField(default=False)),
                (
                    "organization",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="hyperstruck.organization"
                    ),
                ),
            ],
            options={
                "permissions": [
                    ("curate_space", "Can curate its agents"),
                    ("erase_space", "Can erase from its agents"),
                    ("steward_space", "Is its steward"),
                ],
                "default_permissions": ("view", "change"),
                "constraints": [
                    models.UniqueConstraint(fields=("organization", "name"), name="space_name"),
                    models.UniqueConstraint(fields=("organization", "id"), name="space_in_organization"),
                    models.UniqueConstraint(
                        condition=models.Q(("is_default", True)), fields=("organization",), name="default_space"
                    ),
                ],
            },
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
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("admin", "Admin"), ("curator", "Curator"), ("viewer", "Viewer")]
                    ),
                ),
                ("user", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="hyperstruck.organization"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("organization", "user"), name="one_membership")],
            },
        ),
        migrations.CreateModel(
            name="Agent",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("looks_up", models.BooleanField(default=False)),
                ("retention_days", models.IntegerField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    "space",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="hyperstruck.space",
                    ),
                ),
            ],
            options={
                "permissions": [("curate_agent", "Can curate it"), ("erase_agent", "Can erase from it")],
                "default_permissions": ("view", "change"),
                "constraints": [
                    models.UniqueConstraint(fields=("organization", "name"), name="agent_name"),
                    models.UniqueConstraint(fields=("organization", "id"), name="agent_in_organization"),
                    hyperstruck.policies.CompositeKey(
                        column="space_id", name="agent_space", owner="organization_id", table="hyperstruck_space"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("label", models.CharField(max_length=200)),
                ("token_hash", models.CharField(unique=True)),
                ("scopes", django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), size=None)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_by", models.UUIDField(null=True)),
                ("last_used_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="hyperstruck.agent",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="hyperstruck.organization"),
                ),
            ],
            options={
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="apikey_agent", owner="organization_id", table="hyperstruck_agent"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Spool",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("end_user", models.CharField(default="")),
                ("sealed", models.BinaryField()),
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
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="spool_agent", owner="organization_id", table="hyperstruck_agent"
                    )
                ],
            },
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
            options={
                "constraints": [
                    hyperstruck.policies.CompositeKey(
                        column="agent_id", name="tombstone_agent", owner="organization_id", table="hyperstruck_agent"
                    )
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
        pgtrigger.migrations.AddTrigger(
            model_name="auditevent",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="86dcefaaacff7fbc7bb28a43dec07903c6aa185f",
                    operation="UPDATE",
                    pgid="pgtrigger_append_only_78e53",
                    table="hyperstruck_auditevent",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="auditevent",
            trigger=pgtrigger.compiler.Trigger(
                name="only_erasure_deletes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (current_setting('rls.purpose', true) IS DISTINCT FROM 'erase')",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot delete rows from % table', TG_TABLE_NAME;",
                    hash="527591bbc63aacf092ee16bb73cc23b375f39c53",
                    operation="DELETE",
                    pgid="pgtrigger_only_erasure_deletes_09a68",
                    table="hyperstruck_auditevent",
                    when="BEFORE",
                ),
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
