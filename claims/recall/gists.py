"""Claims in a few words each, for a page that names many."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import OuterRef, Subquery

from claims.models import Claim, Entity
from claims.recall.citations import without_known_numbers
from claims.recall.reveal import bank_codes_of, with_masks
from claims.rules.states import Standing
from claims.rules.values import spoken
from documents.masking import without_codes
from hyperstruck.scope import Scope

_COLUMNS = (
    *("agent_id", "subject", "attribute", "qualifiers", "value", "route", "route_ending"),
    *("line", "standing", "is_personal", "is_reachable", "ended_at", "replaced_by"),
)


@dataclass(frozen=True, slots=True)
class Gist:
    claim: Claim  # without its evidence, which costs most to load
    subject: str
    attribute: str  # with its qualifiers
    value: str


def gists_of(scope: Scope, claim_ids: Collection[UUID]) -> dict[UUID, Gist]:
    """Of those that the scope can see."""
    name = Subquery(Entity.objects.filter(id=OuterRef("entity_id")).values("name"))
    found = Claim.objects.filter(id__any=claim_ids).only(*_COLUMNS).annotate(entity_name=name) if claim_ids else ()
    claims = [claim for claim in found if claim.standing != Standing.ABSORBED]
    with_masks(claims)
    words = [(c.entity_name or c.mention.label, qualified(c.attribute, c.qualifiers), spoken(c.value)) for c in claims]
    shown = masked_labels(scope, (each for three in words for each in three))
    return {c.id: Gist(c, *(shown[each] for each in three)) for c, three in zip(claims, words, strict=True)}


def masked_labels(scope: Scope, labels: Iterable[str]) -> dict[str, str]:
    """A name or a title can hold a number that has since proved to be a route, or been protected."""
    return without_known_numbers(scope, {label: label for label in labels})


def without_bank_codes(words: dict[UUID, str], gists: Iterable[Gist]) -> dict[UUID, str]:
    codes = bank_codes_of(gist.claim for gist in gists)
    return {unit: without_codes(text, codes) for unit, text in words.items()} if codes else words


def qualified(attribute: str, qualifiers: dict[str, str]) -> str:
    listed = ", ".join(f"{name}: {value}" for name, value in qualifiers.items())
    return f"{attribute} ({listed})" if listed else attribute
