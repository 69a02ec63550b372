"""Which of the claims that a reading leaves out have really been taken back."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from claims.ingest.earlier import Said
from claims.ingest.observations import Observer
from claims.models import Claim, Decision
from claims.rules.evidence import bearing_of, last_sighting
from claims.rules.names import name_key
from claims.rules.states import Listing
from claims.rules.words import search_words
from documents.models import Unit
from documents.outline import Form
from documents.quotes import heading_paths, read_units, units_by_id

_NUMBERING = re.compile(r"(?i)^(?:(?:section|part|article|clause|schedule) )?(?:\d[\d.]*|[a-z]\.|[ivx]+\.)[):]? +")
_TOPICS = re.compile(r"(?i),|/|&|\band\b")
_ADDS = re.compile(r"(?i)\b(?:also|too|as well|in addition|another)\b")


def in_scopes(left_out: Sequence[Said], scopes: Collection[str], observer: Observer) -> list[Claim]:
    """A scope matches a heading that the claim last stood under, or the claim's subject."""
    if not scopes or not left_out:
        return []
    topics = [words for scope in scopes for topic in _TOPICS.split(scope) if (words := set(search_words(topic)))]
    names, places = set(map(name_key, scopes)) - {""}, _last_places(left_out, observer)
    covered = {h for h in {observer.notes.about}.union(*places.values()) if _is_covered(h, topics)}
    return [
        claim
        for claim in _claims(left_out)
        if not covered.isdisjoint([*places[claim.id], claim.mention.name])
        or not names.isdisjoint(map(name_key, _names_of_subject(claim)))
    ]


def edited(gone: Sequence[Said], new_units: Iterable[int], said: Sequence[Claim], observer: Observer) -> list[Claim]:
    """A sentence went, and a new one speaks of the same thing: even `amends` changes what it mentions."""
    units = observer.edition.outline.units
    sentences = {at: units[at].text for at in new_units if units[at].form == Form.SENTENCE}
    if not gone or not sentences:
        return []
    places = [(claim, last_sighting(claim.backings).citation.unit_index) for claim in said]
    lines = {(c.line, bearing_of(c)) for c, at in places if at in sentences and not _ADDS.search(sentences[at])}
    unread: dict[str, list[set[str]]] = defaultdict(list)  # new sentences that gave no claim, under each of their words
    for words in (set(search_words(sentences[at])) for at in sentences.keys() - {at for _, at in places}):
        for word in words:
            unread[word].append(words)
    claims = {claim.id: claim for claim in _claims(gone) if last_sighting(claim.backings).is_sentence}
    old = read_units({each.unit_id for each in gone if each.claim_id in claims})
    found = {}
    for each, claim in ((each, claims[each.claim_id]) for each in gone if each.claim_id in claims):
        is_bullet = last_sighting(claim.backings).listing == Listing.PART and not old[each.unit_id].endswith(".")
        if not is_bullet and (
            (claim.line, bearing_of(claim)) in lines or _is_reworded(claim, old[each.unit_id], unread)
        ):
            found[claim.id] = claim
    return list(found.values())


def undecided(misread: Sequence[Said]) -> list[Claim]:
    """A reader does not overrule a person."""
    decisions = Decision.objects.filter(claim__any={each.claim_id for each in misread}, actor_id__isnull=False)
    decided = set(decisions.values_list("claim_id", flat=True))
    return [claim for claim in _claims(misread) if claim.id not in decided]


def _is_reworded(claim: Claim, sentence: str, unread: dict[str, list[set[str]]]) -> bool:
    """The new sentence keeps the subject, the attribute and half of the words, and no longer has the value."""
    old, value = set(search_words(sentence)), set(search_words(claim.value.get("text", "")))
    attribute = set(search_words(" ".join([claim.attribute, *claim.qualifiers.values()])))
    needed = attribute | (old & set(search_words(claim.mention.name)))
    rivals = min((unread.get(word, []) for word in needed), key=len, default=[])[:50]
    return any(
        needed <= new and 2 * len(old & new) >= len(old | new) and not (value and value <= new) for new in rivals
    )


def _last_places(left_out: Sequence[Said], observer: Observer) -> dict[UUID, set[str]]:
    """The headings over each claim. Its sentence may have moved since the version that it cites."""
    cited = units_by_id({each.unit_id for each in left_out})
    before = Unit.objects.filter(text=observer.edition.document.text, words_id__any={e.words_id for e in left_out})
    paths, latest = heading_paths([*cited, *before]), defaultdict(list)
    for unit in before:
        latest[unit.words_id].append(paths[unit.id])
    has_stood = {each.claim_id for each in left_out if each.words_id in latest}
    places: dict[UUID, set[str]] = defaultdict(set)
    for each in left_out:
        own, moved = paths[each.unit_id], latest.get(each.words_id, [])
        if moved or each.claim_id not in has_stood:
            places[each.claim_id].update(*([own] if own in moved or not moved else moved))
    return places


def _is_covered(heading: str, topics: list[set[str]]) -> bool:
    """`payments` covers "3. Payment" and "Card payments", but not all of "Payments and refunds"."""
    parts = [words for part in _TOPICS.split(_NUMBERING.sub("", heading)) if (words := set(search_words(part)))]
    return bool(parts) and all(any(topic <= part for topic in topics) for part in parts)


def _claims(said: Sequence[Said]) -> list[Claim]:
    ids = {each.claim_id for each in said}
    return list(Claim.objects.filter(id__any=ids).select_related("entity")) if ids else []


def _names_of_subject(claim: Claim) -> list[str]:
    return [claim.mention.name, claim.mention.id, claim.entity.name if claim.entity else ""]
