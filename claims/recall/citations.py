"""Quotes what a citation points to, and says what cites a passage. Only a curator is shown a held value."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar
from uuid import UUID

from claims.models import Claim, Support
from claims.precedents import route_numbers_ending
from claims.recall.reveal import note_reveal
from claims.rules.states import LET_IN
from claims.statements import Json
from claims.supports import RECORD_KIND
from documents.catalogue import access_document, documents_named
from documents.citation import Citation, document_id
from documents.edges import Cited
from documents.masking import Masker, Span, mask_in_place, possible_endings, withheld
from documents.models import Unit, Version
from documents.quotes import WITHDRAWN, is_stored, units_by_id, words_of_units
from documents.withdrawal import was_withdrawn
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

Key = TypeVar("Key")

_CITED = f"""
SELECT * FROM unnest(%s::uuid[], %s::int[]) AS unit(text, index) WHERE (
    SELECT true FROM record_support_edges edge
    WHERE text_id = unit.text AND unit_index = unit.index AND record_kind = '{RECORD_KIND}'
    AND (SELECT NOT (is_personal AND %s) FROM claims_claim WHERE id = edge.record_id) LIMIT 1)
"""


def resolve_citation(*, scope: Scope, citation: Citation, hides_personal: bool) -> Json:
    units = units_by_id([citation.unit_id(document.id) for document in documents_named(scope, citation.doc_id)])
    unit = max(units, key=lambda each: each.end_user, default=None)
    if not unit and _was_withdrawn(scope, citation):
        return {"outcome": "withdrawn", "citation": citation, "doc_id": citation.doc_id}
    if not unit or not readable_among(scope, [unit], hides_personal=hides_personal):
        return {"outcome": "missing", "citation": citation, "reason": "There is no such unit."}
    words = shown_units(scope, [unit])[unit.id]
    if words == WITHDRAWN and not is_stored(unit.text_id):
        return {"outcome": "withdrawn", "citation": citation, "doc_id": citation.doc_id}
    end = len(words) if citation.end is None else citation.end
    if citation.start > min(end, len(words)):
        return {"outcome": "missing", "citation": citation, "reason": "The span starts after it or its unit ends."}
    quote = words[citation.start : end]
    if end > len(words):
        return {"outcome": "truncated", "citation": citation, "retained_quote": quote, "retained_end_char": len(words)}
    return {"outcome": "resolved", "citation": replace(citation, end=end), "quote": quote}


def claims_citing(scope: Scope, doc_id: str, text_sha256: str | None, unit_index: int | None) -> Cited:
    is_curating = scope.purpose == Purpose.CURATE
    document = access_document(scope, doc_id, or_tool_result=True)
    cited = Cited(document.id, doc_id, RECORD_KIND, seen_in="" if is_curating else Claim._meta.db_table)
    if not (is_curating or document.job_id or cited.page(after=None, limit=1)):
        raise NotFound("There is no such document.")
    return replace(cited, text_sha256=text_sha256, unit_index=unit_index)


def shown_units(scope: Scope, units: Collection[Unit]) -> dict[UUID, str]:
    """One sentence can give a claim in use and a held one, whose value is then blanked."""
    if scope.revealed_to:
        note_reveal(scope, [unit.id for unit in units])
        return words_of_units(units, is_masked=False)
    words = without_known_numbers(scope, words_of_units(units))
    hidden = {} if scope.purpose == Purpose.CURATE else _held_spans(scope, units)
    return words | {
        unit.id: withheld(words[unit.id], hidden[unit.words_id]) for unit in units if unit.words_id in hidden
    }


def _was_withdrawn(scope: Scope, citation: Citation) -> bool:
    """Its `doc_id` may have been used again since, for another text."""
    ids = {document_id(scope.agent_id, citation.doc_id, user) for user in (scope.end_user, "")}
    return was_withdrawn(ids) and not any(is_stored(citation.text_id(each)) for each in ids)


def without_known_numbers(scope: Scope, words: dict[Key, str]) -> dict[Key, str]:
    """A unit's own masks date from when it was stored, and a number can prove to be a route, or be protected, later."""
    if not (endings := {ending for each in words.values() for ending in possible_endings(each)}):
        return words
    with scoped(replace(scope, purpose=Purpose.CURATE)):
        is_curating = scope.purpose == Purpose.CURATE
        masker = Masker(route_numbers_ending(scope.agent_id, endings, or_protected=True, or_held=is_curating))
    return {each: mask_in_place(text, masker.known_spans(text)) for each, text in words.items()}


def readable_among(scope: Scope, units: Collection[Unit], *, hides_personal: bool) -> list[Unit]:
    """Those that a claim which the caller can read cites, and those of an ordinary upload that no held claim does."""
    if scope.purpose == Purpose.CURATE or not units:
        return list(units)
    places = [[unit.text_id for unit in units], [unit.index for unit in units]]
    cited, held = set(fetch(_CITED, [*places, hides_personal])), _held_spans(scope, units)
    versions = Version.objects.filter(document__any={unit.text.document_id for unit in units}, is_reachable=False)
    versions = versions.filter(text__sha256__any={unit.text.sha256 for unit in units})
    ordinary = set(versions.values_list("document_id", "text__sha256"))
    return [
        unit
        for unit in units
        if (unit.text_id, unit.index) in cited
        or (unit.words_id and unit.words_id not in held and (unit.text.document_id, unit.text.sha256) in ordinary)
    ]


def _held_spans(scope: Scope, units: Collection[Unit]) -> dict[UUID | None, set[Span]]:
    if not (passages := {unit.words_id for unit in units if unit.words_id}):
        return {}
    # The caller's own purpose cannot see that there is a held claim. Only offsets leave this wider one.
    with scoped(replace(scope, purpose=Purpose.INGEST)):
        supports = Support.objects.filter(words_id__isnull=False, words_id__any=passages)
        rows = list(supports.values_list("words_id", "start", "end", "claim__standing"))
    readable = {(passage, start, end) for passage, start, end, standing in rows if standing in LET_IN}
    spans = defaultdict(set)
    for passage, start, end, _ in rows:
        if (passage, start, end) not in readable:
            spans[passage].add((start, end))
    return dict(spans)
