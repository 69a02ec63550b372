"""What claims are about. A held claim creates none of these."""

from datetime import timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from pgvector.django import VectorField

from claims.rules.ranking import READING_AGE, USUAL_AGE, Nature
from claims.rules.states import PROTECTING, Guard
from hyperstruck import embedding, policies
from hyperstruck.models import AgentRow
from hyperstruck.policies import BEHIND_THE_SCENES, COMPOSITE, Policy, tenant_keys

NEVER_STEERS = Policy("reachable_never_steers", f"NOT is_reachable OR {policies.PURPOSE} <> 'steer'")
UNFILED = Q(folded_into=None) & ~Q(homes__fixed="{}")

_HAS_A_LINE = "(SELECT true FROM claims_line line WHERE line.item IS NOT NULL AND line.attribute_id = {} LIMIT 1)"


class Entity(AgentRow):
    kind = models.CharField()
    name = models.CharField()
    told_apart_by = models.CharField()  # its id, shown when two entities share a name
    named_at = models.DateTimeField(null=True)  # null while it is known only by an id
    is_reachable = models.BooleanField()  # so far, only a reachable source has named it
    is_compared = models.BooleanField(default=False)  # with the others, under its present name
    merged_into = models.UUIDField(null=True)
    merged_at = models.DateTimeField(null=True)

    class Meta:
        rls_policies = [*policies.TENANT, NEVER_STEERS]
        triggers = [policies.only_erasure_deletes()]
        constraints = tenant_keys("entity", is_parent=True)
        indexes = [
            models.Index(fields=["agent", "name", "id"], name="entities_by_name"),
            models.Index(fields=["agent"], condition=Q(is_compared=False), name="entities_to_compare"),
            models.Index(fields=["merged_into"], condition=Q(merged_into__isnull=False), name="entities_merged"),
        ]


class Term(AgentRow):
    """A key that finds an entity. Under row-level security only a plain B-tree is used, so keys are normalised."""

    class Role(models.IntegerChoices):
        ID = 0
        ONLY_NAME = 1  # of an entity that had no id
        NAME = 2
        LATER_WORDS = 3  # for searching; it never identifies

    entity = models.ForeignKey(Entity, **COMPOSITE)
    first_of = models.UUIDField(null=True)  # the entity that had it before a merge
    key = models.CharField(db_collation="C")
    role = models.SmallIntegerField(choices=Role)
    text = models.CharField()  # the name as written, or the id as it is compared
    added_at = models.DateTimeField(null=True)  # null if a person who may change the agent gave it
    id_kind = models.CharField()
    source = models.CharField()
    is_reachable = models.BooleanField()

    class Meta:
        rls_policies = policies.TENANT
        constraints = tenant_keys("term", entity="claims_entity")
        indexes = [
            models.Index(fields=["agent", "end_user", "key", "role"], name="terms_by_key"),
            models.Index(fields=["entity"], name="terms_of_entity"),
        ]


class Resemblance(AgentRow):
    """A key that entities with like names share. It never identifies."""

    entity = models.ForeignKey(Entity, **COMPOSITE)
    key = models.CharField(db_collation="C")

    class Meta:
        rls_policies = [*policies.TENANT, Policy("workers", BEHIND_THE_SCENES)]
        constraints = tenant_keys("resemblance", entity="claims_entity")
        indexes = [
            models.Index(fields=["key", "agent", "end_user"], name="resemblances_by_key"),
            models.Index(fields=["entity"], name="resemblances_of_entity"),
        ]


class Attribute(AgentRow):
    """Shared by an agent's end users, so that a guard holds for all of them."""

    name = models.CharField()
    guard = models.CharField(choices=[(guard.value, guard.value) for guard in Guard])
    is_reading = models.BooleanField()
    is_many_valued = models.BooleanField()
    ages_after_days = models.IntegerField(null=True)  # null for the usual
    nature_set_by = models.CharField(default="")
    nature_set_at = models.DateTimeField(null=True)
    homes = ArrayField(models.CharField(), default=list)  # while it has any, and is not folded, it is unfiled
    folded_into = models.UUIDField(null=True)  # it is a synonym of that attribute
    folded_at = models.DateTimeField(null=True)
    made_at = models.DateTimeField(default=timezone.now)
    has_splits = models.BooleanField(default=False)
    embedding = VectorField(dimensions=embedding.DIMENSIONS, null=True)

    class Meta:
        rls_policies = [
            policies.ORGANIZATION,
            policies.AGENT,
            *policies.RECALL_CANNOT_WRITE,
            Policy(
                "only_with_a_line",
                # Under row-level security, a COALESCE of the two could not use the index.
                f"{BEHIND_THE_SCENES} OR CASE WHEN folded_into IS NULL THEN {_HAS_A_LINE.format('claims_attribute.id')}"
                f" ELSE {_HAS_A_LINE.format('folded_into')} END",
            ),
        ]
        constraints = [
            *tenant_keys("attribute"),
            models.UniqueConstraint(fields=["agent", "name"], name="attribute_name"),
        ]
        indexes = [
            models.Index(fields=["agent"], condition=Q(guard="protected"), name="attributes_protected"),
            models.Index(fields=["agent", "made_at", "id"], condition=UNFILED, name="attributes_unfiled"),
        ]

    @property
    def is_unfiled(self) -> bool:
        return bool(self.homes) and not self.folded_into

    @property
    def nature(self) -> Nature:
        usual = READING_AGE if self.is_reading else USUAL_AGE
        ages_after = timedelta(days=self.ages_after_days) if self.ages_after_days else usual
        return Nature(self.is_many_valued, self.is_reading, self.guard in PROTECTING, self.is_unfiled, ages_after)
