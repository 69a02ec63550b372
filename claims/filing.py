"""Where a word is filed. It follows from how its source said it, and from what people have merged, folded and split."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any
from uuid import UUID

import orjson

from claims import history
from claims.book import Book, line_id_of
from claims.models import Claim, Entity, Proposal, Support
from claims.reading.profiles import OWN_TOOLS
from claims.rules.evidence import Sighting
from claims.rules.free_text import is_free_text
from claims.rules.replay import Word
from claims.rules.states import LET_IN, PROTECTING, Standing
from claims.supports import move_supports
from documents import blobs
from documents.models import Document
from documents.scan import has_marker
from documents.uploads import harmless
from documents.wording import phrase_of
from hyperstruck.rows import fetch

_REFILED = """
UPDATE claims_support SET entity_id = new.entity, apart_since = new.at
FROM unnest(%s::uuid[], %s::uuid[], %s::timestamptz[]) AS new(id, entity, at) WHERE claims_support.id = new.id
"""
SOURCE, TOOL = "source", "tool"


@dataclass(frozen=True)
class Address:
    entity_id: UUID
    attribute: str
    qualifiers: tuple[tuple[str, str], ...]


class Splits:
    """The lines that a person has split, and the qualifier that each word on one takes."""

    def __init__(self, book: Book) -> None:
        self._book, self._qualifiers = book, dict[UUID, str]()
        self.arguments = cache(_arguments_of)

    def load(self, lines: Iterable[tuple[UUID, str]]) -> None:
        """Each is a line as it would be with no split, and its attribute."""
        ids = [line for line, name in lines if (known := self._book.attributes.known(name)) and known.has_splits]
        confirmed = Proposal.objects.filter(id__any=ids, status=Proposal.Status.CONFIRMED)
        self._qualifiers |= dict(confirmed.values_list("id", "qualifier")) if ids else {}

    def qualifier(self, line: UUID, seen: Sighting) -> dict[str, str]:
        name = self._qualifiers.get(line)
        value = name and self.facets(seen).get(name)
        return {name: value} if name and value else {}

    def facets(self, seen: Sighting) -> dict[str, str]:
        """What could tell one word from another."""
        arguments = self.arguments(seen.document_id) if seen.moment.step else {}
        is_declared = seen.origin.source != OWN_TOOLS
        return {SOURCE: seen.origin.label if is_declared else "tools", **arguments, TOOL: seen.origin.title}


def refile(book: Book, claims: Sequence[Claim]) -> None:
    """Moves each of the claims' words to where it is now filed, and hears the lines again."""
    claims = [claim for claim in claims if claim.entity_id and claim.standing != Standing.ABSORBED]
    by_id, supports = (
        {claim.id: claim for claim in claims},
        list(Support.objects.filter(claim__any=[c.id for c in claims])),
    )
    book.attributes.load({support.attribute for support in supports})
    for support in supports:
        support.entity_id = support.entity_id or by_id[support.claim_id].entity_id  # it named nobody known at the time
    entities = _with_survivors({support.entity_id for support in supports})
    places = {support.id: _place(book, support, entities) for support in supports}
    lines = {s.id: line_id_of(book.scope, *places[s.id][:2], s.qualifiers) for s in supports}
    splits = Splits(book)
    splits.load((lines[support.id], places[support.id][1]) for support in supports)

    groups: dict[UUID, dict[Address, list[Support]]] = defaultdict(lambda: defaultdict(list))
    for support in sorted(supports, key=lambda each: each.sighting.moment, reverse=True):
        entity_id, attribute, support.apart_since = places[support.id]
        qualifiers = support.qualifiers | splits.qualifier(lines[support.id], support.sighting)
        groups[support.claim_id][Address(entity_id, attribute, tuple(qualifiers.items()))].append(support)
    moved = []
    for claim_id, addresses in groups.items():
        twins = [by_id[claim_id], *(history.clone(by_id[claim_id]) for _ in range(len(addresses) - 1))]
        for twin, (address, words) in zip(twins, addresses.items(), strict=True):
            _move(book, twin, address)
            moved += [(word, twin) for word in words if twin.id != claim_id]
    book.write()
    move_supports(book.scope, [Word(word.id, twin.id, word.sighting, False) for word, twin in moved])
    fetch(_REFILED, [[getattr(each, name) for each in supports] for name in ("id", "entity_id", "apart_since")])
    book.save()


def survivor_of(entity_id: UUID) -> UUID:
    return _path(entity_id, _with_survivors({entity_id}))[-1].id


def _move(book: Book, claim: Claim, address: Address) -> None:
    is_confirmed = claim.route and claim.standing in LET_IN and not claim.ended_at
    if is_confirmed and claim.entity_id != address.entity_id:
        claim.standing = Standing.WAITING  # it was confirmed for another payee
    claim.attribute, claim.qualifiers = address.attribute, dict(address.qualifiers)
    book.move(claim, address.entity_id)


def _place(book: Book, support: Support, entities: Mapping[Any, Entity]) -> tuple[UUID, str, datetime | None]:
    """Its entity and attribute now, and when it was brought beside words that it must not simply overwrite."""
    path, folds = _path(support.entity_id, entities), book.attributes.path_of(support.attribute)
    joins = [entity.merged_at for entity in path]
    joins += [attribute.folded_at for attribute in folds] if folds and folds[-1].guard in PROTECTING else []
    apart_since = min((at for at in joins if at and support.arrived_at < at), default=None)
    return path[-1].id, folds[-1].name if folds else support.attribute, apart_since


def _path(entity_id: Any, entities: Mapping[Any, Entity]) -> list[Entity]:
    path = [entities[entity_id]]
    while path[-1].merged_into:
        path.append(entities[path[-1].merged_into])
    return path


def _with_survivors(ids: Collection[Any]) -> dict[Any, Entity]:
    found: dict[Any, Entity] = {}
    while ids:
        found |= {entity.id: entity for entity in Entity.objects.filter(id__any=ids)}
        ids = {entity.merged_into for entity in found.values() if entity.merged_into} - found.keys()
    return found


def _arguments_of(document_id: UUID) -> dict[str, str]:
    """A tool result's document is one source, tool and set of arguments, so any version has them."""
    version = Document.objects.values_list("head_version", flat=True).get(id=document_id)
    given = orjson.loads(blobs.read(document_id, version)).get("args", {})
    texts = {phrase_of(name): str(v) for name, v in given.items() if isinstance(v, str | int | float)}
    return {
        n: text for n, text in texts.items() if not (is_free_text(text) or has_marker(text)) and harmless(text) == text
    }
