"""What people decide, and the questions that wait for them."""

from django.db import models

from claims.models.entities import Entity
from claims.models.evidence import Claim
from hyperstruck import policies
from hyperstruck.models import AgentRow
from hyperstruck.policies import BEHIND_THE_SCENES, COMPOSITE, Policy, tenant_keys

_FOR_CURATORS = [*policies.TENANT, Policy("curators", BEHIND_THE_SCENES)]


class Decision(AgentRow):
    """One request makes one, or one for each line that it touches. An undo is another."""

    class Kind(models.TextChoices):
        RELEASE = "release"
        REJECT = "reject"
        VERDICT = "verdict"
        CORRECTION = "correction"
        NATURE = "nature"
        FOLD = "fold"
        ADOPT = "adopt"
        MERGE = "merge"
        SPLIT = "split"
        ALIAS = "alias"
        APART = "apart"  # two look-alikes are different
        PROPOSAL = "proposal"
        RETIRE = "retire"  # a document's support, for a claim that vanished from it
        UNDO = "undo"
        CORROBORATION = "corroboration"  # a second source let it in; nobody clicked
        LAPSE = "lapse"

    kind = models.CharField(choices=Kind)
    claim = models.ForeignKey(Claim, null=True, **COMPOSITE)
    subject_id = models.UUIDField(null=True)  # otherwise an entity, an attribute, a proposal or a look-alike pair
    effects = models.JSONField(default=dict)  # ids and keys only: what a replay and an undo need
    undoes = models.UUIDField(null=True)  # a request
    actor_id = models.UUIDField(null=True)
    actor_label = models.CharField(default="")
    note = models.CharField(default="")
    request_id = models.UUIDField(null=True)
    request_digest = models.CharField(default="")
    revision = models.IntegerField(null=True)  # of the line, as the person saw it
    at = models.DateTimeField()

    class Meta:
        rls_policies = _FOR_CURATORS
        triggers = policies.append_only()
        constraints = tenant_keys("decision", claim="claims_claim")
        indexes = [
            models.Index(fields=["claim"], name="decisions_on_claim"),
            models.Index(fields=["subject_id"], condition=models.Q(claim=None), name="decisions_elsewhere"),
            models.Index(fields=["request_id"], name="decisions_by_request"),
            models.Index(fields=["undoes"], condition=models.Q(undoes__isnull=False), name="decisions_undone"),
            models.Index(fields=["agent", "at", "id"], name="decisions_by_time"),
        ]


class Proposal(AgentRow):
    """To split a line that keeps flipping. It has the line's id, so a line is asked about once."""

    class Status(models.TextChoices):
        PROPOSED = "proposed"
        CONFIRMED = "confirmed"
        REJECTED = "rejected"

    entity = models.ForeignKey(Entity, **COMPOSITE)
    attribute = models.CharField()
    qualifier = models.CharField()  # what the value follows, if anything does
    moment = models.JSONField()  # of the third reversal
    status = models.CharField(choices=Status)
    created_at = models.DateTimeField()

    class Meta:
        rls_policies = _FOR_CURATORS
        constraints = tenant_keys("proposal", entity="claims_entity")
        indexes = [
            models.Index(fields=["agent", "status", "created_at", "id"], name="proposals_by_age"),
            models.Index(fields=["entity"], name="proposals_on_entity"),
        ]


class Duplicate(AgentRow):
    """Two entities that look alike. Likeness never merges."""

    first = models.ForeignKey(Entity, related_name="+", **COMPOSITE)
    second = models.ForeignKey(Entity, related_name="+", **COMPOSITE)
    rule = models.CharField()
    reason = models.CharField()
    is_dismissed = models.BooleanField(default=False)
    raised_at = models.DateTimeField()

    class Meta:
        rls_policies = policies.TENANT
        constraints = tenant_keys("duplicate", first="claims_entity", second="claims_entity")
        indexes = [
            models.Index(fields=["first"], name="duplicates_of_first"),
            models.Index(fields=["second"], name="duplicates_of_second"),
            models.Index(fields=["agent", "raised_at", "id"], name="duplicates_by_age"),
        ]
