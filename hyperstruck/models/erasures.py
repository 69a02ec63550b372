"""What is left of an erasure. Neither table holds a name or a value: only ids, digests and counts."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from hyperstruck import policies
from hyperstruck.models.agents import AgentRow, TenantRow
from hyperstruck.purposes import Purpose


class Erasure(TenantRow):
    """The promise to finish an erasure, and then its receipt. It outlasts its agents and its organization."""

    class Kind(models.TextChoices):
        DOCUMENT = "document"
        SOURCE = "source"
        ENTITY = "entity"
        END_USER = "end_user"
        RETENTION = "retention"
        AGENT = "agent"
        ORGANIZATION = "organization"

    kind = models.CharField(choices=Kind)
    subject_id = models.UUIDField()  # of a source or an end user, a digest
    name_key = models.UUIDField(null=True)  # a digest of a deleted agent's name
    agent_ids = ArrayField(models.UUIDField())
    actor_id = models.UUIDField(null=True)  # null for the retention sweep
    at = models.DateTimeField()
    plan = models.JSONField(null=True)  # until it is finished
    tally = models.JSONField()
    keys_destroyed_at = models.DateTimeField(null=True)
    rows_deleted_at = models.DateTimeField(null=True)
    completed_at = models.DateTimeField(null=True)

    class Meta:
        rls_policies = [
            policies.ORGANIZATION,
            policies.Policy(
                "its_agents",
                f"(agent_ids && {policies.AGENTS} AND {policies.BEHIND_THE_SCENES})"
                f" OR {policies.purpose_in(Purpose.ERASE)}",
                writes=policies.purpose_in(Purpose.ERASE),
            ),
        ]
        triggers = [policies.only_erasure_deletes()]
        indexes = [
            models.Index(fields=["organization", "at", "id"], name="erasures_by_time"),
            models.Index(fields=["subject_id"], name="erasures_of_subject"),
            models.Index(fields=["name_key"], condition=Q(name_key__isnull=False), name="erasures_of_name"),
            models.Index(fields=["organization"], condition=Q(completed_at=None), name="erasures_unfinished"),
        ]


class Tombstone(AgentRow):
    """Its id is a digest of what must not come back."""

    at = models.DateTimeField()

    class Meta:
        rls_policies = [
            policies.ORGANIZATION,
            policies.AGENT,
            policies.Policy("erasers", "true", writes=policies.purpose_in(Purpose.ERASE)),
        ]
        triggers = [policies.only_erasure_deletes()]
        constraints = policies.tenant_keys("tombstone")
