"""Lines as they stood at another time: the same rules, on the evidence up to then."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

import orjson
from django.db.models import Exists, OuterRef, QuerySet

from claims import history
from claims.attributes import Attributes
from claims.lines import settle_line
from claims.models import Claim, Line
from claims.rules.evidence import BEGINNING, Moment, ending_of
from claims.rules.replay import Word, replay
from claims.rules.settlement import Place
from claims.rules.states import LET_IN, Standing
from claims.statements import Json, statement_of, statements_in
from hyperstruck.purposes import Purpose
from hyperstruck.rows import as_json
from hyperstruck.scope import Scope, scoped


@dataclass(frozen=True)
class Clocks:
    """When it held, and when we had learned it. None is now."""

    as_of: datetime | None = None
    known_at: datetime | None = None

    def __bool__(self) -> bool:
        return bool(self.as_of or self.known_at)

    def had_begun(self, lines: QuerySet[Line]) -> QuerySet[Line]:
        limits = {"began_at__lte": self.as_of, "recorded_at__lte": self.known_at}
        claims = Claim.objects.filter(line=OuterRef("line"), **{name: at for name, at in limits.items() if at})
        return lines.filter(Exists(claims)) if self else lines

    def had_passed(self, moment: Moment, effective_at: datetime | None = None) -> bool:
        held_from = min(moment.at, effective_at or moment.at)
        return held_from <= (self.as_of or held_from) and moment.arrived_at <= (self.known_at or moment.arrived_at)


def as_they_stood(scope: Scope, items: Sequence[Json], clocks: Clocks, now: datetime) -> list[Json]:
    """What has since been rejected, or is held, stays hidden from whoever may not see it today."""
    lines, by_line = [UUID(item["id"]) for item in items], defaultdict(list)
    with scoped(scope if scope.purpose == Purpose.CURATE else replace(scope, purpose=Purpose.INGEST)):
        claims = list(Claim.objects.filter(line__any=lines).exclude(standing=Standing.ABSORBED.value))
        words, events = history.words_since(claims, dict.fromkeys(lines, BEGINNING)), history.events_on(lines)
        attributes = Attributes(scope)
        attributes.load({claim.attribute for claim in claims})
    for claim in claims:
        by_line[claim.line].append(_as_admitted(claim, clocks))
    found = []
    for item, line in zip(items, lines, strict=True):
        attribute = attributes.of(by_line[line][0])
        then = replay(
            by_line[line],
            [word for word in words[line] if _had_been_said(word, clocks)],
            [event for event in events[line] if clocks.had_passed(event.moment)],
            cut=BEGINNING,
            before={},
            is_many_valued=attribute.is_many_valued,
            clone=history.clone,
        )
        then = [claim for claim in then if claim.standing != Standing.ABSORBED]
        at = min(filter(None, (clocks.as_of, clocks.known_at, now)))
        if stood := then and settle_line(then, attribute, at).get(scope.purpose, {}).get("item"):
            found.append(_item(item, stood, then, scope.purpose))
    return found


def _as_admitted(claim: Claim, clocks: Clocks) -> Claim:
    admitted_at = claim.course.admitted_at
    if claim.standing in LET_IN and clocks.known_at and admitted_at and clocks.known_at < admitted_at:
        claim.standing = Standing.WAITING if claim.cause in ("payment_route", "protected_change") else Standing.HELD
    claim.course = replace(claim.course, neighbour=None, doubted_at=None)
    return claim


def _had_been_said(word: Word, clocks: Clocks) -> bool:
    return clocks.had_passed(word.seen.moment, word.seen.effective_at)


def _item(today: Json, stood: Json, claims: Sequence[Claim], purpose: Purpose) -> Json:
    ended = [c for c in claims if ending_of(c) and (purpose == Purpose.CURATE or c.standing in LET_IN)]
    ended.sort(key=lambda claim: ending_of(claim) or BEGINNING, reverse=True)
    earlier = [statement_of(claim, Place.EARLIER, stood["attribute"]["protected"]) for claim in ended]
    item: Json = {name: today[name] for name in ("id", "revision", "entity")}
    item |= orjson.loads(as_json(stood | {"history": earlier}))
    known = {each["related"]["id"]: each["related"] for each in statements_in(today) if each.get("related")}
    for statement in statements_in(item):
        statement["related"] = known.get(statement.get("related"))
    return item
