"""Reads one tool result: decides what it is about, and hands its records to the record reader."""

import re
from collections import Counter
from typing import Any

from claims.reading.calls import ToolCall
from claims.reading.candidates import Reading
from claims.reading.envelopes import unwrap
from claims.reading.fields import Field, carries_errors, fields_of, said, singular, update_time
from claims.reading.kinds import PARTIES, POSSESSIONS, VAGUE, head
from claims.reading.places import Place
from claims.reading.records import RecordReader, members_of
from claims.reading.subjects import Identity, describes_a_link, joined, top_identity
from claims.reading.transcript import TooManyClaims, Transcript
from claims.rules.free_text import is_free_text
from claims.rules.names import Mention
from claims.rules.states import Listing
from claims.rules.values import spoken, typed
from documents.wording import Words, vocabulary, words_of

SEGMENTER_VERSION = "fields-1"
_PERIODS = vocabulary("year quarter month week period season")
_NO_ANSWER = re.compile(
    r"(?i)\b(?:error|failed|not found|no (?:such|results?|match|data|\w+ found)|unknown|invalid|denied|exceeded"
    r"|timed out|unavailable)\b"
    r"|^(?:ok|none|done|success)\.?$"
)


def read_result(call: ToolCall, result: Any, *, most_claims: int) -> Reading:
    """`result` is unpacked and scanned."""
    transcript = Transcript(most_claims, call.profile)
    read_payload(RecordReader(call, transcript), result)
    return transcript.reading


def read_payload(reader: RecordReader, result: Any) -> None:
    call = reader.call
    payload, key = (None, "") if call.is_thinking else unwrap(said(result), call)
    try:
        if (members := members_of(payload)) is not None:
            _read_list(reader, members, key)
        elif isinstance(payload, dict) and payload.keys() in ({"value"}, {"result"}, {"data"}):
            _read_answer(reader, next(iter(payload.values())))
        elif isinstance(payload, dict):
            _read_one(reader, fields_of(payload), key, is_listed=False)
        elif payload is not None:
            _read_answer(reader, payload)
    except TooManyClaims:
        reader.transcript.reading.is_cut = True


def _read_answer(reader: RecordReader, answer: Any) -> None:
    """`get_export_limit` may return just 100. Sentences are a prose reader's work."""
    call, asked = reader.call, reader.call.asked_about
    if (
        not asked
        or not call.is_known_to_read
        or call.kind in PARTIES
        or not (field := _named_by_tool(call, asked, answer))
    ):
        return
    if isinstance(answer, str) and (is_free_text(answer) or _NO_ANSWER.search(answer) or answer.endswith(".")):
        return
    reader.read_fields([field], Place(asked, qualifiers=_qualifiers(call, [], None)))


def _read_one(reader: RecordReader, fields: list[Field], key: str, *, is_listed: bool) -> None:
    call, asked = reader.call, reader.call.asked_about
    own = top_identity(fields, singular(key) or call.kind, call) if fields else None
    if not asked and not own:
        return reader.read_fields(fields, Place(None))
    prefix: tuple[str, ...] = ()
    if own and asked and (both := joined(asked, own.mention, call)):
        own = Identity(both, own.id_fields, own.name_field)
    elif own and not (asked and not is_listed and (call.declared or (not own.mention.id and call.owner_of_results))):
        return _read_records(reader, [(fields, own)], key)
    else:
        assert asked
        prefix = _prefix(call, asked, own, fields, key)
        own = Identity(asked)
    place = Place(own.mention, words=prefix, qualifiers=_qualifiers(call, fields, own))
    return reader.read_record(fields, own, place)


def _prefix(call: ToolCall, asked: Mention, own: Identity | None, fields: list[Field], key: str) -> Words:
    """The result is filed under what was asked about, but may describe something of that entity's."""
    if key:
        return () if singular(key).endswith(asked.kind or call.kind) else tuple(key.split())
    if not call.is_about_another_kind(asked.kind) or (
        not own and any(f.is_scalar and call.was_given(f.value) for f in fields[:1])
    ):
        return ()
    about = _named_by_tool(call, asked, None)
    return about.words if about and (own or (call.kind in POSSESSIONS and not call.declared)) else ()


