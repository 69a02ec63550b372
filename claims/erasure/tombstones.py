"""Keeps what was erased from coming back: by a job in flight, a replayed run or a document that is read again.

A word is dropped if it is about something erased, and either is dated before the erasure or is a passage that the
erasure removed. What a source says afterwards is new, and is learned.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from uuid import UUID

from claims.models import Term
from claims.observations import Observation
from claims.rules.names import LONGEST_KEY, Mention, name_key
from hyperstruck.errors import Outage, Refusal
from hyperstruck.ids import derived_id
from hyperstruck.models import Job
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope

CANCELLED = "It was cancelled by an erasure."
_STATE = """
SELECT (SELECT count(*) FROM hyperstruck_job WHERE id = ANY(%(jobs)s) AND state <> 'refused'), count(*) > 0,
    bool_or(completed_at IS NULL)
FROM (
    (SELECT completed_at FROM hyperstruck_erasure WHERE organization_id = %(organization)s AND completed_at IS NULL
     LIMIT 1)
    UNION ALL (SELECT completed_at FROM hyperstruck_erasure WHERE organization_id = %(organization)s LIMIT 1)) erasure
"""


def lock_name(agent_id: UUID) -> str:
    return f"erasure {agent_id}"


def document_mark(document_id: UUID) -> UUID:
    return derived_id("tombstone", "document", document_id)


def source_mark(agent_id: UUID, source: str) -> UUID:
    return derived_id("tombstone", "source", agent_id, source)


def end_user_mark(agent_id: UUID, end_user: str) -> UUID:
    return derived_id("tombstone", "end user", agent_id, end_user)


def name_mark(agent_id: UUID, end_user: str, key: str) -> UUID:
    return derived_id("tombstone", "name", agent_id, end_user, key)


def passage_mark(passage_id: UUID) -> UUID:
    """Of a tool result's text, or of an upload's sentence in whichever version."""
    return derived_id("tombstone", "passage", passage_id)


def guard_mark(agent_id: UUID, end_user: str, key: str, family: str) -> UUID:
    """The entity of this name had a protected value."""
    return derived_id("tombstone", "guard", agent_id, end_user, key, family)


def standing_among(marks: Collection[UUID]) -> dict[UUID, datetime]:
    return dict(fetch("SELECT id, at FROM hyperstruck_tombstone WHERE id = ANY(%s)", [list(marks)])) if marks else {}


class Gate:
    """A job passes it before its first write. No erasure of its agent's then begins until the job has ended."""

    def __init__(self, scope: Scope, *jobs: Job) -> None:
        fetch("SELECT pg_advisory_xact_lock_shared(hashtextextended(%s, 0))", [lock_name(scope.agent_id)])
        asked = {"jobs": [job.id for job in jobs], "organization": scope.organization_id}
        ((wanted, self._has_any, is_unfinished),) = fetch(_STATE, asked)
        if wanted < len(jobs):
            raise Refusal(CANCELLED)
        if is_unfinished:
            raise Outage("It waits for an erasure to finish.")
        self._scope = scope

    def require_source(self, source: str, arrived_at: datetime) -> None:
        """Who wrote an upload is known only once it has been read, so its job could not be cancelled earlier."""
        marks = [source_mark(self._scope.agent_id, source)] if self._has_any else []
        if any(arrived_at <= at for at in standing_among(marks).values()):
            raise Refusal("Its source was withdrawn while it waited.")

    def let_through(self, observations: Iterable[Observation], *, is_upload: bool = False) -> Sequence[Observation]:
        """Sending a document is a deliberate act, so only an erased entity is kept out of one."""
        observations = list(observations)
        if not self._has_any:
            return observations
        names_of, origin_of = cache(self._names), cache(self._origin)
        named = [[names_of(mention) for mention in _mentions(each)] for each in observations]
        origins = [
            () if is_upload else origin_of(e.sighting.document_id, e.sighting.origin.source) for e in observations
        ]
        marks = {mark for mentions in named for names in mentions for mark in names}
        if not (erased := standing_among(marks.union(*origins))):
            return observations
        suspects = {key for m in named for names in m if erased.keys() & names.keys() for key in names.values()}
        living = self._living(suspects)
        erased_at = [
            [erased[mark] for mark in origin if mark in erased]
            + [at for names in mentions for at in _erased_at(names, erased, living)]
            for origin, mentions in zip(origins, named, strict=True)
        ]
        passages = {at: _passage(observations[at]) for at, times in enumerate(erased_at) if times}
        removed = standing_among(set(passages.values()))
        return [
            each
            for at, each in enumerate(observations)
            if at not in passages or not (passages[at] in removed or each.sighting.moment.at <= max(erased_at[at]))
        ]

    def _origin(self, document_id: UUID, source: str) -> tuple[UUID, ...]:
        agent_id = self._scope.agent_id
        return document_mark(document_id), source_mark(agent_id, source), end_user_mark(agent_id, self._scope.end_user)

    def _names(self, mention: Mention) -> dict[UUID, str]:
        users = {"", self._scope.end_user}
        return {name_mark(self._scope.agent_id, user, key): key for user in users for key in mention.keys}

    def _living(self, keys: Collection[str]) -> set[str]:
        terms = Term.objects.filter(agent_id=self._scope.agent_id, end_user__any={"", self._scope.end_user})
        return set(terms.filter(key__any=keys, role__lt=Term.Role.LATER_WORDS).values_list("key", flat=True))


def _erased_at(names: dict[UUID, str], erased: dict[UUID, datetime], living: set[str]) -> list[datetime]:
    """Nothing for a namesake, which has another name or id that still finds it."""
    gone = {key for mark, key in names.items() if mark in erased}
    is_namesake = any(key in living and key not in gone for key in names.values())
    return [] if is_namesake else [erased[mark] for mark in names if mark in erased]


def _mentions(seen: Observation) -> Iterator[Mention]:
    read = seen.candidate
    yield from filter(None, (read.subject, read.related))
    values = [read.value.shown.get("text", ""), *read.qualifiers.values()]
    yield from (Mention(name=text) for text in values if len(text) <= LONGEST_KEY and could_name(name_key(text)))


def could_name(key: str) -> bool:
    """Whether a value that reads the same must be the entity. A count of 42 is not customer 42."""
    return len(key) > 2 and not key.replace(".", "").isdigit()


def _passage(seen: Observation) -> UUID:
    return passage_mark(seen.spot.words_id or seen.spot.citation.text_id(seen.sighting.document_id))
