"""Deletes claims and supports, and settles their lines again on the evidence that is left."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from claims.book import Book, books_of, line_id_of
from claims.erasure.reach import Reach
from claims.erasure.stand_ins import stand_in_for
from claims.history import undone_among
from claims.models import Claim, Decision, Proposal, Retirement, Support
from claims.questions import propose_splits
from claims.rules.evidence import BEGINNING, Backing
from claims.rules.settlement import Place, settle
from claims.rules.states import Force
from claims.upkeep import doubt
from documents.models import SupportEdge
from hyperstruck.purposes import Purpose
from hyperstruck.rows import delete, fetch, insert
from hyperstruck.scope import Scope

Leaders = dict[tuple[UUID, str], Claim]  # by line and value
_LEADING = (Place.LEADS, Place.ONE_OF_SEVERAL)
_UNWORD = """
UPDATE claims_claim SET wording = attribute, route = route || '{"account_name": ""}'
WHERE id = ANY(%s) AND (wording <> attribute OR route IS NOT NULL)
"""


def remove_evidence(scope: Scope, reach: Reach, now: datetime) -> None:
    lines = _lines_that_go_on(reach)
    led: Leaders = {}
    for book, rows in books_of(scope, [row for row in reach.touched if row.line in lines], now):
        book.load({row.line for row in rows})
        led |= _leaders(book)
    routes = list(Claim.objects.filter(id__any=[row.id for row in reach.unconfirmed]))
    _delete(reach)
    backings = _cleanse(reach)
    moved_to = _unplace(scope, reach)
    flipping = _take_back_proposals({row.line for row in reach.touched})
    for book, rows in books_of(scope, reach.touched, now):
        own = [route for route in routes if route.end_user == book.scope.end_user]
        _drop_questions(book, {UUID(row.across) for row in rows if row.across}, reach)
        book.load({moved_to.get(row.id, row.line) for row in rows if row.id in backings}, since=BEGINNING.at)
        for claim in [c for claims in book.lines.values() for c in claims if c.id in backings]:
            claim.backings = [backings[claim.id]]
            book.touch(claim)
        for row in rows:
            book.lines.setdefault(row.line, [])
            if row.line in lines:
                book.replay_from(row.line, BEGINNING)
            if row.id in moved_to:
                book.replay_from(moved_to[row.id], BEGINNING)
        book.save(stand_in_for(book, own))
        propose_splits(book, {line: book.lines[line][0] for line in flipping if book.lines.get(line)})
        _doubt_what_returns(book, lines, set(led))


def _doubt_what_returns(book: Book, lines: Collection[UUID], led: set[tuple[UUID, str]]) -> None:
    """On a protected line it waits for a person, which can bring back the value before it in turn."""
    doubted: set[UUID] = set()
    while returned := [c for key, c in _leaders(book, lines).items() if key not in led and c.id not in doubted]:
        for claim in returned:
            doubt(book, claim)
            doubted.add(claim.id)
        book.save()


def _lines_that_go_on(reach: Reach) -> set[UUID]:
    claims = Claim.objects.filter(line__any={row.line for row in reach.touched}).values_list("id", "line")
    return {line for own, line in claims if own not in reach.claims} | {row.line for row in reach.unconfirmed}


def _leaders(book: Book, lines: Collection[UUID] | None = None) -> Leaders:
    found: Leaders = {}
    for line, claims in book.lines.items():
        if claims and (lines is None or line in lines):
            nature = book.attributes.of(claims[0]).nature
            places = settle(claims, nature=nature, purpose=Purpose.STEER, now=book.now).places
            found |= {(line, claim.value_key): claim for claim in claims if places.get(claim.id) in _LEADING}
    return found


def _delete(reach: Reach) -> None:
    delete(SupportEdge, text_id=reach.texts)
    delete(SupportEdge, record_id=reach.claims)
    delete(Support, id=[each.id for each in reach.supports])
    delete(Retirement, document_id=reach.documents)
    for model in (Retirement, Decision):
        delete(model, claim_id=reach.claims)
    delete(Claim, id=reach.claims)


def _cleanse(reach: Reach) -> dict[UUID, Backing]:
    """A claim that lives on keeps nothing of how a withdrawn source put it.

    Returns one backing for each. The replay sums up its words anew; until then, and if it is absorbed, it needs one.
    """
    words = defaultdict(list)
    for support in Support.objects.filter(id__any=[each.id for kept in reach.kept.values() for each in kept]):
        words[support.claim_id].append(support)
    backings = {}
    for claim_id, own in words.items():
        first = min(own, key=lambda support: support.sighting.moment)
        if all(support.sighting.force == Force.NONE for support in own):
            _give_force(first)
        backings[claim_id] = Backing(first.sighting.moment, first.sighting.moment, first.sighting, 1, None)
    kept_at = {claim_id: min(support.arrived_at for support in own) for claim_id, own in words.items()}
    said_first = {s.claim_id for s in reach.supports if s.claim_id in kept_at and s.arrived_at <= kept_at[s.claim_id]}
    fetch(_UNWORD, [list(said_first)])
    _follow_twins(reach, backings)
    _complete_retirements(words)
    return backings


def _follow_twins(reach: Reach, backings: dict[UUID, Backing]) -> None:
    claims = {claim.id: claim for claim in Claim.objects.filter(id__any={*reach.twins, *reach.twins.values()})}
    for claim, twin in ((claims[own], claims[other]) for own, other in reach.twins.items()):
        claim.backings = [backings[twin.id]] if twin.id in backings else twin.backings
        claim.wording, claim.route, claim.replaced_by = twin.wording, twin.route, twin.id
    insert([claims[each] for each in reach.twins], update=("backings", "wording", "route", "replaced_by"))


def _give_force(support: Support) -> None:
    """On a guarded line a repeat only kept the claim fresh. Now it is what the claim rests on, and ends no other."""
    support.sighting = replace(support.sighting, force=Force.QUIET)
    delete(Support, id=[support.id])
    insert([support])


def _complete_retirements(words: dict[UUID, list[Support]]) -> None:
    """A source that dropped a claim from one document stayed behind it only for the sake of another."""
    retired: dict[UUID, dict[UUID, Retirement]] = defaultdict(dict)
    retirements = list(Retirement.objects.filter(claim__any=words).order_by("at"))
    undone = undone_among([each.request_id for each in retirements if each.request_id])
    for each in (each for each in retirements if each.request_id not in undone):
        retired[each.claim_id][each.document_id] = each
    completed = []
    for claim_id, by_document in retired.items():
        for source in {support.source for support in words[claim_id]}:
            own = [support for support in words[claim_id] if support.source == source]
            if all(s.document_id in by_document and by_document[s.document_id].at >= s.arrived_at for s in own):
                last = max((by_document[support.document_id] for support in own), key=lambda each: each.at)
                if not last.source:
                    last.source = source
                    completed.append(last)
    delete(Retirement, id=[each.id for each in completed])
    insert(completed)


def _unplace(scope: Scope, reach: Reach) -> dict[UUID, UUID]:
    """A held claim makes no entity, so it goes back to the name that it came with. Returns each one's line."""
    claims = list(Claim.objects.filter(id__any=reach.unplaced))
    for claim in claims:
        own = scope.writing(claim.end_user)
        claim.entity_id, claim.line = None, line_id_of(own, claim.mention, claim.attribute, claim.qualifiers)
    insert(claims, update=("entity_id", "line"))
    Support.objects.filter(claim__any=reach.unplaced).update(entity_id=None, apart_since=None)
    return {claim.id: claim.line for claim in claims}


def _take_back_proposals(lines: Collection[UUID]) -> list[UUID]:
    """The line may have flipped only on words that are gone. If it still flips, it is asked about again."""
    proposed = [p.id for p in Proposal.objects.filter(id__any=lines) if p.status == Proposal.Status.PROPOSED]
    delete(Proposal, id=proposed)
    return proposed


def _drop_questions(book: Book, lines: Collection[UUID], reach: Reach) -> None:
    book.load(lines)
    for claim in (each for line in lines for each in book.lines[line]):
        if claim.course.neighbour and claim.course.neighbour.claim_id in reach.claims:
            claim.course = replace(claim.course, neighbour=None)
            book.touch(claim)
