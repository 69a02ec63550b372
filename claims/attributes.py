"""Files claims under attributes. The same words are the same attribute."""

from collections.abc import Iterable

from claims.models import Attribute, Claim
from claims.rules.guards import starting_guard
from hyperstruck import embedding
from hyperstruck.ids import derived_id
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope


class Attributes:
    def __init__(self, scope: Scope, names: Iterable[str]) -> None:
        self._owner = scope.owner | {"end_user": ""}
        self._stored: dict[str, Attribute] = {}
        self._unsaved: dict[str, Attribute] = {}
        self._asked: set[str] = set()
        self.load(names)

    def load(self, names: Iterable[str]) -> None:
        if not (wanted := set(names) - self._asked):
            return
        self._asked |= wanted
        rows = fetch(
            "SELECT id, name, guard, is_reading, is_many_valued, embedding IS NULL FROM claims_attribute "
            "WHERE agent_id = %s AND name = ANY(%s)",
            [self._owner["agent_id"], list(wanted)],
        )
        for each, name, guard, is_reading, is_many, lacks_vector in rows:
            self._stored[name] = attribute = Attribute(
                id=each, name=name, guard=guard, is_reading=is_reading, is_many_valued=is_many, **self._owner
            )
            if lacks_vector and embedding.is_installed():
                self._unsaved[name] = attribute

    def guard_of(self, name: str) -> str:
        return self._stored[name].guard if name in self._stored else starting_guard(name)

    def of(self, claim: Claim) -> Attribute:
        """The claim's attribute, or the one that it would make."""
        return self._stored.get(claim.attribute) or Attribute(
            id=derived_id("attribute", claim.agent_id, claim.attribute),
            name=claim.attribute,
            guard=starting_guard(claim.attribute).value,
            is_reading=claim.is_reading and not claim.is_reachable,  # an outsider has no say in its nature
            is_many_valued=False,  # a list shows that of its own line, not of every entity's
            **self._owner,
        )

    def file(self, claim: Claim) -> None:
        if claim.attribute not in self._stored:
            self._stored[claim.attribute] = self._unsaved[claim.attribute] = self.of(claim)

    def save(self) -> None:
        for attribute in self._unsaved.values():
            attribute.embedding = embedding.embed(attribute.name)
        insert(self._unsaved.values(), update=("embedding",))
