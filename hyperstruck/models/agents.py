from collections.abc import Callable, Collection
from functools import cache
from typing import Any, Self
from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.base import ModelState
from django.utils import timezone
from django_rls.models import RLSModelMeta

from hyperstruck import policies
from hyperstruck.models.people import Organization
from hyperstruck.policies import COMPOSITE, CompositeKey


class TenantRow(models.Model, metaclass=RLSModelMeta):  # type: ignore[metaclass]
    """A row that belongs to one organization, under the policies in its `Meta.rls_policies`."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    organization = models.ForeignKey(Organization, related_name="+", **COMPOSITE)

    class Meta:
        abstract = True

    def __init__(self, *args: Any, **values: Any) -> None:
        """Django's own takes 20 µs for a row, and a claim is five rows. Anything but plain columns is left to it."""
        defaults = _defaults_of(type(self))
        if args or not values.keys() <= defaults.keys():
            super().__init__(*args, **values)
        else:
            self.__dict__.update(values, _state=ModelState())
            self.__dict__.update({column: defaults[column]() for column in defaults.keys() - values.keys()})

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any], **_: Any) -> Self:
        """As quick as making one. A column that is left out is deferred."""
        row = cls.__new__(cls)
        row.__dict__.update(zip(field_names, values, strict=True), _state=ModelState())
        row._state.adding, row._state.db = False, db
        return row


@cache
def _defaults_of(model: type[models.Model]) -> dict[str, Callable[[], Any]]:
    return {field.attname: field.get_default for field in model._meta.concrete_fields}


class Space(TenantRow):
    organization = models.ForeignKey(Organization, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    is_default = models.BooleanField(default=False)  # takes the agents that a key or a command makes

    class Meta:
        rls_policies = [policies.ORGANIZATION]
        default_permissions = ("view", "change")
        permissions = [
            ("curate_space", "Can curate its agents"),
            ("erase_space", "Can erase from its agents"),
            ("steward_space", "Is its steward"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["organization", "name"], name="space_name"),
            models.UniqueConstraint(fields=["organization", "id"], name="space_in_organization"),
            models.UniqueConstraint(fields=["organization"], condition=models.Q(is_default=True), name="default_space"),
        ]


class Agent(TenantRow):
    space = models.ForeignKey(Space, **COMPOSITE)
    name = models.CharField(max_length=200)
    looks_up = models.BooleanField(default=False)  # reachable claims skip the queue, and are reference at once
    retention_days = models.IntegerField(null=True)  # of tool results and what end users sent; null keeps them
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        rls_policies = [policies.ORGANIZATION]
        default_permissions = ("view", "change")
        permissions = [("curate_agent", "Can curate it"), ("erase_agent", "Can erase from it")]
        constraints = [
            models.UniqueConstraint(fields=["organization", "name"], name="agent_name"),
            models.UniqueConstraint(fields=["organization", "id"], name="agent_in_organization"),
            CompositeKey(name="agent_space", column="space_id", table="hyperstruck_space", owner="organization_id"),
        ]


class AgentRow(TenantRow):
    agent = models.ForeignKey(Agent, related_name="+", **COMPOSITE)
    end_user = models.CharField(default="")  # a digest; empty for what the agent knows for everyone

    class Meta:
        abstract = True


class ApiKey(models.Model):
    """Establishes a scope, so no policy guards it. It holds only the key's hash."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    organization = models.ForeignKey(Organization, models.CASCADE)
    agent = models.ForeignKey(Agent, null=True, **COMPOSITE)  # null for a key made for all agents
    label = models.CharField(max_length=200)
    token_hash = models.CharField(unique=True)
    scopes = ArrayField(models.CharField())
    created_at = models.DateTimeField(default=timezone.now)
    created_by = models.UUIDField(null=True)  # null for the operator's commands
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = policies.tenant_keys("apikey")


class AuditEvent(TenantRow):
    """Who did what to which id. It never holds a value, so an erasure has nothing to remove from it."""

    kind = models.CharField()
    actor_id = models.UUIDField(null=True)  # a person or a key; null for the operator's commands
    subject_id = models.UUIDField()
    place_id = models.UUIDField(null=True)  # the space or agent of a grant, a key or a move
    detail = models.CharField(default="")  # words of our own, such as a role
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        rls_policies = [policies.ORGANIZATION, policies.Policy("staff", policies.BEHIND_THE_SCENES, writes="true")]
        triggers = policies.append_only()
        indexes = [
            models.Index(fields=["organization", "at"], name="audit_by_time"),
            models.Index(fields=["subject_id", "at"], name="audit_of_subject"),
            models.Index(fields=["organization", "actor_id", "at"], name="audit_by_actor"),
            models.Index(fields=["organization", "kind", "at"], name="audit_by_kind"),
            models.Index(fields=["place_id"], condition=models.Q(place_id__isnull=False), name="audit_of_place"),
        ]
