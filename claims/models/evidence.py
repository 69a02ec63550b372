"""Claims, the observations that support them, and people's decisions."""

from typing import Any

import pgtrigger
from django.db import models
from django.db.models import Q
from pydantic import TypeAdapter

from claims.models.entities import NEVER_STEERS, Entity
from claims.models.runs import Run
from claims.rules.evidence import Backing
from claims.rules.names import Mention
from claims.rules.states import Standing
from documents.models import Document, Unit
from hyperstruck import policies
from hyperstruck.models import AgentRow
from hyperstruck.policies import BEHIND_THE_SCENES, COMPOSITE, Policy, tenant_keys

_BACKINGS = TypeAdapter(list[Backing])
# Where a claim is filed and how it has fared follow from its evidence. Nothing else about it can change.
DERIVED_COLUMNS = (
    "line",
    "entity_id",
    "related_id",
    "standing",
    "is_quiet",
    "is_queued",
    "is_personal",
    "ended_at",
    "replaced_by",
    "backings",
)
ENDED_ALONE = Q(ended_at__isnull=False, replaced_by=None)


class BackingsField(models.JSONField):
    def from_db_value(self, value: Any, expression: Any, connection: Any) -> list[Backing]:
        return _BACKINGS.validate_json(value)


class Claim(AgentRow):
    """One value on a line. The API calls it a statement."""

    line = models.UUIDField()
    entity = models.ForeignKey(Entity, null=True, **COMPOSITE)  # null while it is held and names nobody known
    subject = models.JSONField()  # the entity as the source named it
    subject_key = models.CharField()
    attribute = models.CharField()
    qualifiers = models.JSONField()
    wording = models.CharField()
    value = models.JSONField()  # a payment route's is masked here, so that no output can forget to
    value_key = models.CharField()
    route = models.JSONField(null=True)
    route_ending = models.CharField()
    related = models.ForeignKey(Entity, null=True, related_name="+", **COMPOSITE)
    due_at = models.DateTimeField(null=True)  # of an obligation, whose recipient is `related`
    is_reading = models.BooleanField()
    is_reachable = models.BooleanField()
    is_personal = models.BooleanField()
    visibility = models.CharField(default="private", db_default="private")
    cause = models.CharField()
    recorded_at = models.DateTimeField()

    standing = models.CharField()
    is_quiet = models.BooleanField()  # held without asking anyone
    is_queued = models.BooleanField(default=False)
    ended_at = models.DateTimeField(null=True)
    replaced_by = models.UUIDField(null=True)  # null too if it ended with nothing in its place
    backings = BackingsField()  # its supports, summed up by source

    class Meta:
        rls_policies = [
            *policies.TENANT,
            NEVER_STEERS,
            Policy("held_is_invisible", f"standing IN ('in_use', 'released') OR {BEHIND_THE_SCENES}"),
        ]
        triggers = [
            pgtrigger.ReadOnly(name="birth_is_final", exclude=[c.removesuffix("_id") for c in DERIVED_COLUMNS]),
            policies.only_erasure_deletes(),
        ]
        constraints = [
            *tenant_keys("claim", is_parent=True, entity="claims_entity", related="claims_entity"),
            models.CheckConstraint(name="claim_is_private", condition=Q(visibility="private")),
            models.CheckConstraint(
                name="reachable_is_never_in_use", condition=~Q(is_reachable=True, standing=Standing.IN_USE.value)
            ),
            models.CheckConstraint(
                name="route_is_never_in_use",
                condition=Q(route__isnull=True) | Q(standing__in=[Standing.WAITING.value, Standing.REJECTED.value]),
            ),
        ]
        indexes = [
            models.Index(fields=["line", "ended_at"], name="claims_of_line"),
            models.Index(fields=["line"], condition=ENDED_ALONE, name="claims_ended_alone"),
            models.Index(fields=["entity", "attribute", "ended_at"], name="claims_of_entity"),
            models.Index(fields=["agent", "subject_key"], condition=Q(entity=None), name="claims_unplaced"),
            models.Index(fields=["related"], condition=Q(related__isnull=False), name="claims_naming"),
            models.Index(
                fields=["agent", "is_queued", "recorded_at", "id"], condition=Q(standing="held"), name="claims_held"
            ),
            models.Index(fields=["agent", "route_ending"], condition=~Q(route_ending=""), name="claims_routes"),
            models.Index(fields=["entity"], condition=Q(standing="released"), name="claims_released"),
        ]

    @property
    def mention(self) -> Mention:
        return Mention(**self.subject | {"aliases": tuple(self.subject["aliases"])})


