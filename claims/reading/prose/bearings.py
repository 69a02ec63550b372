"""How a clause bears on what it says: as an answer, a view, a forecast, a denial, or not at all."""

import re
from datetime import UTC, datetime
from itertools import pairwise

from claims.reading.prose.clauses import SUBORDINATES, Clause
from claims.reading.prose.facts import Fact
from claims.reading.prose.words import Kind, Word
from claims.rules.states import Bearing
from claims.rules.times import day_of
from documents.wording import vocabulary

_VIEW = re.compile(
    r"\b(?:reportedly|allegedly|apparently|supposedly|probably|possibly|perhaps|maybe|presumably|seem(?:s|ed)?|appears? to"
    r"|might|could|rumou?r(?:s|ed)?|(?:said|believed|thought|reported|supposed|meant) to|opinion|in (?:my|our) view"
    r"|pretty sure|not sure|afaik|iirc|unconfirmed|word is|according to|arguably)\b"
)
_FORECAST = re.compile(
    r"\b(?:will|would|should|going to|(?:plan|intend|expect|hop|aim|propos|want|anticipat|project)\w* to|considering"
    r"|(?:set|likely|forecast|scheduled|due|estimated) to)\b"
)
_CONDITION = re.compile(
    r"\b(?:if|unless|subject to|provided that|providing|as long as|in the event|depending on|on condition|pending"
    r"|assuming|in case of|contingent)\b"
)
_OCCASION = re.compile(
    r"\b(?:(?:this|that|last) (?:week|weekend|morning|afternoon|evening|night|time|once|occasion|visit|trip|<day>)"
    r"|(?:this|that) (?:order|delivery|shipment|job|booking|month) only|(?:on|for) (?:this|that) (?:order|delivery|shipment|job|month)"
    r"|today|tonight|tomorrow|yesterday|temporar(?:y|ily)|one-off|just this|<(?:date|day)> only|for now|next (?:week|<day>))\b"
)
_PAST = re.compile(
    r"\b(?:used to|formerly|previously|originally|former|previous|old|historically|back in|at the time)\b"
)
_NOW = re.compile(r"\b(?:now|new|instead|henceforth|going forward|updated|revised|(?:started|begun|began) \w+ing)\b")
_ENDED = re.compile(r"\b(?:no longer|any ?more|any longer|(?:stop(?:s|ped)?|ceased?|quit) (?:to|\w+ing))\b")
_DENIED = re.compile(r"\b(?:not|never|neither|nor|unable|unlikely|rarely|seldom|hardly)\b")
_THINKS = vocabulary(
    "think believe reckon feel suspect guess suppose hear claim assume doubt seem suggest understand say tell"
)
_EXPECTS = vocabulary("expect hope predict anticipate forecast plan propose estimate")
_AFFIRMS = vocabulary(
    "confirm note announce advise inform know remind remember notify state show mention aware check learn"
)
_SINCE = vocabulary("from effective starting since of on beginning commencing after")


def _said(words: list[Word]) -> str:
    return " ".join(word.lower or f"<{word.kind}>" for word in words).replace("> ", ">_ ").replace(">_", ">")


def is_asserted(clause: Clause) -> bool:
    """False for what is only supposed, asked for or denied from outside: "if X ships", "check that X ships"."""
    if clause.link in SUBORDINATES or _DENIED.search(_said(clause.subject)):
        return False
    outer = _outer(clause)
    if not outer:
        return not any(
            word.lower in ("ensure", "check", "sure", "confirm", "suppose", "imagine", "say", "assume")
            for word in clause.front[:2]
            if word.tag == "VB"
        )
    is_reported = outer.lemma in _THINKS | _EXPECTS | _AFFIRMS or bool(_VIEW.search(_said(outer.words)))
    is_polite = any(word.lemma in _AFFIRMS for word in outer.rest)
    return (is_reported or is_polite) and not _DENIED.search(_said(outer.group + outer.rest)) and is_asserted(outer)


def _outer(clause: Clause) -> Clause | None:
    return clause.before if clause.link in ("", "that") else None


def bearing_of(clause: Clause, fact: Fact, *, is_dated: bool) -> Bearing:
    outer = _outer(clause)
    value = fact.values[0]
    around = [word for word in clause.words if not value.start <= word.start < value.end or fact.mode]
    said, helpers = _said(around), clause.helpers
    neighbours = [each.link for each in (clause.before, clause.after) if each]
    if _CONDITION.search(said) or {"if", "unless", "provided", "once", "when", "whenever"} & set(neighbours):
        return Bearing.CONDITION
    if fact.mode:
        return Bearing.VIEW if outer and outer.lemma in _THINKS else Bearing.ANSWER
    is_permitted = bool(clause.subject) and clause.subject[-1].tag in ("NNS", "PRP")
    if _VIEW.search(said) or ("may" in helpers.split() and not is_permitted):
        return Bearing.VIEW
    if outer and outer.lemma not in _AFFIRMS and not any(word.lemma in _AFFIRMS for word in outer.rest):
        return Bearing.FORECAST if outer.lemma in _EXPECTS else Bearing.VIEW
    if _OCCASION.search(said) and not (
        fact.is_change and re.search(r"(?:last|from|of|effective) (?:week|<day>|today)|yesterday", said)
    ):
        return Bearing.OCCASION
    is_coming = fact.is_change and any(word.tag == "VBG" for word in clause.group[-1:])
    if (
        _FORECAST.search(f"{helpers} ") or is_coming or re.search(r"\bnext (?:year|month|quarter|<date>)", said)
    ) and not (is_dated and not re.search(r"(?:plan|hop|expect|propos|consider)", helpers)):
        return Bearing.FORECAST
    is_past = any(word.tag == "VBD" for word in clause.group[:2]) and not _ENDED.search(_said(clause.group))
    if _PAST.search(said) and not fact.is_change or (is_past and not (fact.is_lasting or fact.is_change)):
        return Bearing.PAST
    return Bearing.OCCASION if re.search(r"\buntil <(?:date|day)>", said) else Bearing.ANSWER


def has_ended(clause: Clause) -> bool:
    return bool(
        _ENDED.search(_said([*clause.group, *clause.rest[:2]]))
        or (is_denied(clause) and _ENDED.search(_said(clause.rest)))
    )


def is_denied(clause: Clause) -> bool:
    said = _said([*clause.group, *clause.rest[:2]][: len(clause.group) + 1 + (clause.verb == "be")])
    return bool(_DENIED.search(said.replace("not only", ""))) or (
        bool(clause.subject) and clause.subject[0].lower == "no"
    )


def says_now(clause: Clause) -> bool:
    return bool(_NOW.search(_said(clause.words)))


def effective_date(clause: Clause, fact: Fact) -> Word | None:
    """A date that says since when, and is not itself the value."""
    taken = [(word.start, word.end) for word in (*fact.values, fact.old) if word]
    for before, word in pairwise(clause.words):
        is_since = before.lower in _SINCE and (before.lower != "on" or fact.is_change or "will" in clause.helpers)
        if word.kind == Kind.DATE and is_since and not any(start <= word.start < end for start, end in taken):
            return word
    return None


def moment_of(date: Word | None) -> datetime | None:
    day = day_of(date.text) if date else None
    return datetime.fromisoformat(day).replace(tzinfo=UTC) if day and not day.startswith("-") else None
