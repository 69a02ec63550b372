"""Values for a tool's arguments. Only what leads a settled line, on an ordinary source's word, may go into a call."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from claims.attributes import Attributes
from claims.models import Claim, Line, Term
from claims.reading.candidates import Route
from claims.reading.routes import is_same_route, route_key
from claims.rules.guards import ROUTE_ATTRIBUTE, qualifier_keys
from claims.rules.names import key_of, name_key
from claims.rules.states import LineState, Standing
from claims.rules.values import Scalar, key_digest, spoken, typed
from claims.statements import Json, is_masked
from documents.masking import find_routes, squashed
from documents.wording import phrase_of
from hyperstruck.errors import TooMany
from hyperstruck.models import AuditEvent
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

MOST_FAILED_CHECKS = 20
_WITHIN = timedelta(hours=1)
_UNKNOWN = "No value is in use for that."
_RENAMED = "It got that name after its protected value. A steward can accept the name by adding it as an alias."
_SEVERAL = "Several match. Name the entity by its id, or give qualifiers."
# Written out, since building them with the ORM took longer than all the rest of a call.
_NAMED = f"""
SELECT entity_id, entity.end_user, added_at FROM (
    SELECT entity_id, added_at FROM claims_term WHERE agent_id = %s AND end_user = ANY(%s::varchar[])
    AND key = ANY(%s::varchar[]) AND role < {Term.Role.LATER_WORDS.value} AND NOT is_reachable
    ORDER BY added_at DESC NULLS LAST LIMIT 20) term,
LATERAL (SELECT end_user FROM claims_entity WHERE id = entity_id OFFSET 0) entity ORDER BY added_at DESC NULLS LAST
"""
_LINES = "SELECT * FROM claims_line WHERE entity_id = ANY(%s::uuid[]) AND attribute = %s AND item IS NOT NULL"
_CLAIMS = "SELECT * FROM claims_claim WHERE id = ANY(%s::uuid[])"
_ROUTE_LABELS = re.compile(
    r"(?:bsb|sortcode|routing|aba|transit|ach|wire|eft|iban|payid|wallet|bank|account|acc?t?|number|num|no|is)*"
)


@dataclass(frozen=True)
class Steer:
    claims: list[Claim]
    reason: str
    line: Line | None = None
    is_guarded: bool = False

    @property
    def is_protected(self) -> bool:
        return bool(self.line and self.line.item and self.line.item["attribute"]["protected"])


def bind(steer: Steer) -> Json:
    if len(steer.claims) != 1:
        return {"value": None, "reason": "It holds several values." if steer.claims else steer.reason}
    (claim,) = steer.claims
    if is_masked(claim, steer.is_protected):
        return {"value": None, "reason": "The value is masked. Use check to test one."}
    if claim.value["type"] == "none":
        return {"value": None, "reason": "It is known to have none."}
    return {"value": spoken(claim.value), "reason": steer.reason}


def check(scope: Scope, steer: Steer, value: Scalar, *, actor_id: UUID, now: datetime) -> Json:
    is_ok = any(_is_its_value(claim, value) for claim in steer.claims)
    if steer.line and steer.is_guarded:
        _audit(scope, steer.line.line, actor_id, now, is_ok=is_ok)
    return {"ok": is_ok, "reason": steer.reason if is_ok or not steer.claims else "That is not the value in use."}


def find(scope: Scope, entity: str, attribute: str, qualifiers: Mapping[str, str], hides_personal: bool) -> Steer:
    attributes, name = Attributes(scope), phrase_of(attribute)
    attributes.load([name])
    name, named = attributes.filed_as(name), _named(scope, entity)
    if len({owner for owner, _ in named.values()}) < len(named):
        return Steer([], _SEVERAL)
    lines = Line.objects.raw(_LINES, [list(named), name])
    matching = _matching([line for line in lines if line.end_user in ("", scope.end_user)], qualifiers)
    if len(matching) != 1:
        return Steer([], _SEVERAL if matching else _UNKNOWN)
    (line,) = matching
    claims = [claim for claim in Claim.objects.raw(_CLAIMS, [line.steering]) if may_steer(claim)]
    claims = [claim for claim in claims if not (claim.is_personal and hides_personal)]
    steer = Steer(claims, _reason(line, bool(claims)), line, attributes.guard_of(name) != "none")
    _, since = named[line.entity_id]
    if steer.is_protected and since and any((c.course.admitted_at or c.recorded_at) < since for c in claims):
        return Steer([], _RENAMED)  # otherwise renaming one payee would lend its account to another's name
    return steer


def may_steer(claim: Claim) -> bool:
    """The second of the two guards. The first is the database, which shows this purpose nothing reachable or held."""
    return claim.standing == Standing.IN_USE and not claim.is_reachable


def _named(scope: Scope, named: str) -> dict[UUID | None, tuple[str, datetime | None]]:
    """The entities with that name or id: whose each is, and since when it has had the name."""
    rows = fetch(_NAMED, [scope.agent_id, list({"", scope.end_user}), list({name_key(named), key_of(named)})])
    return {entity_id: (end_user, since) for entity_id, end_user, since in rows}


def _matching(lines: list[Line], qualifiers: Mapping[str, str]) -> list[Line]:
    """Those with exactly the qualifiers, or else with at least them. An end user's own comes before a shared one."""
    wanted = set(qualifier_keys({phrase_of(name): value for name, value in qualifiers.items()}))
    keyed = [(line, set(qualifier_keys(line.item["qualifiers"]))) for line in lines if line.item]
    found = [line for line, keys in keyed if keys == wanted] or [line for line, keys in keyed if keys >= wanted]
    shared = [line for line in found if not line.end_user]
    own = [line for line in found if line.end_user and (line.steering or not line.is_waiting)]
    if any(line.item and line.item["attribute"]["protected"] and line.steering for line in shared):
        own = [line for line in own if line.item and "reason_sentence" in line.item]  # only by a person's verdict
    return own or shared


