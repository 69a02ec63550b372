"""The lines that one change touches: loaded together, worked out in memory and saved together."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db.models import Q

from claims import history
from claims.attributes import Attributes
from claims.directory import Directory
from claims.lines import save_lines, settle_line
from claims.models import Claim, Entity
from claims.models.evidence import DERIVED_COLUMNS, ENDED_ALONE
from claims.rules.evidence import BEGINNING, Moment, ending_of, first_moment
from claims.rules.guards import qualifier_keys
from claims.rules.names import Mention
from claims.rules.replay import can_rewind, replay
from claims.rules.states import LET_IN, Standing
from claims.rules.timeline import Timeline
from claims.supports import Supports, move_supports
from hyperstruck.ids import derived_id
from hyperstruck.rows import insert
from hyperstruck.scope import Scope, scoped


def subject_key_of(subject: Mention) -> str:
    return (subject.name_keys or subject.id_keys)[0]


def line_id_of(scope: Scope, about: UUID | Mention, attribute: str, qualifiers: Mapping[str, str]) -> UUID:
    """A held claim that names nobody known has a line under that name."""
    subject = about if isinstance(about, UUID) else (about.identifier, about.name_keys)
    return derived_id("line", scope.agent_id, scope.end_user, subject, attribute, qualifier_keys(qualifiers))


class Book:
    """For one end user's lines, or the shared ones. The caller holds the agent's lock."""

    def __init__(self, scope: Scope, now: datetime) -> None:
        self.scope, self.now, self.attributes = scope, now, Attributes(scope)
        self.lines: dict[UUID, list[Claim]] = {}
        self.revived: list[Claim] = []
        self._claims: dict[UUID, Claim] = {}
        self._stored_on: dict[UUID, UUID] = {}  # the line that the database has for each claim, where that is known
        self._loaded_since: dict[UUID, datetime] = {}
        self._changed: dict[UUID, Claim] = {}
        self._timelines: dict[UUID, Timeline[Any]] = {}
        self._cuts: dict[UUID, Moment] = {}

    def load(self, line_ids: Collection[UUID], *, since: datetime | None = None) -> None:
        """Loads what is live, and what ended after `since` or with no successor. Older history is left alone."""
        since = since or self.now
        unread = [line for line in line_ids if line not in self._loaded_since or since < self._loaded_since[line]]
        for line_id in unread:
            self.lines.setdefault(line_id, [])
            self._loaded_since[line_id] = since
        wanted = Q(ended_at=None) | Q(ended_at__gte=since) | ENDED_ALONE
        for claim in Claim.objects.filter(wanted, line__any=unread) if unread else ():
            if claim.id not in self._claims and claim.standing != Standing.ABSORBED:
                self._claims[claim.id], self._stored_on[claim.id] = claim, claim.line
                self.lines[claim.line].append(claim)
        self.attributes.load({claim.attribute for line_id in line_ids for claim in self.lines[line_id]})

    def touch(self, claim: Claim) -> None:
        """Takes in a claim that is new or has changed. Do so before its line is loaded, or with the loaded claim."""
        if claim.id not in self._claims:
            self._claims[claim.id] = claim
            self._stored_on |= {} if claim._state.adding else {claim.id: claim.line}
            self.lines.setdefault(claim.line, []).append(claim)
        self._changed[claim.id] = claim

    def move(self, claim: Claim, entity_id: UUID) -> None:
        """Onto the line that its entity, attribute and qualifiers now give."""
        self.touch(claim)
        self.lines[claim.line].remove(claim)
        self.replay_from(claim.line, BEGINNING)
        claim.entity_id, claim.line = entity_id, line_id_of(self.scope, entity_id, claim.attribute, claim.qualifiers)
        self.lines.setdefault(claim.line, []).append(claim)
        self.replay_from(claim.line, BEGINNING)

    def place_strays(self, directory: Directory, entities: Collection[Entity]) -> None:
        """Moves held claims onto the entities that they named before those were known."""
        keys = {key for entity in entities for key in directory.keys_of(entity)}
        strays = Claim.objects.filter(agent_id=self.scope.agent_id, end_user=self.scope.end_user, entity=None)
        for claim in strays.filter(subject_key__any=keys) if keys else ():
            if claim.id not in self._claims and (entity := directory.find(claim.mention, claim.backings[0].source)):
                self.move(claim, entity.id)

    def stand(self, claim: Claim, standing: Standing) -> None:
        """Its words now count differently, so the line is heard again from the first of them."""
        was_let_in = claim.course.admitted_at if standing in (Standing.REJECTED, Standing.LAPSED) else None
        claim.standing, claim.released_at = standing, None
        claim.course = replace(claim.course, admitted_at=self.now if standing in LET_IN else was_let_in, runs=())
        self.touch(claim)
        self.replay_from(claim.line, first_moment(claim.backings))

    def replay_from(self, line_id: UUID, moment: Moment) -> None:
        self.lines.setdefault(line_id, [])
        self._cuts[line_id] = min(self._cuts.get(line_id, moment), moment)

    def timeline(self, line_id: UUID, attribute: str) -> Timeline[Any]:
        if line_id not in self._timelines:
            known = self.attributes.known(attribute)
            self._timelines[line_id] = Timeline(
                self.lines[line_id], is_many_valued=bool(known and known.is_many_valued)
            )
        return self._timelines[line_id]

    def save(self, supports: Supports | None = None) -> None:
        for timeline in self._timelines.values():
            self._changed |= {claim.id: claim for claim in timeline.touched.values()}
        self._timelines.clear()
        moved = []
        if self._cuts:  # a replay reads the words back, and what was decided on each line
            self._write([c for c in self._changed.values() if self._stored_on.get(c.id) != c.line], supports)
            moved = self._replay()
        self._part_neighbours()
        settled = {}
        for line_id, claims in self.lines.items():
            before = [claim.is_queued for claim in claims]
            settled[line_id] = settle_line(claims, self.attributes.of(claims[0]), self.now) if claims else {}
            self._changed |= {c.id: c for c, was in zip(claims, before, strict=True) if c.is_queued != was}
        self.write(supports)
        move_supports(self.scope, moved)
        save_lines(self.scope, settled, self.now)

    def write(self, supports: Supports | None = None) -> None:
        self._write(list(self._changed.values()), supports)

    def _write(self, claims: Collection[Claim], supports: Supports | None) -> None:
        """The other changed claims are brought up to date too, but only in memory."""
        self.attributes.save()
        for claim in self._changed.values():
            ending = ending_of(claim) or (claim.standing == Standing.ABSORBED and BEGINNING)
            claim.began_at, claim.ended_at = _began_at(claim), ending.at if ending else None
            is_alone = claim.standing == Standing.HELD and len(claim.backings) == 1
            claim.sole_source = claim.backings[0].source if is_alone else ""
        insert(claims, update=DERIVED_COLUMNS)
        for claim in claims:
            self._stored_on[claim.id] = self._changed.pop(claim.id).line
        if supports:
            supports.save()

    def _replay(self) -> list[Any]:
        """Returns the words that now belong to another claim."""
        cuts, self._cuts = self._cuts, {}
        self.load(cuts, since=min(cuts.values()).at)
        events = history.events_on(cuts)
        whole = [line for line, cut in cuts.items() if not can_rewind(self.lines[line], events[line], cut)]
        self.load(whole, since=BEGINNING.at)
        cuts |= dict.fromkeys(whole, BEGINNING)
        loaded = [claim for line in cuts for claim in self.lines[line]]
        words, before = history.words_since(loaded, cuts), history.last_words_before(loaded, cuts)
        was = {claim.id: _fate(claim) for claim in loaded}
        homes = {word.id: word.claim_id for line in words.values() for word in line}
        for line, cut in ((line, cut) for line, cut in cuts.items() if self.lines[line]):
            is_many = self.attributes.of(self.lines[line][0]).is_many_valued
            options = {"cut": cut, "before": before, "is_many_valued": is_many, "clone": history.clone}
            claims = replay(self.lines[line], words[line], events[line], **options)  # type: ignore[arg-type]
            self.lines[line] = [claim for claim in claims if claim.standing != Standing.ABSORBED]
            self._claims |= {claim.id: claim for claim in claims}
            self._changed |= {claim.id: claim for claim in claims if _fate(claim) != was.get(claim.id)}
            self.revived += [claim for claim in self.lines[line] if claim.ended_at and not ending_of(claim)]
        return [word for line in words.values() for word in line if word.claim_id != homes[word.id]]

    def _part_neighbours(self) -> None:
        """A question across two lines is over when either claim is."""
        asked = [claim for claim in self._claims.values() if claim.course.neighbour]
        over = [claim for claim in asked if ending_of(claim) or claim.standing != Standing.IN_USE]
        self.load({claim.course.neighbour.line for claim in over} - self.lines.keys())
        for claim in over:
            other = claim.course.neighbour and self._claims.get(claim.course.neighbour.claim_id)
            for each in filter(None, (claim, other)):
                each.course = replace(each.course, neighbour=None)
                self.touch(each)


def books_of(scope: Scope, owned: Iterable[Any], now: datetime) -> Iterator[tuple[Book, list[Any]]]:
    """For rows of several end users: each one's book, in that one's scope."""
    for end_user, rows in groupby(sorted(owned, key=lambda row: row.end_user), key=lambda row: row.end_user):
        with scoped(scope.writing(end_user)) as own:
            yield Book(own, now), list(rows)


def _began_at(claim: Claim) -> datetime:
    first = min(claim.backings, key=lambda backing: backing.first)
    return min(first.first.at, first.last.effective_at or first.first.at)  # type: ignore[no-any-return]


def _fate(claim: Claim) -> tuple[object, ...]:
    return claim.standing, claim.backings, claim.course, claim.replaced_by
