"""Files claims under attributes. The same words, or a recorded synonym, are the same attribute."""

from collections.abc import Iterable

from claims.models import Attribute, Claim
from claims.rules.guards import starting_guard
from hyperstruck import embedding
from hyperstruck.ids import derived_id
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope

_COLUMNS = (
    *("id", "name", "guard", "is_reading", "is_many_valued", "ages_after_days", "nature_set_by", "nature_set_at"),
    *("homes", "folded_into", "folded_at", "has_splits"),
)
_LOAD = f"""
WITH RECURSIVE found AS (
    SELECT * FROM claims_attribute WHERE agent_id = %s AND name = ANY(%s)
  UNION ALL
    SELECT home.* FROM found, LATERAL (SELECT * FROM claims_attribute WHERE id = found.folded_into OFFSET 0) home
    WHERE found.folded_into IS NOT NULL
) SELECT embedding IS NULL, {", ".join(_COLUMNS)} FROM found
"""


class Attributes:
    def __init__(self, scope: Scope) -> None:
        self._owner = scope.owner | {"end_user": ""}
        self._stored: dict[str, Attribute] = {}
        self._by_id: dict[object, Attribute] = {}
        self._unsaved: dict[str, Attribute] = {}
        self._asked: set[str] = set()

    def load(self, names: Iterable[str]) -> None:
        if not (wanted := set(names) - self._asked):
            return
        self._asked |= wanted
        for lacks_vector, *row in fetch(_LOAD, [self._owner["agent_id"], list(wanted)]):
            attribute = Attribute(**dict(zip(_COLUMNS, row, strict=True)), **self._owner)
            self._stored[attribute.name] = self._by_id[attribute.id] = attribute
            self._asked.add(attribute.name)
            if lacks_vector and embedding.is_installed():
                self._unsaved[attribute.name] = attribute

    def known(self, name: str) -> Attribute | None:
        return self._stored.get(name)

    def path_of(self, name: str) -> list[Attribute]:
        """The attribute of that name, and each that it has been folded into in turn."""
        path = [self._stored[name]] if name in self._stored else []
        while path and path[-1].folded_into:
            path.append(self._by_id[path[-1].folded_into])
        return path

    def filed_as(self, name: str) -> str:
        return self.path_of(name)[-1].name if name in self._stored else name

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

    def file(self, claim: Claim, homes: Iterable[str] = ()) -> None:
        """A new wording that has likely `homes` stays unfiled."""
        if claim.attribute not in self._stored:
            self._stored[claim.attribute] = self._unsaved[claim.attribute] = attribute = self.of(claim)
            attribute.homes = list(homes)

    def save(self) -> None:
        with embedding.embedding_aside({name: name for name in self._unsaved}) as vectors:
            for name, vector in vectors:
                self._unsaved[name].embedding = vector.result()
        insert(self._unsaved.values(), update=("embedding",))
        self._unsaved.clear()
