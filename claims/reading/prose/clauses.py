"""Cuts a tagged sentence into clauses, so that negation and modality are judged on each alone."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from claims.reading.prose.verbs import KNOWN, SENSES
from claims.reading.prose.words import TYPED, Kind, Word
from documents.wording import vocabulary

_BE = vocabulary("is are was were be been being am 's")
_HELPERS = _BE | vocabulary("has have had do does did will would shall should must may might can could")
# Verbs and adjectives that only colour the verb after them: "has agreed to pay", "stopped accepting".
_BEFORE_TO = vocabulary(
    "have need require oblige obligate agree undertake commit promise due used use plan expect intend hope aim go set"
    " schedule likely unlikely seem appear continue say believe think rumour rumor report forecast project want propose"
    " cease able unable mean suppose decide anticipate estimate"
)
_BEFORE_ING = vocabulary("stop cease quit start begin consider")
_JOINS = vocabulary("and but or so ; : - – — yet then")
SUBORDINATES = vocabulary("if unless when whenever once provided whether until where before after")
_LINKS = _JOINS | SUBORDINATES | vocabulary(", that which who because while although though whereas since as")
_ADVERBS = vocabulary("not never no longer now also still only currently")


@dataclass(slots=True)
class Clause:
    subject: list[Word]
    verb: str  # a lemma; "be based" for a passive or a kept adjective; empty for a label and its value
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
    def is_passive(self) -> bool:
        return self.verb.startswith("be ")

    @property
    def helpers(self) -> str:
        return " ".join(word.lower for word in self.group[:-1])

    @property
    def words(self) -> list[Word]:
        return [*self.front, *self.subject, *self.group, *self.rest]


def clauses_of(words: list[Word]) -> list[Clause]:
    words = _without_brackets([word for word in words if word.lower not in ('"', "“", "”", "*", "`", ">")])
    while words and words[-1].lower in (".", "!", ")", ":"):
        words.pop()
    words, asides = _without_asides(words)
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


def _without_asides(words: list[Word]) -> tuple[list[Word], list[Clause]]:
    """Takes out what stands between commas beside a name: an apposition or a relative clause."""
    commas = [at for at, word in enumerate(words) if word.lower == ","]
    for start, end in pairwise([*commas, len(words)]):
        inner, before, after = words[start + 1 : end], words[:start], words[end + 1 :]
        if not inner or not before:
            continue
        name, is_subject = before[-1], bool(after) and bool(_groups([before[-1], *after[:3]])) and not _groups(before)
        if name.kind == Kind.NAME and inner[0].lower in ("which", "who"):
            return before + after, _cut([name, *inner[1:]])
        if name.kind == Kind.NAME and inner[0].lower == "whose":
            return before + after, _cut([name, replace(inner[0], lower="'s", tag="POS"), *inner[1:]])
        if not is_subject and after:
            continue
        if [word.kind for word in inner] == [Kind.NAME] and is_subject and before[0].tag != "IN":
            return inner + after, [Clause(before, "be", inner)]
        if name.kind == Kind.NAME and f"be {inner[0].lower}" in KNOWN:
            return before + after, [Clause([name], f"be {inner[0].lower}", inner[1:])]
        if (
            name.kind == Kind.NAME
            and not _groups(inner)
            and (is_subject or inner[0].lower in ("a", "an", "our", "the"))
        ):
            return before + after, [Clause([name], "be", inner)]
    return words, []


def _opener(clause: Clause) -> list[Clause]:
    """ "Founded in 1987, ..." and "With a capacity of 14, ..." speak of the subject."""
    first = clause.front[0].lower if clause.front else ""
    verb = "have" if first == "with" else f"be {first}"
    return [Clause(clause.subject, verb, clause.front[1:-1])] if verb in KNOWN else []


def _cut(words: list[Word]) -> list[Clause]:
    groups = _groups(words) or _groups(words, is_forced=True)
    if not groups:
        return _without_verb(words)
    clauses: list[Clause] = []
    for (_, done), (start, end) in pairwise([(0, 0), *groups]):
        gap, group = words[done:start], words[start:end]
        clause = Clause([], _verb_of(group), words[end:], group)
        at = _subject_start(gap, is_first=not clauses)
        clause.subject, left = gap[at:], gap[:at]
        if clauses:
            _join(clauses[-1], clause, left)
        else:
            clause.front = left
            clause.link = next((word.lower for word in left if word.lower in ("if", "unless", "whether")), "")
            clause.link = left[0].lower if len(left) == 1 else clause.link * (left[-1:] and left[-1].lower != "," or 0)
        clauses.append(clause)
    return clauses


def _join(last: Clause, clause: Clause, between: list[Word]) -> None:
    links = []
    while between and between[-1].lower in _LINKS:
        links.append(between.pop().lower)
    last.rest, clause.link = between, next(iter(links), "")
    if clause.subject:
        return
    if clause.link in ("and", "but", ","):
        clause.subject, clause.front = last.subject, last.front
        if len(clause.group) == 1 and clause.group[0].tag in ("VB", "VBP") and last.helpers:
            clause.group = [*last.group[:-1], *clause.group]
    elif clause.link in ("which", "who", "that") and between and between[-1].kind == Kind.NAME:
        clause.subject, clause.link = between[-1:], "and"


def _subject_start(gap: list[Word], *, is_first: bool) -> int:
    links = [at + 1 for at, word in enumerate(gap) if word.lower in _LINKS]
    parsed = [at for at, word in enumerate(gap) if word.begins_subject]
    if is_first:
        links = [at for at in links if at == 1 or gap[at - 1].lower not in ("and", "or", "after", "before", "as")]
    if not is_first and not links:
        return parsed[-1] if parsed else len(gap)
    start = links[-1] if links else 0
    is_fronted = start < len(gap) and (gap[start].tag in ("IN", "RB", "UH", "VBG") or gap[start].kind == Kind.DATE)
    is_dated = any(word.kind in (Kind.DATE, Kind.DAY) or word.dep == "npadvmod" for word in gap[start:])
    later = [at for at in parsed if at > start]
    return later[-1] if later and (is_fronted or is_dated or not is_first) else start


def _groups(words: list[Word], *, is_forced: bool = False) -> list[tuple[int, int]]:
    groups: list[tuple[int, int]] = []
    at = 0
    while at < len(words):
        if not (_could_be_verb(words, at) if is_forced else _is_finite(words, at, bool(groups))):
            at += 1
            continue
        start, end = at, _end_of_group(words, at)
        while start > (groups[-1][1] if groups else 0) and _is_adverb(words[start - 1]):
            start -= 1
        groups.append((start, end))
        if is_forced:
            break
        at = end
    return groups


def _is_adverb(word: Word) -> bool:
    return word.lower in _ADVERBS or (word.tag == "RB" and not word.kind and word.lower not in _LINKS)


def _is_finite(words: list[Word], at: int, is_later: bool) -> bool:
    word, last = words[at], words[max(at - 1, 0)]
    if word.kind or not at or last.tag in ("TO", "POS", "PRP$") or last.lower in ("a", "an", "the"):
        return False
    if word.tag in ("VBZ", "VBP", "VBD", "MD"):
        return word.dep not in ("amod", "acl", "compound", "case") or word.lower in _HELPERS - {"'s"}
    is_joined = is_later and last.lower in ("and", "but") and at + 1 < len(words)
    is_valued = is_joined and (words[at + 1].kind in TYPED or words[at + 1].lower in ("a", "an", "the"))
    return (is_joined and word.tag == "VB" and word.dep == "conj") or (is_valued and _could_be_verb(words, at))


def _could_be_verb(words: list[Word], at: int) -> bool:
    """The tagger takes "costs", "ships" and "totals" for nouns. A sentence with no verb gets a second look."""
    word = words[at]
    if word.kind or not 0 < at < len(words) - 1 or words[at - 1].tag in ("DT", "IN", "TO", "POS", "PRP$", ":"):
        return False
    is_plural = words[at - 1].tag == "NNS" or words[at - 1].lower in ("we", "they")
    stem = word.lower if is_plural and word.lower in KNOWN else word.lemma if word.lower != word.lemma else ""
    stem = stem if stem in KNOWN or not word.lower.endswith("s") else word.lower[:-1]
    if stem not in KNOWN or word.tag == "VBG" or words[at + 1].lower in (":", "=", "of"):
        return False
    word.lemma, word.tag = stem, "VBD" if word.lower.endswith("ed") else "VBZ"
    return True


def _end_of_group(words: list[Word], at: int) -> int:
    while True:
        word, following = words[at], at + 1
        while following < len(words) and _is_adverb(words[following]) and f"be {words[following].lower}" not in KNOWN:
            following += 1
        if following == len(words) or words[following].kind:
            return at + 1
        then = words[following]
        if then.lower == "to" and word.lemma in _BEFORE_TO and following + 1 < len(words):
            if words[following + 1].kind or words[following + 1].tag not in ("VB", "VBP", "RB"):
                return at + 1
            following += 1
        elif not _leads_to(word, then):
            return at + 1
        at = following


def _leads_to(word: Word, then: Word) -> bool:
    if word.lower in _BE or word.lemma in ("remain", "fall", "stay"):
        is_gone = word.lower == "'s" and then.lower in ("gone", "got")
        return then.tag in ("VBN", "VBG", "VBD") or f"be {then.lower}" in KNOWN or then.lower in _BEFORE_TO or is_gone
    if word.lemma == "have":
        return then.tag in ("VBN", "VBD") and then.dep != "amod"
    if word.lower in _HELPERS:
        return then.tag.startswith("VB") or then.lower in KNOWN
    return word.lemma in _BEFORE_ING and then.lower.endswith("ing")


def _verb_of(group: list[Word]) -> str:
    verb = group[-1]
    if verb.lower in _BE or verb.lemma in ("remain", "stay", "equal"):
        return "be"
    is_after_be = any(word.lower in _BE or word.lemma in ("remain", "fall", "stay") for word in group[-3:-1])
    is_active = verb.tag == "VBG" or (len(group) > 1 and group[-2].lower == "to") or verb.lower in ("gone", "got")
    return f"be {verb.lower}" if is_after_be and not is_active else verb.lemma


def _without_verb(words: list[Word]) -> list[Clause]:
    """An order, or a label and its value."""
    first = next((at for at, word in enumerate(words) if word.lower not in ("please", "kindly", "always")), 0)
    for at, word in enumerate(words):
        if word.lower in (":", "=") and at:
            return [Clause(words[:at], "be", words[at + 1 :])]
    verb = words[first].lower if words else ""
    is_order = (verb, "to") in SENSES or verb in ("use", "make", "send", "email", "direct")
    return [Clause([], verb, words[first + 1 :], link="please")] if is_order else []
