from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from hyperstruck import policies
from hyperstruck.models import AgentRow, Job
from hyperstruck.policies import tenant_keys


class Run(AgentRow):
    """Times and counts, of an agent's run or of one reading of a document.

    A run's status is asked for without its end user, so that does not hide the row.
    """

    label = models.CharField(default="")  # the caller's id, once it has been scanned
    job = models.ForeignKey(Job, null=True, **policies.COMPOSITE)
    reported_at = models.DateTimeField(null=True)  # null for the reading of a document
    observed_at = models.DateTimeField(null=True)
    reinforced_at = models.DateTimeField(null=True)
    declined_at = models.DateTimeField(null=True)
    used_claims_well = models.BooleanField(null=True)
    claim_count = models.IntegerField(null=True)
    held_count = models.IntegerField(null=True)  # for the operator: no reply to a key may show it
    retired_count = models.IntegerField(null=True)
    items = models.JSONField(null=True)  # of a distill: what became of each item, whose upload is a run of its own
    dropped = models.JSONField(null=True)  # counts by kind

    class Meta:
        rls_policies = [policies.ORGANIZATION, policies.AGENT, *policies.RECALL_CANNOT_WRITE]
        constraints = tenant_keys("run", is_parent=True)
        indexes = [
            models.Index(
                fields=["agent", "reported_at", "id"], condition=Q(reported_at__isnull=False), name="runs_by_time"
            ),
            models.Index(fields=["job"], name="runs_of_job"),
            models.Index(fields=["agent", "observed_at"], condition=Q(items__isnull=False), name="distills"),
        ]


class Offer(AgentRow):
    """What one recall gave a run. It holds only ids."""

    run_id = models.UUIDField()  # the run may never be reported
    claim_ids = ArrayField(models.UUIDField())
    entity_ids = ArrayField(models.UUIDField())
    at = models.DateTimeField()

    class Meta:
        rls_policies = [policies.ORGANIZATION, policies.AGENT, policies.END_USER]
        triggers = policies.append_only()
        constraints = tenant_keys("offer")
        indexes = [
            models.Index(fields=["run_id"], name="offers_to_run"),
            models.Index(fields=["agent", "at"], name="offers_by_time"),
        ]
