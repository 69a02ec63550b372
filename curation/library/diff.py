"""Lays out a page of the difference between two versions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import islice, pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from claims.recall.cited import CitedUnit, with_claims
from curation.library.frame import WITHHELD, Notes, legible, margin, without_bars
from documents.comparison import Hunk
from documents.models import Text
from documents.shelf import count_units, units_at
from hyperstruck.scope import Scope

ROWS_ON_A_PAGE = 50
REMOVED, ADDED, KEPT = "removed", "added", "kept"

_WORDS = re.compile(r"\w+(?:[.,:]\d+)*|\W")


class Place(NamedTuple):
    kind: str
    at: int  # in the old text if it was removed, and otherwise in the new
    twin: int | None = None  # what stands in its place in the other
    begins: bool = False  # a stretch of its own


@dataclass
class Row:
    kind: str
    html: SafeString
    margin: SafeString


@dataclass
class Stretch:
    under: list[str]
    rows: list[Row] = field(default_factory=list)


def stretches_on(scope: Scope, old: Text, new: Text, hunks: Sequence[Hunk], number: int) -> tuple[list[Stretch], bool]:
    """Also whether another page follows."""
    start = (number - 1) * ROWS_ON_A_PAGE
    places = list(islice(_places(hunks, count_units(new)), start, start + ROWS_ON_A_PAGE + 1))
    places, has_next = places[:ROWS_ON_A_PAGE], len(places) > ROWS_ON_A_PAGE
    units = units_at(old, [each.at for each in places if each.kind == REMOVED])
    units += units_at(new, [each.at for each in places if each.kind != REMOVED])
    for text in (old, new):
        units += units_at(text, list({at for unit in units if unit.text is text for at in unit.headings}))
    read = {(each.unit.text is old, each.unit.index): each for each in with_claims(scope, list(dict.fromkeys(units)))}
    stretches: list[Stretch] = []
    notes = Notes(scope.agent_id)
    gone, come = (
        {cite.gist.claim.id for each in places if each.kind == kind for cite in read[kind == REMOVED, each.at].cites}
        for kind in (REMOVED, ADDED)
    )
    unaffected = gone & come
    for place in places:
        is_old = place.kind == REMOVED
        cited = read[is_old, place.at]
        if place.begins or not stretches:
            stretches.append(Stretch([]))
        if place.kind != KEPT and all(row.kind == KEPT for row in stretches[-1].rows):
            headings = (read[is_old, at].words for at in cited.unit.headings if at != place.at)
            stretches[-1].under = [legible(each) for each in headings if each]
        twin = None if place.twin is None else read.get((not is_old, place.twin))
        cites = [cite for cite in cited.cites if place.kind != KEPT and cite.gist.claim.id not in unaffected]
        own = [replace(note, badge=note.badge or "stands") if is_old else note for note in notes.on_each(cites)]
        stretches[-1].rows.append(Row(place.kind, mark_safe(_edited(cited, twin)), margin(own)))
    return stretches, has_next


def _places(hunks: Sequence[Hunk], length: int) -> Iterator[Place]:
    """Each change, with the unit before it and the one after."""
    shown = 0
    for removed, added in hunks:
        if added.start > shown:
            yield Place(KEPT, added.start - 1, begins=added.start - 1 > shown)
        for kind, own, other in ((REMOVED, removed, added), (ADDED, added, removed)):
            yield from (Place(kind, at, other[n] if n < len(other) else None) for n, at in enumerate(own))
        if added.stop < length:
            yield Place(KEPT, added.stop)
        shown = added.stop + 1


def _edited(cited: CitedUnit, twin: CitedUnit | None) -> str:
    """Its words as markup, in which those that differ from its twin's stand out."""
    if cited.words is None:
        return WITHHELD
    words = without_bars(cited.words)
    own, other = _WORDS.findall(words), _WORDS.findall(without_bars(twin.words) if twin and twin.words else "")
    head = _in_common(own, other)
    tail = _in_common(own[head:][::-1], other[head:][::-1])
    if 2 * (head + tail) < min(len(own), len(other)) or not other:  # it is another sentence, and no edit of this one
        return escape(words)
    before, edit, after = (escape("".join(own[a:b])) for a, b in pairwise((0, head, len(own) - tail, len(own))))
    return f"{before}<strong>{edit}</strong>{after}"


def _in_common(own: list[str], other: list[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(own, other, strict=False)) if a != b), min(len(own), len(other)))
