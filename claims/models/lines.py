from typing import Any

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from claims.models.entities import Entity
from claims.rules.guards import ROUTE_ATTRIBUTE
from hyperstruck import policies
from hyperstruck.models import AgentRow
from hyperstruck.policies import COMPOSITE, PURPOSE, Policy, purpose_in, tenant_keys
from hyperstruck.purposes import Purpose

ROUTE_WAITS = Q(is_waiting=True, attribute=ROUTE_ATTRIBUTE)
CHANGE_WAITS = Q(is_waiting=True) & ~Q(attribute=ROUTE_ATTRIBUTE)
IN_CONFLICT = Q(is_waiting=False, state="conflicting")
OBLIGATION = Q(kind__fixed="obligation")
OWED = Q(kind__fixed="obligation", state__fixed=("open", "conflicting"))
_POLICIES = [
    *policies.TENANT,
    Policy("its_purposes", f"{PURPOSE} = ANY (purposes) OR {purpose_in(Purpose.INGEST, Purpose.ERASE)}", writes="true"),
]

_WORD_ID = "md5(line.id || word)::uuid"
_INDEX_WORDS = f"""
INSERT INTO claims_valueword (id, organization_id, agent_id, end_user, word, row_id, purposes, changed_at)
SELECT {_WORD_ID}, organization_id, agent_id, end_user, word, line.id, purposes, changed_at
FROM added line, unnest(value_words) word;
RETURN NULL;
"""
_FORGET_WORDS = f"""
DELETE FROM claims_valueword WHERE id = ANY (ARRAY(SELECT {_WORD_ID} FROM removed line, unnest(value_words) word));
RETURN NULL;
"""


class JsonText(models.JSONField):
    """Kept as it was written, since recall only passes it on."""

    def db_type(self, connection: Any) -> str:
        return "json"

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return value


class Line(AgentRow):
    """A line as it was settled for some purposes. Recall reads only these, so it can leak nothing else.

    Purposes that see the same thing share a row, and for most lines that is all three.
    """

    line = models.UUIDField()
    purposes = ArrayField(models.CharField())
    entity = models.ForeignKey(Entity, null=True, **COMPOSITE)
    attribute_id = models.UUIDField()  # a held claim's attribute may have no row yet
    attribute = models.CharField()
    kind = models.CharField()
    state = models.CharField()
    is_waiting = models.BooleanField()
    waits_since = models.DateTimeField(null=True)  # of its oldest route or protected change
    is_aged = models.BooleanField()
    steering = ArrayField(models.UUIDField())  # the claims that may go into a call
    settle_at = models.DateTimeField(null=True)  # when time alone will next change it
    due_at = models.DateTimeField(null=True)  # the soonest of an open obligation
    item = JsonText(null=True)  # null where the purpose may know only that there is reference material
    words = ArrayField(models.CharField())  # of the attribute and the qualifiers
    value_words = ArrayField(models.CharField())  # of the values and the qualifiers
    shape = models.CharField(default="")  # of its first value
    related = ArrayField(models.UUIDField())
    outline = models.CharField()  # which claims stand where; the revision moves when this does
    revision = models.IntegerField()
    changed_at = models.DateTimeField()

    class Meta:
        rls_policies = _POLICIES
        triggers = [
            pgtrigger.Trigger(
                name=name,
                level=pgtrigger.Statement,
                when=pgtrigger.After,
                operation=operation,
                referencing=pgtrigger.Referencing(**tables),
                func=func,
            )
            for name, operation, tables, func in (
                ("index_words", pgtrigger.Insert, {"new": "added"}, _INDEX_WORDS),
                ("forget_words", pgtrigger.Delete, {"old": "removed"}, _FORGET_WORDS),
            )
        ]
        constraints = tenant_keys("line", entity="claims_entity")
        indexes = [
            models.Index(fields=["line"], name="lines_by_id"),
            models.Index(fields=["entity", "end_user", "attribute"], name="lines_of_entity"),
            models.Index(fields=["attribute_id", "changed_at"], name="lines_of_attribute"),
            models.Index(fields=["agent", "end_user", "changed_at"], name="lines_by_change"),
            models.Index(fields=["agent"], condition=Q(is_waiting=True), name="lines_waiting"),
            models.Index(fields=["agent", "changed_at"], condition=Q(state="conflicting"), name="lines_to_decide"),
            models.Index(fields=["agent", "waits_since", "line"], condition=ROUTE_WAITS, name="lines_route_waits"),
            models.Index(fields=["agent", "waits_since", "line"], condition=CHANGE_WAITS, name="lines_change_waits"),
            models.Index(fields=["agent", "changed_at", "line"], condition=IN_CONFLICT, name="lines_in_conflict"),
            models.Index(fields=["agent", "due_at", "line"], condition=OWED, name="lines_owed"),
            models.Index(fields=["agent", "due_at", "line"], condition=OBLIGATION, name="obligations"),
            models.Index(fields=["agent", "settle_at"], name="lines_by_settling"),
        ]


class ValueWord(AgentRow):
    """Finds a line by a word of its value. Triggers keep it, so it goes with its line whatever removes that.

    Under row-level security, PostgreSQL would not use an index on the line's own array.
    """

    word = models.CharField(db_collation="C")
    row_id = models.UUIDField()  # a `Line`'s own id
    purposes = ArrayField(models.CharField())
    changed_at = models.DateTimeField()

    class Meta:
        rls_policies = [policy.read_once() for policy in _POLICIES]
        constraints = tenant_keys("valueword")
        indexes = [models.Index(fields=["word", "agent", "changed_at"], name="lines_by_word")]
