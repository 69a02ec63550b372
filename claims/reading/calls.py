"""What a tool's name and arguments say about its result."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from claims.reading.fields import Field, could_be_id, fields_of, looks_like_id, said, singular
from claims.reading.kinds import ASPECTS, PARTIES, ROLES, VAGUE, head, same_kind
from claims.reading.profiles import NO_PROFILE, Profile
from claims.rules.free_text import is_free_text
from claims.rules.names import Mention, key_of
from claims.rules.values import Value, typed
from documents.wording import Words, phrase_of, vocabulary, words_of

MOST_QUALIFYING = 20  # each is weighed for every record, and copied onto every claim

_READS = vocabulary("get list search find lookup look read fetch query retrieve show view check describe load")
_WRITES = vocabulary(
    "create update set add put post patch delete remove cancel book send write save edit modify change insert"
    " upsert submit approve reject assign close transfer pay refund exchange return upload move record register"
    " apply issue schedule reschedule make place renew enable disable mark"
)
# These are verbs wherever they stand. The other writes are also nouns, as in `get_exchange_rate`.
_ALWAYS_WRITES = vocabulary("create set add put delete remove insert upsert write save send modify")
_SQL_WRITE = re.compile(
    r"(?i)\b(?:insert\s+into|update\s+\S+\s+set|delete\s+from|merge\s+into|replace\s+into)\b|^mutation\b"
)
_SQL_TABLE = re.compile(r"(?i)\bfrom\s+(?:\w+\.)?[\"`]?(\w{1,60})")
_FILLERS = vocabulary("up or and all a the my one by api tool v details detail info information data record")
_THINKS = re.compile(
    r"(?:\w+ )?(?:think|thinking|sequentialthinking|reason|reflect|scratchpad|calculate|calculator|calc|math"
    r"|todo write|final answer|python repl)|(?:calculate|compute|summari[sz]e|think|estimate) .*"
)
# Arguments that choose which records come back, or how. They say nothing about any one of them.
_SELECTS = re.compile(
    r"(?:.* )?(?:page|limit|offset|cursor|token|query|filters?|where|sort|fields|format|timeout|keywords?)"
    r"|(?:page|include|exclude|with|only|sort|search|modified|updated|created|if|api|num) .*"
    r"|max (?:results|items|rows|records)|soql|jql|table|base id|q|k|n|top|top k|skip|count|search|term|text|select"
    r"|expand|include|order|order by|direction|since|until"
    r"|before|after|starting after|sql|verbose|view|lang|language|locale|request id|(?:.* )?url|command|cmd"
    r"|expression|phrase|prompt|question|reason"
)
_NAMES_A_PARTY = PARTIES | vocabulary("name username entity subject product project")
_PLAIN_ID = re.compile(r"\d+|[^@\s]+@[^@\s]+")
_SEARCH_TEXT = vocabulary("name query q search term")


@dataclass
class ToolCall:
    name: str
    args: dict[str, Any]
    subject_arg: str | None = None
    personal_fields: frozenset[str] = field(default_factory=frozenset)
    profile: Profile = NO_PROFILE

    @cached_property
    def words(self) -> Words:
        return words_of(re.split(r"__|[./:]", self.name)[-1]) or words_of(self.name)

    @cached_property
    def nouns(self) -> Words:
        """`get_user_orders_by_date` is about ("user", "orders")."""
        about = re.split(r" (?:by|for|to|from|in) ", " ".join(self.words))[0].split()
        has_verb = bool(_READS.intersection(about))
        verbs = [
            w for at, w in enumerate(about) if w in _READS or (w in _WRITES and not has_verb and self._is_verb(at))
        ]
        return tuple(word for word in about if word not in verbs and word not in _FILLERS and not word.isdigit())

    @cached_property
    def kind(self) -> str:
        statement = " ".join(str(each.value) for each in self.arguments if each.phrase in ("sql", "soql", "query"))
        tables = _SQL_TABLE.findall(statement) if statement.lstrip().lower().startswith("select") else []
        tables += [str(each.value) for each in self.arguments if each.phrase in ("table", "collection", "object type")]
        return singular(phrase_of(tables[0]) if len(tables) == 1 else "".join(self.nouns[-1:]))

    @cached_property
    def is_thinking(self) -> bool:
        return bool(_THINKS.fullmatch(" ".join(self.words))) or any(
            phrase_of(name) in ("dry run", "preview", "simulate") and value is True for name, value in self.args.items()
        )

    @cached_property
    def is_known_to_read(self) -> bool:
        return bool(_READS.intersection(self.words)) and self.is_read_only

    @cached_property
    def is_read_only(self) -> bool:
        if _ALWAYS_WRITES.intersection(self.words) or any(_SQL_WRITE.search(str(a.value)) for a in self.arguments):
            return False
        writes = [at for at, word in enumerate(self.words) if word in _WRITES]
        reads = [at for at, word in enumerate(self.words) if word in _READS]
        if any(at and self.words[at - 1] in ("and", "or") for at in writes):
            return False
        return not writes or (bool(reads) and (reads[0] < writes[0] or self.words[-1] in ("search", "lookup")))

    @cached_property
    def arguments(self) -> list[Field]:
        given = said(self.args) or {}
        for holder in ("filter", "where", "params", "input", "arguments", "variables"):
            if isinstance(given.get(holder), dict):
                given = given.pop(holder) | given
        if isinstance(given.get("first_name"), str) and isinstance(given.get("last_name"), str):
            given = {"name": f"{given.pop('first_name')} {given.pop('last_name')}"} | given
        return [each for each in fields_of(given) if each.is_scalar and not isinstance(each.value, bool)]

    @cached_property
    def declared(self) -> Field | None:
        wanted = phrase_of(self.subject_arg or self.profile.subject)
        return next((each for each in self.arguments if each.phrase == wanted and key_of(str(each.value))), None)

    @cached_property
    def looked_up_by(self) -> Field | None:
        """The argument that names what was asked about, if one clearly does."""
        if self.declared or self.profile.subject:
            return self.declared
        usable = [each for each in self._telling if each.phrase not in self.profile.qualifiers and _could_name(each)]
        keys = [each for each in usable if each.is_id or each.is_number]
        for found in (
            [each for each in usable if self.mentions(self._kind_of(each)) and (each in keys or len(each.words) == 1)],
            keys,
            [each for each in usable if each.words[-1] in _NAMES_A_PARTY],
            [each for each in usable if self.is_read_only],
        ):
            if found:
                named = [each for each in found if self._kind_of(each) == self.kind]
                # With a from and a to, or an origin and a destination, neither is the subject.
                is_pair = len(found) > 1 and found[0].phrase in ("from", "origin", "base", "source", "from currency")
                return named[0] if named else None if is_pair else found[0]
        texts = [each for each in self.arguments if each.phrase in _SEARCH_TEXT and _could_name(each)]
        return next((each for each in texts if len(str(each.value).split()) <= 4 and "*" not in str(each.value)), None)

    @cached_property
    def asked_about(self) -> Mention | None:
        argument = self.looked_up_by
        if not argument:
            return None
        kind = self._kind_of(argument) or self.kind
        is_id = (
            argument.is_id
            or argument.is_number
            or looks_like_id(argument.value)
            or _PLAIN_ID.fullmatch(str(argument.value))
        )
        if is_id and could_be_id(argument.value):
            return Mention(kind, id=str(argument.value), id_kind=argument.phrase if argument.is_number else "")
        return Mention(kind, name=str(argument.value))

    @property
    def owner_of_results(self) -> Mention | None:
        """What a list belongs to. Words that were only searched for are no entity."""
        argument = self.looked_up_by
        if argument and not self.declared:
            is_party = argument.words[-1] in _NAMES_A_PARTY and self._kind_of(argument) not in (
                "",
                "first",
                "last",
                self.kind,
            )
            if not (argument.is_id or argument.is_number or is_party):
                return None
        return self.asked_about

    def is_about_another_kind(self, kind: str) -> bool:
        """`get_doctor` of a patient tells of someone else; `get_patient_profile` and `crm_lookup` do not."""
        if not kind or not self.nouns or self.words[0] not in _READS | _WRITES:
            return False
        if any(singular(noun) in ROLES and singular(noun) != head(kind) for noun in self.nouns):
            return True
        is_same = same_kind(self.kind, kind) or (self.kind in PARTIES and head(kind) in PARTIES)
        return not is_same and self.kind not in ASPECTS | VAGUE

    def mentions(self, kind: str) -> bool:
        nouns = " ".join(map(singular, self.nouns))
        return bool(kind) and f" {' '.join(map(singular, kind.split()))} " in f" {nouns} "

    def was_given(self, value: Any) -> bool:
        return str(value).lower() in self._given

    @cached_property
    def _given(self) -> set[str]:
        return {str(each.value).lower() for each in self.arguments}

    @cached_property
    def qualifying(self) -> list[tuple[Field, Value]]:
        """The arguments that may narrow what a read-only call's result is true of."""
        return [(each, typed(each.value)) for each in self._telling[:MOST_QUALIFYING] if self.is_read_only]

    @cached_property
    def _telling(self) -> list[Field]:
        ignored = self.profile.ignored
        return [each for each in self.arguments if not _SELECTS.fullmatch(each.phrase) and each.phrase not in ignored]

    def _is_verb(self, at: int) -> bool:
        return at in (0, len(self.words) - 1) or self.words[at - 1] in ("or", "and") or self.words[0] not in _WRITES

    @staticmethod
    def _kind_of(argument: Field) -> str:
        if argument.is_id or argument.is_number or argument.words[-1] == "name":
            return argument.kind
        return "" if argument.phrase in (*_SEARCH_TEXT, "email", "entity", "subject") else singular(argument.phrase)


def _could_name(argument: Field) -> bool:
    if argument.is_id or argument.is_number:
        return True
    value = argument.value
    if isinstance(value, str) and argument.words[-1] in _NAMES_A_PARTY and not is_free_text(value):
        return bool(key_of(value))
    return isinstance(value, str) and typed(value).type == "text" and bool(key_of(value)) and not is_free_text(value)
