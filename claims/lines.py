"""Settles a line for each purpose and stores the results, so that recall is only a read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from claims.models import Attribute, Claim, Line
from claims.rules.evidence import bearing_of
from claims.rules.settlement import PURPOSES, Nature, Place, Settlement, settle
from claims.rules.states import ConflictKind, Guard, LineState, Mode, Standing
from claims.rules.support import successors
from claims.rules.values import written
from claims.rules.words import search_words
from claims.statements import Json, attribute_of, notice_of, statement_of, with_sources
from hyperstruck.ids import digest
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope

Columns = dict[str, Any]

_REASONS = {
    ConflictKind.PROTECTED_CHANGE: (
        "A document changed {}, which is protected. "
        "The change waits for your decision before it replaces the value in use."
    ),
    ConflictKind.READERS_DISAGREE: "The documents that mention {} don't agree on what it says.",
}
_MOST_VALUE_WORDS = 200


def settle_line(claims: Sequence[Claim], attribute: Attribute) -> dict[Purpose, Columns]:
    """What each purpose sees of the line, if anything. It also marks the claims that have ended or are queued."""
    nature = Nature(attribute.is_many_valued, attribute.is_reading, attribute.guard != Guard.NONE)

    def settled_for(purpose: Purpose) -> Settlement:
        return settle(claims, nature=nature, purpose=purpose)

    whole = settled_for(Purpose.CURATE)
    for claim in claims:
        claim.is_queued, claim.ended_at = claim.id in whole.queued, None
        if weight := whole.weights.get(claim.id):
            claim.backings, claim.ended_at = weight.backings, weight.ended_at
    if any(claim.ended_at for claim in claims):
        replaced_by = successors(claims)
        for claim in claims:
            claim.replaced_by = replaced_by.get(claim.id, claim.replaced_by) if claim.ended_at else None
    seen = {Purpose.CURATE: _columns(claims, attribute, whole, Purpose.CURATE)}
    is_plain = whole.state != LineState.ENDED and all(claim.standing == Standing.IN_USE for claim in claims)
    for purpose in (Purpose.READ, Purpose.STEER) if claims[0].entity_id else ():
        seen[purpose] = seen[Purpose.CURATE] if is_plain else _columns(claims, attribute, settled_for(purpose), purpose)
    return {purpose: columns for purpose, columns in seen.items() if columns}


def save_lines(scope: Scope, settled: Mapping[UUID, Mapping[Purpose, Columns]], now: datetime) -> None:
    replaced = fetch(
        "DELETE FROM claims_line WHERE line = ANY(%s) RETURNING line, purposes, outline, revision, changed_at",
        [list(settled)],
    )
    before = {(line, purpose): rest for line, purposes, *rest in replaced for purpose in purposes}
    rows = []
    for line, views in settled.items():
        alike: dict[tuple[int, int, datetime], list[Purpose]] = defaultdict(list)
        for purpose in (each for each in PURPOSES if each in views):
            # Each purpose counts only the changes that it can see, or the number would betray a held claim.
            outline, revision, changed_at = before.get((line, purpose), ("", 0, now))
            if outline != views[purpose]["outline"]:
                revision, changed_at = revision + 1, now
            alike[id(views[purpose]), revision, changed_at].append(purpose)
        for (_, revision, changed_at), purposes in alike.items():
            columns = views[purposes[0]] | scope.owner
            rows.append(Line(line=line, purposes=purposes, revision=revision, changed_at=changed_at, **columns))
    insert(rows)


def _columns(claims: Sequence[Claim], attribute: Attribute, settled: Settlement, purpose: Purpose) -> Columns:
    by_id = {claim.id: claim for claim in claims}
    shown = [(by_id[each], place) for each, place in settled.places.items() if place != Place.EARLIER]
    # A line on which nothing holds any more is still listed, for its history. It has nothing to steer with.
    is_listed = bool(shown) or (settled.state == LineState.ENDED and purpose != Purpose.STEER)
    if not is_listed and not settled.has_reference:
        return {}
    readable = [claim for claim, place in shown if place != Place.WAITING or purpose == Purpose.CURATE]
    worded = readable if shown or not is_listed else [by_id[each] for each in settled.places]
    # Qualifiers are a source's words too, so they come only from a claim that this purpose may read.
    qualifiers = min(worded, key=lambda c: (c.is_reachable, c.recorded_at, c.id)).qualifiers if worded else {}
    searchable = [claim for claim in readable if not claim.is_personal]  # a hit would give a viewer the value
    owed = [claim for claim in worded if claim.backings[0].last.mode]
    facts = attribute_of(attribute) | ({"kind": "obligation"} if owed else {})
    due = [claim.due_at for claim in readable if claim.due_at and claim.backings[0].last.mode == Mode.OWED]
    return {
        "entity_id": claims[0].entity_id,
        "attribute_id": attribute.id,
        "attribute": attribute.name if is_listed else "",
        "kind": facts["kind"],
        "state": settled.state.value,
        "is_waiting": settled.conflict == ConflictKind.PROTECTED_CHANGE,
        "due_at": min(due, default=None),
        "item": _item(shown, facts, qualifiers, settled, purpose) if is_listed else None,
        "words": search_words(" ".join([attribute.name, *(qualifiers.values() if searchable else ())]))
        if is_listed
        else [],
        "value_words": search_words(" ".join(written(claim.value) for claim in searchable))[:_MOST_VALUE_WORDS],
        "related": list(dict.fromkeys(claim.related_id for claim in readable if claim.related_id)),
        "outline": digest(settled.state, [(claim.id, place) for claim, place in shown])[:16],
    }


def _item(
    shown: Sequence[tuple[Claim, Place]], attribute: Json, qualifiers: Json, settled: Settlement, purpose: Purpose
) -> Json:
    statements = [
        notice_of(claim) if place == Place.WAITING and purpose != Purpose.CURATE else statement_of(claim, place)
        for claim, place in shown
    ]
    first, place = shown[0] if shown else (None, None)
    is_led = first is not None and place in (Place.LEADS, Place.REFERENCE) and not bearing_of(first)
    item = {
        "attribute": attribute,
        "qualifiers": qualifiers,
        "state": settled.state.value,
        "current": statements[0] if is_led else None,
        "beside": statements[is_led:],
        "history": [],
    }
    if settled.conflict:
        reason = _REASONS[settled.conflict].format(attribute["name"])
        item |= {"conflict_kind": settled.conflict.value, "reason_sentence": reason}
    return with_sources(item)
