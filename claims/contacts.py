"""Whom to call about a payment route: numbers that ordinary sources gave before the route came."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from claims.models import Claim, Line
from claims.rules.evidence import Moment, bearing_of, ending_of, first_moment, last_sighting
from claims.rules.states import LET_IN, Standing
from claims.rules.values import written

RECENT = timedelta(days=30)
_PHONE_WORDING = re.compile(r"\b(?:phones?|telephone|tel|mobile|cell|landline|switchboard|hotline|contact|call)\b")
_PHONE = re.compile(r"(?<![\w@.-])\+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?![\w@])")
_MOST_CONTACTS, _MOST_PEOPLE = 10, 20


@dataclass(frozen=True)
class Contact:
    claim_id: UUID
    owner: str
    attribute: str
    number: str
    source: str
    since: datetime
    learned_at: datetime
    is_recent: bool  # it came shortly before the route, as a forger's own number would
    has_changed_since: bool


def contacts_before(route: Claim) -> list[Contact]:
    """The payee's own, and those of the people that its lines name. The longest known come first."""
    if not route.entity_id:
        return []
    routes = list(Claim.objects.filter(entity_id=route.entity_id, attribute=route.attribute))
    rivals = [each for each in routes if each.line == route.line and each.standing == Standing.WAITING]
    came = min((first_moment(each.backings) for each in (route, *rivals)), key=lambda moment: moment.arrived_at)
    doubted = {b.first.arrived_at for each in routes if each.standing not in LET_IN for b in each.backings}
    known_before = partial(_known_before, came, end_user__any={"", route.end_user})
    lines = Line.objects.filter(entity_id=route.entity_id).exclude(related=[]).values_list("line", flat=True)
    people = list(lines.filter(attribute__contains="contact")[:_MOST_PEOPLE])
    owners = {
        route.entity_id,
        *(claim.related_id for claim in (known_before(line__any=people) if people else ())),
    }
    names = Line.objects.filter(entity__any=owners).values_list("attribute", flat=True)
    wordings = {name for name in names if _PHONE_WORDING.search(name)}
    found = [
        _contact(claim, came)
        for claim in known_before(entity__any=owners, attribute__any=wordings)
        if claim.value["type"] != "time" and _PHONE.search(written(claim.value))
        if _learned_at(claim) not in doubted  # it came with a route that nobody has confirmed
    ]
    return sorted(found, key=lambda contact: (contact.learned_at, contact.claim_id))[:_MOST_CONTACTS]


def _known_before(came: Moment, **filters: object) -> list[Claim]:
    """By arrival, since a source chooses its own dates. One that was replaced as the route came is still on record."""
    claims = Claim.objects.filter(standing=Standing.IN_USE.value, is_reachable=False, route__isnull=True, **filters)
    return [
        claim
        for claim in claims.select_related("entity").order_by("-ended_at")[:200]
        if not bearing_of(claim) and _learned_at(claim) < came.arrived_at
        if not (ended := ending_of(claim)) or (ended.arrived_at > came.arrived_at - RECENT and not _was_wrong(claim))
    ]


def _contact(claim: Claim, came: Moment) -> Contact:
    return Contact(
        claim_id=claim.id,
        owner=claim.entity.name if claim.entity else "",
        attribute=claim.attribute,
        number=written(claim.value),
        source=last_sighting(claim.backings).origin.label,
        since=claim.began_at,
        learned_at=_learned_at(claim),
        is_recent=_learned_at(claim) > came.arrived_at - RECENT,
        has_changed_since=bool(claim.ended_at),
    )


def _learned_at(claim: Claim) -> datetime:
    arrived_at: datetime = min(backing.first.arrived_at for backing in claim.backings)
    return arrived_at


def _was_wrong(claim: Claim) -> bool:
    return any(backing.was_wrong for backing in claim.backings)
