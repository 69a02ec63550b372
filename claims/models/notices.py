"""Who has been told what, and the webhooks. These tables hold ids and words of our own."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from hyperstruck import policies
from hyperstruck.models import AgentRow, TenantRow
from hyperstruck.policies import BEHIND_THE_SCENES, COMPOSITE, CompositeKey, Policy, tenant_keys

_FOR_STAFF = [policies.ORGANIZATION, Policy("staff", BEHIND_THE_SCENES)]


class Notice(AgentRow):
    """An item that has been seen waiting. It goes when the item stops waiting, so one that returns is news again."""

    topic = models.CharField()
    item_id = models.UUIDField()
    is_silent = models.BooleanField(default=False)  # it waits only because a release lapsed
    mailed_to = ArrayField(models.UUIDField(), default=list)

    class Meta:
        rls_policies = [*_FOR_STAFF, policies.AGENT]
        constraints = tenant_keys("notice")
        indexes = [models.Index(fields=["organization", "topic"], name="notices_by_topic")]


class Mailbox(TenantRow):
    """One member's mail from one organization."""

    user_id = models.UUIDField()
    alert_after = models.DateTimeField(null=True)
    digest_after = models.DateTimeField(null=True)  # null unless they take the digest

    class Meta:
        rls_policies = _FOR_STAFF
        constraints = [models.UniqueConstraint(fields=["organization", "user_id"], name="one_mailbox")]


class Webhook(TenantRow):
    url = models.CharField()
    events = ArrayField(models.CharField())
    sealed_secret = models.BinaryField()
    created_at = models.DateTimeField()

    class Meta:
        rls_policies = _FOR_STAFF
        constraints = [models.UniqueConstraint(fields=["organization", "id"], name="webhook_in_organization")]


class Delivery(TenantRow):
    """One event for one webhook. Its id is the `webhook-id` of every attempt."""

    webhook = models.ForeignKey(Webhook, **COMPOSITE)
    event = models.CharField()
    data = models.JSONField()
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)  # null once it is delivered or given up
    attempts = models.IntegerField(db_default=0)
    failure = models.CharField(db_default="")  # why the last attempt failed, in our words only

    class Meta:
        rls_policies = _FOR_STAFF
        constraints = [
            CompositeKey(name="delivery_webhook", column="webhook_id", table="claims_webhook", owner="organization_id")
        ]
        indexes = [
            models.Index(fields=["webhook", "created_at"], name="deliveries_by_time"),
            models.Index(fields=["webhook", "due_at"], condition=Q(due_at__isnull=False), name="deliveries_due"),
        ]
