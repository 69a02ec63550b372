"""What new words give a person to decide: whether one line replaces its neighbour, and whether a line is really two."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from uuid import UUID

from claims.book import Book, line_id_of
from claims.filing import Splits
from claims.history import MOMENT
from claims.models import Claim, Proposal
from claims.models.evidence import SightingField
from claims.precedents import attributes_of
from claims.rules.evidence import ANY_VALUE, BEGINNING, Neighbour, Sighting, ending_of, first_moment
from claims.rules.homes import Homes
from claims.rules.states import Guard, Listing, Standing
from claims.rules.volatility import third_reversal, what_tells_apart
from hyperstruck.rows import fetch, insert

_MOST_WORDS = 12
# The latest words of the latest claims, for each line that has not been asked about.
_LATEST_WORDS = f"""
SELECT wanted.line, claim.value_key, word.sighting::text FROM unnest(%s::uuid[]) AS wanted(line),
LATERAL (SELECT id, value_key FROM claims_claim WHERE line = wanted.line AND standing = 'in_use'
         AND (SELECT true FROM claims_proposal WHERE id = wanted.line) IS NULL ORDER BY ended_at DESC LIMIT 6) claim,
LATERAL (SELECT sighting FROM claims_support WHERE claim_id = claim.id AND NOT is_void
         ORDER BY said_at DESC, arrived_at DESC LIMIT {_MOST_WORDS}) word
"""


def ask_about_neighbours(book: Book, claims: Iterable[Claim]) -> None:
    """A word that says it replaces something, on a line that had nothing, may have meant the line next to it."""
    newcomers = [claim for claim in claims if _replaces_nothing(claim, book)]
    had = attributes_of({claim.entity_id for claim in newcomers if claim.entity_id}) if newcomers else {}
    for claim in (each for each in newcomers if each.entity_id in had):
        assert claim.entity_id
        names = Homes(had[claim.entity_id]).neighbours_of(claim.attribute)
        lines = [line_id_of(book.scope, claim.entity_id, name, claim.qualifiers) for name in names]
        book.load(lines)
        rivals = (other for line in lines for other in book.lines[line] if _could_be_replaced(other, claim, book))
        if other := next(rivals, None):
            make_neighbours(book, claim, other)


def make_neighbours(book: Book, later: Claim, earlier: Claim) -> None:
    for own, across in ((later, earlier), (earlier, later)):
        attribute = book.attributes.of(across)
        neighbour = Neighbour(across.id, across.line, attribute.id, attribute.name, is_later=across is later)
        own.course = replace(own.course, neighbour=neighbour)
        book.touch(own)


def propose_splits(book: Book, turned: Mapping[UUID, Claim]) -> None:
    """For lines whose value has just changed. From the third reversal on, they keep their values side by side."""
    natures = {line: book.attributes.of(claim).nature for line, claim in turned.items()}
    lines = [line for line, n in natures.items() if not (n.is_reading or n.is_many_valued or n.is_protected)]
    said: dict[UUID, list[tuple[str, Sighting]]] = defaultdict(list)
    for line, value_key, stored in fetch(_LATEST_WORDS, [lines]) if lines else ():
        seen = SightingField.adapter.validate_json(stored)
        said[line] += [(value_key, seen)] if seen.listing == Listing.ALONE and not (seen.bearing or seen.force) else []
    proposals = [each for line, words in said.items() if (each := _proposal(book, turned[line], words))]
    if insert(proposals):
        for proposal in proposals:
            book.replay_from(proposal.id, BEGINNING)
        book.save()


def _proposal(book: Book, claim: Claim, words: list[tuple[str, Sighting]]) -> Proposal | None:
    words = sorted(words, key=lambda word: word[1].moment)[-_MOST_WORDS:]
    is_one_at_a_time = len({seen.moment for _, seen in words}) == len(words)
    if not is_one_at_a_time or not (span := third_reversal([value for value, _ in words])):
        return None
    splits, flips = Splits(book), words[span[0] : span[1] + 1]
    if len({(value, seen.origin.source) for value, seen in flips}) > 2:
        return None  # sources that agree establish a value, and then the lead does not flip
    return Proposal(
        id=claim.line,
        entity_id=claim.entity_id,
        attribute=claim.attribute,
        qualifier=what_tells_apart([(value, splits.facets(seen)) for value, seen in flips]),
        moment=MOMENT.dump_python(flips[-1][1].moment, mode="json"),
        status=Proposal.Status.PROPOSED.value,
        created_at=book.now,
        **book.scope.owner,
    )


def _replaces_nothing(claim: Claim, book: Book) -> bool:
    is_new = claim.recorded_at == book.now and claim.standing == Standing.IN_USE and not claim.course.is_successor
    says_so = any(b.last.replaces == ANY_VALUE and not (b.last.force or b.last.mode) for b in claim.backings)
    return is_new and says_so and not ending_of(claim) and not book.attributes.of(claim).is_unfiled


def _could_be_replaced(other: Claim, claim: Claim, book: Book) -> bool:
    """A guarded value is never put in doubt by a word about something else."""
    is_live = other.standing == Standing.IN_USE and not ending_of(other) and not other.backings[0].last.bearing
    is_earlier = first_moment(other.backings) < first_moment(claim.backings)
    is_open = book.attributes.guard_of(other.attribute) == Guard.NONE and not other.course.neighbour
    return is_live and is_earlier and is_open and other.value_key != claim.value_key
