"""Claims, the observations that support them, and people's decisions."""

from typing import Any

import pgtrigger
from django.db import models
from django.db.models import Q
from pydantic import TypeAdapter

from claims.models.entities import NEVER_STEERS, Entity
from claims.models.runs import Run
from claims.models.tallies import source_counters
from claims.rules.evidence import Backing, Course, Sighting
from claims.rules.names import Mention
from claims.rules.states import Standing
from documents.models import Document, Unit
from hyperstruck import policies
from hyperstruck.models import AgentRow
from hyperstruck.policies import BEHIND_THE_SCENES, COMPOSITE, Policy, tenant_keys

# Where a claim is filed and how it has fared follow from its evidence. Nothing else about it can change.
DERIVED_COLUMNS = (
    *("line", "entity_id", "attribute", "qualifiers", "related_id", "named_related"),
    *("standing", "is_quiet", "is_queued", "is_personal", "released_at", "sole_source"),
    *("began_at", "ended_at", "replaced_by", "backings", "course"),
)
# How its first source put it. If that one is withdrawn and the claim lives on, these are rewritten.
_WORDED_COLUMNS = ("subject", "subject_key", "wording", "route")
ENDED_ALONE = Q(ended_at__isnull=False, replaced_by=None)
_HELD: dict[str, Any] = {
    "condition": Q(standing="held", ended_at=None),
    "include": ["organization", "end_user", "is_reachable", "standing"],
}


class TypedField(models.JSONField):
    adapter: TypeAdapter[Any]

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return value and self.adapter.validate_json(value)


class BackingsField(TypedField):
    adapter = TypeAdapter(list[Backing])


class CourseField(TypedField):
    adapter = TypeAdapter(Course)


class SightingField(TypedField):
    adapter = TypeAdapter(Sighting)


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
    route_ending = models.CharField()  # also of any other number that would be masked on a protected line
    related = models.ForeignKey(Entity, null=True, related_name="+", **COMPOSITE)
    named_related = models.UUIDField(null=True)  # what `related` was before that entity was merged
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
    sole_source = models.CharField(default="")  # while it is held on one source's word
    released_at = models.DateTimeField(null=True)  # while a release is all that it rests on
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    replaced_by = models.UUIDField(null=True)  # null too if it ended with nothing in its place
    backings = BackingsField()  # its supports, summed up by source
    course = CourseField()

    class Meta:
        rls_policies = [
            *policies.TENANT,
            NEVER_STEERS,
            Policy("held_is_invisible", f"standing IN ('in_use', 'released') OR {BEHIND_THE_SCENES}"),
        ]
        triggers = [
            pgtrigger.ReadOnly(
                name="birth_is_final", exclude=[c.removesuffix("_id") for c in (*DERIVED_COLUMNS, *_WORDED_COLUMNS)]
            ),
            policies.only_erasure_rewrites(*_WORDED_COLUMNS),
            policies.only_erasure_deletes(),
            *source_counters(),
        ]
        constraints = [
            *tenant_keys("claim", is_parent=True, entity="claims_entity", related="claims_entity"),
            models.CheckConstraint(name="claim_is_private", condition=Q(visibility="private")),
            models.CheckConstraint(
                name="reachable_is_never_in_use", condition=~Q(is_reachable=True, standing=Standing.IN_USE.value)
            ),
            models.CheckConstraint(name="route_is_never_held", condition=Q(route__isnull=True) | ~Q(standing="held")),
        ]
        indexes = [
            models.Index(fields=["line", "ended_at"], name="claims_of_line"),
            models.Index(fields=["line"], condition=ENDED_ALONE, name="claims_ended_alone"),
            models.Index(fields=["entity", "attribute", "ended_at"], name="claims_of_entity"),
            models.Index(fields=["agent", "subject_key"], condition=Q(entity=None), name="claims_unplaced"),
            models.Index(fields=["related"], condition=Q(related__isnull=False), name="claims_naming"),
            # They also hold what the policies read, so that a count never visits the table.
            models.Index(fields=["agent", "is_queued", "recorded_at", "id"], name="claims_held", **_HELD),
            models.Index(
                fields=["sole_source", "agent", "is_queued", "recorded_at", "id"], name="claims_held_from", **_HELD
            ),
            models.Index(fields=["agent", "route_ending"], condition=~Q(route_ending=""), name="claims_routes"),
            models.Index(fields=["entity"], condition=Q(standing="released"), name="claims_released"),
            models.Index(fields=["agent", "entity"], condition=Q(released_at__isnull=False), name="claims_lapsing"),
        ]

    @property
    def mention(self) -> Mention:
        return Mention.of(self.subject)

    @property
    def is_stand_in(self) -> bool:
        """For an unconfirmed route whose source was withdrawn. It has no details, so it cannot be confirmed."""
        return self.route is not None and not self.route["number"]


class Support(AgentRow):
    """One observation, filed as its source said it. Which claim it belongs to follows from the rest of the evidence."""

    claim = models.ForeignKey(Claim, **COMPOSITE)
    apart_since = models.DateTimeField(null=True)
    is_void = models.BooleanField(default=False)  # of a correction that was undone

    entity_id = models.UUIDField(null=True)
    attribute = models.CharField()
    qualifiers = models.JSONField()
    sighting = SightingField()
    is_new_passage = models.BooleanField()
    document = models.ForeignKey(Document, **COMPOSITE)
    unit = models.ForeignKey(Unit, **COMPOSITE)
    words_id = models.UUIDField(null=True)  # the unit's words, in whichever version they stand
    start = models.IntegerField()  # of the value, within the unit
    end = models.IntegerField()
    run = models.ForeignKey(Run, **COMPOSITE)
    source = models.CharField()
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
        triggers = [
            pgtrigger.ReadOnly(name="word_is_final", exclude=["claim", "entity_id", "apart_since", "is_void"]),
            policies.only_erasure_deletes(),
        ]
        constraints = tenant_keys(
            "support", claim="claims_claim", document="documents_document", unit="documents_unit", run="claims_run"
        )
        indexes = [
            models.Index(fields=["words_id"], condition=Q(words_id__isnull=False), name="supports_of_words"),
            models.Index(fields=["document", "claim"], name="supports_from_document"),
            models.Index(fields=["claim", "said_at"], name="supports_of_claim"),
            models.Index(fields=["source", "agent", "arrived_at"], name="supports_from_source"),
            # Without these, deleting a unit or a run would read the whole table to check its foreign key.
            models.Index(fields=["unit"], name="supports_of_unit"),
            models.Index(fields=["run"], name="supports_of_run"),
        ]


class Retirement(AgentRow):
    """A document stopped saying a claim: a version left it out, a person retired it, or a better reader missed it."""

    claim = models.ForeignKey(Claim, **COMPOSITE)
    document = models.ForeignKey(Document, **COMPOSITE)
    run = models.ForeignKey(Run, **COMPOSITE)
    was_misread = models.BooleanField()
    request_id = models.UUIDField(null=True)  # if a person decided it, which can be undone
    source = models.CharField()  # empty if the source goes on saying it in another document
    said_at = models.DateTimeField()
    at = models.DateTimeField()

    class Meta:
        rls_policies = [*policies.TENANT, Policy("curators", BEHIND_THE_SCENES)]
        triggers = policies.append_only()
        constraints = tenant_keys("retirement", claim="claims_claim", document="documents_document", run="claims_run")
        indexes = [
            models.Index(fields=["claim", "document"], name="retirements_of_claim"),
            models.Index(fields=["document"], name="retirements_by_document"),
            models.Index(fields=["run"], name="retirements_of_run"),
        ]