def _reason(line: Line, can_steer: bool) -> str:
    assert line.item
    if can_steer:
        return "It is in use, but old: verify before relying." if line.is_aged else "It is in use."
    if line.attribute == ROUTE_ATTRIBUTE:
        return "No route is confirmed. Confirm in the dashboard before paying."
    if line.state == LineState.CONFLICTING:
        return "The line is in conflict, and waits for a decision."
    if line.item.get("is_unfiled"):
        return "It is unfiled, and waits for a person."
    return "It has to be observed again: verify before relying." if line.is_aged else _UNKNOWN


def _is_its_value(claim: Claim, value: Scalar) -> bool:
    if not claim.route:
        last_word = claim.attribute.rpartition(" ")[2]
        return claim.value_key in {key_digest(typed(value, last_word=word).key) for word in ("", last_word)}
    route, text = Route(**claim.route), str(value)
    bare = {route_key(route).removeprefix("route:"), squashed(route.number)}
    if "@" in route.number or "/" in route.number:
        return is_same_route(Route(text), route)
    return squashed(text) in bare or _is_worded(route, text)


def _is_worded(route: Route, text: str) -> bool:
    """Labels may stand beside it and nothing else, for a tool might take that as where to pay."""
    if len(found := find_routes(text)) != 1:
        return False
    number, code = found[0].number, found[0].bank_code
    rest = squashed(text.replace(number, "", 1).replace(code, "", 1))
    return route_key(Route(number, code or route.bank_code)) == route_key(route) and bool(_ROUTE_LABELS.fullmatch(rest))


def _audit(scope: Scope, line: UUID, actor_id: UUID, now: datetime, *, is_ok: bool) -> None:
    """Otherwise a masked number could be found by trying each in turn."""
    with scoped(scope.writing(scope.end_user)):
        fetch("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"check {line}"])
        failed = AuditEvent.objects.filter(
            subject_id=line, at__gt=now - _WITHIN, kind="check_failed", actor_id=actor_id
        )
        if failed.count() >= MOST_FAILED_CHECKS:
            raise TooMany(
                f"{MOST_FAILED_CHECKS} checks of this value have failed within an hour. Wait, or ask a person."
            )
        kind = "check_passed" if is_ok else "check_failed"
        AuditEvent.objects.create(
            organization_id=scope.organization_id, kind=kind, actor_id=actor_id, subject_id=line, at=now
        )