class Support(AgentRow):
    """One observation of a claim."""

    claim = models.ForeignKey(Claim, **COMPOSITE)
    document = models.ForeignKey(Document, **COMPOSITE)
    unit = models.ForeignKey(Unit, **COMPOSITE)
    words_id = models.UUIDField(null=True)  # the unit's words, in whichever version they stand
    start = models.IntegerField()  # of the value, within the unit
    end = models.IntegerField()
    run = models.ForeignKey(Run, **COMPOSITE)
    step = models.IntegerField()
    source = models.CharField()
    origin = models.JSONField()
    listing = models.CharField()
    is_echo = models.BooleanField()
    said_at = models.DateTimeField()
    arrived_at = models.DateTimeField()
    delivered_by = models.UUIDField()  # a key or a person

    class Meta:
        rls_policies = [
            *policies.TENANT,
            Policy(
                "as_its_claim",
                f"{BEHIND_THE_SCENES} OR (SELECT true FROM claims_claim claim WHERE claim.id = claim_id)",
            ),
        ]
        triggers = policies.append_only()
        constraints = tenant_keys(
            "support", claim="claims_claim", document="documents_document", unit="documents_unit", run="claims_run"
        )
        indexes = [
            models.Index(fields=["words_id"], condition=Q(words_id__isnull=False), name="supports_of_words"),
            models.Index(fields=["document", "claim"], name="supports_from_document"),
            models.Index(fields=["claim", "said_at"], name="supports_of_claim"),
        ]


class Retirement(AgentRow):
    """A document stopped saying a claim: a version left it out, or a better reader did not find it."""

    claim = models.ForeignKey(Claim, **COMPOSITE)
    document = models.ForeignKey(Document, **COMPOSITE)
    run = models.ForeignKey(Run, **COMPOSITE)
    was_misread = models.BooleanField()
    at = models.DateTimeField()

    class Meta:
        rls_policies = [*policies.TENANT, Policy("curators", BEHIND_THE_SCENES)]
        triggers = policies.append_only()
        constraints = tenant_keys("retirement", claim="claims_claim", document="documents_document", run="claims_run")
        indexes = [models.Index(fields=["claim", "document"], name="retirements_of_claim")]


class Decision(AgentRow):
    class Kind(models.TextChoices):
        RELEASE = "release"
        REJECT = "reject"
        CORROBORATION = "corroboration"  # a second source let it in; nobody clicked

    kind = models.CharField(choices=Kind)
    claim = models.ForeignKey(Claim, **COMPOSITE)
    actor_id = models.UUIDField(null=True)
    note = models.CharField(default="")
    request_id = models.UUIDField(null=True)
    request_digest = models.CharField(default="")
    revision = models.IntegerField(null=True)  # of the line, as the person saw it
    at = models.DateTimeField()

    class Meta:
        rls_policies = [*policies.TENANT, Policy("curators", BEHIND_THE_SCENES)]
        triggers = policies.append_only()
        constraints = [
            *tenant_keys("decision", claim="claims_claim"),
            models.UniqueConstraint(fields=["agent", "request_id"], name="decision_request"),
        ]
        indexes = [models.Index(fields=["claim"], name="decisions_on_claim")]
