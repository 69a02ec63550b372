"""Settles a line for each purpose and stores the results, so that recall is only a read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from datetime import datetime
from typing import Any
from uuid import UUID

from claims.models import Attribute, Claim, Line
from claims.rules.answers import shape_of
from claims.rules.evidence import bearing_of
from claims.rules.settlement import PURPOSES, Place, Settlement, settle
from claims.rules.states import LET_IN, PROTECTING, ConflictKind, LineState, Mode, Standing
from claims.rules.times import spoken_date
from claims.rules.values import written
from claims.rules.words import attribute_words, search_words
from claims.statements import Json, attribute_of, is_masked, notice_of, shown_value, statement_of, with_sources
from hyperstruck.ids import digest
from hyperstruck.purposes import Purpose
from hyperstruck.rows import append, fetch
from hyperstruck.scope import Scope

Columns = dict[str, Any]

_REASONS = {
    ConflictKind.TWO_VALUES_ONE_KEY: "Two documents give different values for {}, and neither replaces the other.",
    ConflictKind.PROTECTED_CHANGE: (
        "A document changed {}, which is protected. "
        "The change waits for your decision before it replaces the value in use."
    ),
    ConflictKind.PARTIAL_CHANGE: "A document changed part of {} and left the rest unsaid.",
    ConflictKind.CROSS_KEY_UNDECIDED: "A later statement on {} may replace {}.",
    ConflictKind.SAME_VALUE_CHANGE_STATED: "A document says {} changed, but the value reads the same.",
    ConflictKind.READERS_DISAGREE: "The documents that mention {} don't agree on what it says.",
}
_MOST_VALUE_WORDS = 200


def settle_line(claims: Sequence[Claim], attribute: Attribute, now: datetime) -> dict[Purpose, Columns]:
    """What each purpose sees of the line, if anything. It also marks the claims that are queued."""
    if not any(claim.standing in LET_IN for claim in claims):
        # Another entity's claim may make the attribute later, with a nature of its own, and will not settle this line.
        attribute = copy(attribute)
        attribute.is_reading, attribute.homes = False, []

    def settled_for(purpose: Purpose) -> Settlement:
        return settle(claims, nature=attribute.nature, purpose=purpose, now=now)

    whole = settled_for(Purpose.CURATE)
    for claim in claims:
        claim.is_queued = claim.id in whole.queued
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
    append(rows)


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
    is_protected = attribute.guard in PROTECTING
    facts = attribute_of(attribute) | ({"kind": "obligation"} if owed else {})
    due = [claim.due_at for claim in readable if claim.due_at and claim.backings[0].last.mode == Mode.OWED]
    values = [shown_value(claim, is_protected) for claim in searchable]
    qualifying = search_words(" ".join(qualifiers.values())) if searchable and qualifiers else []
    marks = {"qualifiers": qualifiers} | ({"is_unfiled": True} if attribute.is_unfiled else {})
    return {
        "entity_id": claims[0].entity_id,
        "attribute_id": attribute.id,
        "attribute": attribute.name if is_listed else "",
        "kind": facts["kind"],
        "state": settled.state.value,
        "is_waiting": settled.conflict == ConflictKind.PROTECTED_CHANGE,
        "waits_since": min((claim.recorded_at for claim, place in shown if place == Place.WAITING), default=None),
        "is_aged": bool(shown) and shown[0][0].id in settled.to_verify,
        "steering": settled.steering,
        "settle_at": settled.settle_at,
        "due_at": min(due, default=None),
        "item": _item(shown, facts, settled, purpose) | marks if is_listed else None,
        "words": list(dict.fromkeys([*attribute_words(attribute.name), *qualifying])) if is_listed else [],
        "value_words": list(dict.fromkeys(qualifying + search_words(" ".join(map(written, values)))))[
            :_MOST_VALUE_WORDS
        ],
        "shape": shape_of(values[0]).value if values else "",
        "related": list(
            dict.fromkeys(
                claim.related_id for claim in readable if claim.related_id and not is_masked(claim, is_protected)
            )
        ),
        "outline": digest(
            settled.state, settled.conflict, bool(settled.verdict), [(claim.id, place) for claim, place in shown]
        )[:16],
    }


def _item(shown: Sequence[tuple[Claim, Place]], attribute: Json, settled: Settlement, purpose: Purpose) -> Json:
    statements = [
        notice_of(claim, attribute["protected"])
        if place == Place.WAITING and purpose != Purpose.CURATE
        else statement_of(claim, place, attribute["protected"], needs_verification=claim.id in settled.to_verify)
        for claim, place in shown
    ]
    first, place = shown[0] if shown else (None, None)
    is_led = place == Place.LEADS or (first is not None and place == Place.REFERENCE and not bearing_of(first))
    item: Json = {
        "attribute": attribute,
        "state": settled.state.value,
        "current": statements[0] if is_led else None,
        "beside": statements[is_led:],
        "history": [],
    }
    if settled.conflict:
        item |= _conflict(settled.conflict, attribute["name"], [claim for claim, _ in shown])
    elif verdict := settled.verdict:
        stand = "Both stand" if len(verdict.stands) > 1 else "Stands"
        item["reason_sentence"] = f"{stand}, as {verdict.by} settled on {spoken_date(verdict.moment.at)}"
        for statement in (each for each in item["beside"] if each["place"] == Place.ONE_OF_SEVERAL):
            statement["label"] = item["reason_sentence"]
    return with_sources(item)


def _conflict(kind: ConflictKind, name: str, claims: Sequence[Claim]) -> Json:
    if kind != ConflictKind.CROSS_KEY_UNDECIDED:
        return {"conflict_kind": kind.value, "reason_sentence": _REASONS[kind].format(name)}
    other = next(claim.course.neighbour for claim in claims if claim.course.neighbour)
    names = (other.attribute, name) if other.is_later else (name, other.attribute)
    across = {"id": other.line, "attribute": {"id": other.attribute_id, "name": other.attribute}}
    return {"conflict_kind": kind.value, "reason_sentence": _REASONS[kind].format(*names), "conflicts_with": across}