def _read_list(reader: RecordReader, members: list[Any], key: str) -> None:
    call = reader.call
    records = [fields_of(member) for member in members if isinstance(member, dict)]
    shared = _shared_fields(records)
    kind, owner = singular(key) or call.kind, call.owner_of_results
    identities = [top_identity(fields, kind, call, shared=shared) for fields in records]
    if owner and head(kind) not in PARTIES | VAGUE:
        # A dose is the patient's, not the drug's: with no id, a row of someone's list stays an item of it.
        identities = [
            own if own and own.mention.id and not describes_a_link(fields, own) else None
            for fields, own in zip(records, identities, strict=True)
        ]
    expects_one = not key and call.nouns[-1:] in ((), (call.kind,))  # the tool's noun is singular
    if len(members) == len(records) == 1 and (identities[0] or expects_one):
        return _read_one(reader, records[0], key, is_listed=True)
    _read_records(reader, [(fields, own) for fields, own in zip(records, identities, strict=True) if own], key)
    unnamed = iter(identities)
    rest = [member for member in members if not isinstance(member, dict) or not next(unnamed)]
    if rest:
        field = Field(key, words_of(key), rest) if key else _named_by_tool(call, owner, rest)
        place = Place(owner, qualifiers=_qualifiers(call, [], None), listing=Listing.PART)
        reader.read_fields([field or Field("results", ("results",), rest)], place)
    return None


def _read_records(reader: RecordReader, records: list[tuple[list[Field], Identity]], key: str) -> None:
    """Records that are entities of their own, and members of whatever was asked about."""
    call, owner = reader.call, reader.call.owner_of_results
    repeated = _told_apart(records)
    for fields, own in records:
        if carries_errors(fields):
            continue
        if owner and call.is_read_only and set(owner.keys).isdisjoint(own.mention.keys):
            link = Field(key, words_of(key), None) if key else _named_by_tool(call, owner, None)
            reader.link(link or Field("results", ("results",), None), own.mention, Place(owner), Listing.PART)
        qualifiers = _qualifiers(call, fields, own)
        qualifiers |= {f.phrase: _spelled(f) for f in fields if f.key == repeated.get(own.mention.keys[0])}
        reader.read_record(fields, own, Place(own.mention, qualifiers=qualifiers))


def _qualifiers(call: ToolCall, fields: list[Field], own: Identity | None) -> dict[str, str]:
    """A read-only call's arguments that are not the subject, not paging and not returned."""
    returned = {field.phrase: field for field in fields if field.is_scalar}
    if call.profile.qualifiers:
        named = {each.phrase: each for each in call.arguments}
        named |= {phrase: field for phrase, field in returned.items() if phrase not in call.personal_fields}
        return {phrase: _spelled(named[phrase]) for phrase in call.profile.qualifiers if phrase in named}
    texts = {typed(field.value).key for field in returned.values() if isinstance(field.value, str)}
    id_fields = own.id_fields if own else ()
    has_own_id = any(field.is_id for field in id_fields)
    # The other arguments of a search only chose this record from among many.
    was_found = has_own_id and not any(call.was_given(field.value) for field in id_fields)
    found: dict[str, str] = {}
    for argument, given in call.qualifying:
        is_subject = argument is call.looked_up_by and (
            not id_fields or call.owner_of_results or argument.words[-1] == "name"
        )
        if is_subject or (id_fields and (argument.is_id or argument.is_number)):
            continue
        is_period = given.type == "time" or argument.words[-1] in _PERIODS
        if echo := returned.get(argument.phrase):
            # With no id of its own, a record asked for by day or year is that period's: a fare, a rate, a revenue.
            found |= {argument.phrase: _spelled(echo)} if is_period and not has_own_id else {}
        elif given.key not in texts and (not was_found or argument.phrase == "date"):
            found[argument.phrase] = spoken(given.shown)
    return found


def _told_apart(records: list[tuple[list[Field], Identity]]) -> dict[str, str]:
    """For each name or number that several different rows have, the first field that tells them apart."""
    rows: dict[str, list[list[Field]]] = {}
    for fields, own in records:
        if not any(field.is_id for field in own.id_fields):
            rows.setdefault(own.mention.keys[0], []).append(fields)
    found = {}
    for name, repeats in rows.items():
        distinct = list({repr(fields): fields for fields in repeats}.values())
        values = Counter(key for key, _ in {(f.key, f.value) for fields in distinct for f in fields if f.is_scalar})
        telling = [
            f for f in distinct[0] if len(distinct) > 1 and values[f.key] == len(distinct) and not update_time(f)
        ]
        if telling:
            found[name] = min(telling, key=lambda field: not isinstance(field.value, str)).key
    return found


def _shared_fields(records: list[list[Field]]) -> set[str]:
    if len(records) < 2:
        return set()
    counts = Counter((field.key, field.value) for fields in records for field in fields if field.is_id)
    return {key for (key, _), count in counts.items() if count == len(records) and words_of(key) != ("id",)}


def _named_by_tool(call: ToolCall, asked: Mention | None, value: Any) -> Field | None:
    words = call.nouns[1:] if asked and call.nouns and singular(call.nouns[0]) == asked.kind else call.nouns
    return Field(" ".join(words), words, value) if words else None


def _spelled(field: Field) -> str:
    return spoken(typed(field.value).shown)
