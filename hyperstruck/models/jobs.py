from uuid import uuid4

from django.db import models
from django.utils import timezone

from hyperstruck import policies
from hyperstruck.models.agents import AgentRow
from hyperstruck.purposes import Purpose


class Job(models.Model):
    """Work that was promised. It holds only ids, so a worker may read it before it has a scope."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"  # it can be retried
        REFUSED = "refused"  # its input cannot be read, and is not kept

    UNSUCCESSFUL = (State.FAILED, State.REFUSED)
    WAITING = (State.QUEUED, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid4)
    organization_id = models.UUIDField()
    agent_id = models.UUIDField()
    end_user = models.CharField(default="")
    kind = models.CharField()
    state = models.CharField(choices=State, default=State.QUEUED)
    size = models.IntegerField(default=0, db_default=0)  # of its input, in bytes
    attempts = models.IntegerField(default=0)
    reason = models.CharField(default="")  # why the last attempt failed, in our words only
    accepted_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now)  # null once a worker has nothing to do
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["agent_id", "accepted_at"], condition=models.Q(due_at__isnull=False), name="jobs_due"),
            models.Index(
                fields=["agent_id", "accepted_at"],
                condition=models.Q(state__in=("failed", "refused")),
                name="jobs_unsuccessful",
            ),
        ]


class Spool(AgentRow):
    """A job's unscanned input, under the job's id. It is encrypted, and the key goes when the job ends."""

    sealed = models.BinaryField()

    class Meta:
        rls_policies = [
            *policies.TENANT,
            policies.Policy("workers", policies.purpose_in(Purpose.INGEST, Purpose.ERASE)),
        ]
        constraints = policies.tenant_keys("spool")
