"""Cuts a tagged sentence into clauses, so that negation and modality are judged on each alone."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from claims.reading.prose.groups import verb_groups, verb_of
from claims.reading.prose.nouns import ATTRIBUTES, is_among
from claims.reading.prose.verbs import KNOWN
from claims.reading.prose.words import TYPED, Kind, Word, find, nth, shape_of
from documents.wording import vocabulary

ORDER = "please"
SUBORDINATES = vocabulary("if unless when whenever once provided whether until where before after")
_LINKS = SUBORDINATES | vocabulary(
    "and but or so ; : - – — yet then , that which who because while although though whereas since as"
)
_CHATTER = vocabulary("fyi btw yes yeah ok okay oh also note apparently")
_SUPPOSES = re.compile(r"\b(?:if|unless|whether|provided|providing|assuming|in the event|as long as|in case|should)\b")
_ORDERS = vocabulary("deliver ship use make send email direct contact call address forward pay remit")
_QUOTES = ('"', "“", "”", "*", "`", ">")


@dataclass(slots=True, eq=False)
class Clause:
    subject: list[Word]
    verb: str  # as `verb_of` gives it
    rest: list[Word]
    group: list[Word] = field(default_factory=list)  # the verb with its helpers and adverbs
    front: list[Word] = field(default_factory=list)  # what stands before the subject
    link: str = ""  # the word that joins it to the clause before
    before: "Clause | None" = None
    after: "Clause | None" = None

    @property
    def lemma(self) -> str:
        return self.group[-1].lemma if self.group else self.verb

    @property
    def tag(self) -> str:
        return self.group[-1].tag if self.group else ""

    @property
    def is_passive(self) -> bool:
        return self.verb.startswith("be ")

    @property
    def is_past(self) -> bool:
        return any(word.tag == "VBD" for word in self.group[:2]) and self.helpers[:3] not in ("has", "hav", "is", "are")

    @property
    def helpers(self) -> str:
        return shape_of(self.group[:-1])

    @property
    def words(self) -> list[Word]:
        return [*self.front, *self.subject, *self.group, *self.rest]


def clauses_of(words: list[Word]) -> list[Clause]:
    words = _without_brackets([word for word in words if word.lower not in _QUOTES])
    while words and words[-1].lower in (".", "!", ")", ":", ";", ","):
        words.pop()
    words, asides = _without_aside(words)
    clauses = _cut(words)
    for first, second in pairwise(clauses):
        first.after, second.before = second, first
    return [*clauses, *asides, *(opener for clause in clauses[:1] for opener in _opener(clause))]


def _without_brackets(words: list[Word]) -> list[Word]:
    kept, depth = [], 0
    for word in words:
        depth += word.lower == "("
        if not depth:
            kept.append(word)
        depth -= bool(depth) and word.lower == ")"
    return kept


def _without_aside(words: list[Word]) -> tuple[list[Word], list[Clause]]:
    """Takes out what stands between commas beside a name: an apposition or a relative clause."""
    commas = [at for at, word in enumerate(words) if word.lower == ","]
    for start, end in pairwise([*commas, len(words)]):
        before, inner, after = words[:start], words[start + 1 : end], words[end + 1 :]
        name, first = nth(before, start - 1), nth(inner, 0)
        is_verb = verb_groups([name, *after[:3]]) or (nth(after, 0).tag == "NNS" and after[0].lemma in KNOWN)
        is_subject = bool(is_verb) and not verb_groups(before)
        if is_subject and len(inner) == 1 and first.kind == Kind.NAME and before and before[0].tag != "IN":
            is_role = name.kind != Kind.NAME or len(before) > 2
            return (inner + after, [Clause(before, "be", inner)]) if is_role else (before + after, [])
        if name.kind != Kind.NAME or (not is_subject and nth(before, start - 2).lower in ("in", "of", "by")):
            continue
        if shape_of(inner[:2]) in ("who replaces", "who succeeds") and not after:
            return [*before, replace(inner[1], lower="replacing", tag="VBG"), *inner[2:]], []
        if first.lower in ("which", "who"):
            return before + after, _cut([name, *inner[1:]])
        if first.lower == "whose":
            return before + after, _cut([name, replace(first, lower="'s", tag="POS"), *inner[1:]])
        if is_subject and f"be {first.lower}" in KNOWN:
            return before + after, [Clause([name], f"be {first.lower}", inner[1:])]
        if not verb_groups(inner) and (is_subject or (not after and first.lower in ("a", "an", "our", "the"))):
            return before + after, [Clause([name], "be", inner)]
    return words, []


def _opener(clause: Clause) -> list[Clause]:
    """Openings such as "Founded in 1987," and "With a capacity of 14," speak of the subject."""
    first = nth(clause.front, 0).lower
    verb = "have" if first == "with" else f"be {first}"
    return [Clause(clause.subject, verb, clause.front[1:-1])] if verb in KNOWN else []


def _cut(words: list[Word]) -> list[Clause]:
    if order := _order(words):
        return [order]
    groups = verb_groups(words) or verb_groups(words, is_forced=True)
    if groups and words[groups[0][0] - 1].lower in ("and", "but"):  # so the first verb was missed
        groups = verb_groups(words[: groups[0][0] - 1], is_forced=True) + groups
    clauses: list[Clause] = []
    for (_, done), (start, end) in pairwise([(0, 0), *groups]):
        gap, group = words[done:start], words[start:end]
        at = _subject_start(gap, is_first=not clauses)
        clause = Clause(gap[at:], verb_of(group), words[end:], group)
        if clauses:
            _join(clauses[-1], clause, gap[:at])
        else:
            clause.front, clause.link = gap[:at], _link_in(gap[:at])
        clauses.append(clause)
    return clauses or _labelled(words)


def _link_in(front: list[Word]) -> str:
    nearest = shape_of(front).rpartition(",")[2]
    return "if" if _SUPPOSES.search(nearest) else nearest.strip().rpartition(" ")[2]


def _join(last: Clause, clause: Clause, between: list[Word]) -> None:
    links = []
    while between and between[-1].lower in _LINKS | _CHATTER:
        links.append(between.pop().lower)
    last.rest, clause.link = between, next((link for link in links if link in _LINKS), "")
    is_still_within = last.link in SUBORDINATES and clause.link in ("and", "or") and "," not in links
    if is_still_within or (clause.link == "that" and _SUPPOSES.search(shape_of(between[-3:]) + " ".join(links))):
        clause.link = "if"
    elif not clause.subject and clause.link in ("and", "but", ",") and last.link not in ("that", "which", "who"):
        clause.subject, clause.front = last.subject, last.front
        if len(clause.group) == 1 and clause.group[0].tag in ("VB", "VBP"):  # "must pack and deliver"
            clause.group = [*last.group[:-1], *clause.group]


def _subject_start(gap: list[Word], *, is_first: bool) -> int:
    inner = ("and", "or", "after", "before", "as") if is_first else ()
    links = [
        at + 1 for at, word in enumerate(gap) if word.lower in _LINKS | _CHATTER and not (at and word.lower in inner)
    ]
    start = links[-1] if links else 0
    parsed = [at for at, word in enumerate(gap) if word.begins_subject and at > start]
    if not is_first:
        return parsed[-1] if parsed else start if links or nth(gap, 0).begins_subject else len(gap)
    is_dated = any(word.kind in (Kind.DATE, Kind.DAY) or word.dep == "npadvmod" for word in gap[start:])
    return parsed[-1] if parsed and (is_dated or nth(gap, start).tag in ("IN", "RB", "UH", "VBG", "MD")) else start


def _order(words: list[Word]) -> Clause | None:
    comma = find(words, lambda word: word.lower == ",")
    front = words[: comma + 1] if comma < len(words) and (words[0].tag == "IN" or words[0].lower == "going") else []
    at = len(front) + find(words[len(front) :], lambda word: word.lower not in ("please", "kindly", "always"))
    verb, rest = nth(words, at).lower, words[at + 1 :]
    is_order = verb in _ORDERS and nth(rest, 0).lower != ":" and not (verb_groups(words[at:]) or verb_groups(front))
    return Clause([], verb, rest, front=front, link=ORDER) if is_order else None


def _labelled(words: list[Word]) -> list[Clause]:
    """With no verb: "Room rate = $145", "Lead time 10 weeks"."""
    at = find(words, lambda word: word.lower in (":", "="))
    if at < len(words):
        return [Clause(words[:at], "be", words[at + 1 :])]
    at = find(words, lambda word: word.kind in TYPED)
    is_label = any(is_among(word.lower, ATTRIBUTES) for word in words[:at]) and nth(words, at - 1).tag.startswith("NN")
    return [Clause(words[:at], "be", words[at:])] if is_label and words[0].tag != "VB" else []
