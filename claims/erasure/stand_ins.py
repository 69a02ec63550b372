"""No withdrawal ends an unconfirmed route. Its details go, and a notice with only their last digits goes on waiting."""

from collections.abc import Sequence
from dataclasses import asdict
from uuid import UUID, uuid4

import orjson

from claims import history
from claims.book import Book
from claims.erasure.reach import STAND_IN
from claims.models import Claim, Run
from claims.observations import Arrival, Spot
from claims.reading.candidates import Route
from claims.rules.evidence import Backing, Course, Origin, Sighting, first_moment
from claims.rules.states import Force, Listing, Standing
from claims.supports import Supports
from documents.store import Draft, store_versions

_WORDS = "Withdrawn. A source that has since been withdrawn gave a payment route, which nobody confirmed."
_ORIGIN = Origin(STAND_IN, "a withdrawn source", "api", "Withdrawn", "", "", "withdrawn")


def stand_in_for(book: Book, routes: Sequence[Claim]) -> Supports | None:
    if not routes:
        return None
    run = Run.objects.create(label="withdrawal", **book.scope.owner)
    draft = Draft(
        agent_id=book.scope.agent_id,
        doc_id=f"tool:{run.id.hex}",
        title=_ORIGIN.title,
        channel=_ORIGIN.channel,
        source=STAND_IN,
        content=orjson.dumps({"withdrawn": _WORDS}),
        segmenter_version="withdrawal-1",
        units=[_WORDS],
        masked_spans=[[]],
    )
    store_versions(scope=book.scope, drafts=[draft], now=book.now)
    supports, arrival = Supports(book.scope), Arrival(run.id, UUID(int=0))
    for route in routes:
        claim, moment = _without_details(route), first_moment(route.backings)
        seen = Sighting(moment, _ORIGIN, draft.document_id, draft.cite(0), Listing.PART, True, force=Force.QUIET)
        claim.backings = [Backing(moment, moment, seen, 1, None)]
        supports.add(
            arrival, claim, seen, Spot(seen.citation, (0, len(_WORDS))), (claim.entity_id, claim.attribute, {})
        )
        book.touch(claim)
    return supports


def give_way(book: Book, route: Claim) -> None:
    """The route is back with its details, and waits in its stand-in's place."""
    for claim in list(book.lines[route.line]):
        is_alike = (claim.route_ending, claim.standing) == (route.route_ending, Standing.WAITING)
        if claim.is_stand_in and is_alike and route.standing == Standing.WAITING:
            claim.standing, claim.replaced_by = Standing.ABSORBED, route.id
            book.touch(claim)
            book.lines[route.line].remove(claim)


def _without_details(route: Claim) -> Claim:
    claim = history.clone(route)
    claim.route = asdict(Route(number=""))
    claim.value = {"type": "text", "text": f"Ends {route.route_ending}"}
    claim.value_key, claim.wording, claim.course = uuid4().hex, route.attribute, Course()
    return claim
