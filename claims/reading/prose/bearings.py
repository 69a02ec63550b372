"""How a clause bears on what it says: as an answer, a view, a forecast, a denial, or not at all."""

import re
from datetime import UTC, datetime
from itertools import pairwise

from claims.reading.prose.clauses import SUBORDINATES, Clause
from claims.reading.prose.facts import Fact
from claims.reading.prose.words import Kind, Word, nth, shape_of
from claims.rules.states import Bearing
from claims.rules.times import day_of
from documents.wording import vocabulary


def _any_of(cues: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{cues})(?!\S)")


_VIEW = _any_of(
    r"reportedly|allegedly|apparently|supposedly|probably|possibly|perhaps|maybe|presumably|seem(?:s|ed)?|appears? to"
    r"|might|could|rumou?r(?:s|ed)?|(?:said|believed|thought|reported|supposed|meant) to|opinion|in (?:my|our) view"
    r"|(?:pretty|fairly|not) sure|afaik|iirc|unconfirmed|word is|according to|arguably|looks like|sounds like"
)
_INTENDED = _any_of(
    r"(?:plan|intend|expect|hop|aim|propos|want|anticipat|project|likely|forecast|estimat)\w* to|considering"
)
_FUTURE = _any_of(
    r"will|would|(?:going|set|scheduled|due|is|are) to|next (?:year|month|quarter|spring|summer|winter|<date>)"
)
_CONDITION = _any_of(
    r"if|unless|subject to|provided that|providing that|as long as|in the event|depending on|on condition|assuming"
    r"|in case of|contingent|^should|pending \w+"
)
_COURTESY = re.compile(r"(?:you|anyone|it|that) (?:need|want|have|would|help|is interested|are interested)")
_OCCASION = _any_of(
    r"(?:this|that|last|next) (?:week|weekend|morning|afternoon|evening|night|time|once|occasion|visit|trip|<day>)"
    r"|(?:on|for) (?:this|that) (?:order|delivery|shipment|job|booking|month|invoice)|this \w+ only|today|tonight"
    r"|tomorrow|yesterday|temporar(?:y|ily)|one-off|<date> only|for now"
)
_ONLY_ONCE = _any_of(r"only|temporar(?:y|ily)|just|for (?:now|this|that|today)|this (?:week|time|once)")
_PAST = _any_of(r"used to|formerly|previously|originally|former|previous|old|historically|back in|at the time")
_NEIGHBOUR = _any_of(r"elsewhere|(?:by|for|in) (?:comparison|contrast)|competitors?|rivals?")
_ASIDE = _any_of(r"for (?:example|instance)|e\.g\.|hypothetically|in theory")
_NOW = _any_of(r"now|instead|effective immediately|henceforth|going forward|(?:started|begun|began) \w+ing")
_ENDED = _any_of(r"no longer|(?:stop(?:s|ped)?|cease[sd]?|quit) (?:to|\w+ing)")
_DENIED = _any_of(r"not(?! only)|never|neither|nor|unable|unlikely|rarely|seldom|hardly|nobody|none")
_THINKS = vocabulary(
    "think believe reckon feel suspect guess suppose hear claim assume appear seem suggest understand say tell"
)
_EXPECTS = vocabulary("expect hope predict anticipate forecast plan propose estimate")
_AFFIRMS = vocabulary(
    "confirm note announce advise inform know remind remember notify state show mention aware learn turn"
)
_DOUBTS = vocabulary("ensure check make verify confirm suppose imagine say assume ask wonder pretend")
_SINCE = vocabulary("from effective starting since on beginning commencing after")


def is_asserted(clause: Clause) -> bool:
    """False for what is only supposed, asked for or denied from outside: "if X ships", "check that X ships"."""
    if clause.link in SUBORDINATES or _DENIED.search(shape_of(clause.subject)) or clause.verb in ("shall", "must"):
        return False
    outer = _outer(clause)
    if not outer:
        return _DOUBTS.isdisjoint(word.lower for word in clause.front[:3])
    is_reported = outer.lemma in _THINKS | _EXPECTS or _affirms(outer) or bool(_VIEW.search(shape_of(outer.words)))
    return is_reported and not _DENIED.search(shape_of(outer.group + outer.rest)) and is_asserted(outer)


def _outer(clause: Clause) -> Clause | None:
    """The clause that this one is the object of."""
    return clause.before if clause.link in ("", "that") else None


def _affirms(outer: Clause) -> bool:
    return any(word.lemma in _AFFIRMS for word in (*outer.group, *outer.rest))


def bearing_of(clause: Clause, fact: Fact, *, is_dated: bool) -> Bearing:
    outer, value = _outer(clause), fact.values[0]
    said = shape_of([word for word in clause.words if fact.mode or not value.start <= word.start < value.end])
    if _CONDITION.search(said) or _depends(clause):
        return Bearing.CONDITION
    if outer and not _affirms(outer):
        return Bearing.FORECAST if outer.lemma in _EXPECTS else Bearing.VIEW
    if fact.mode:
        return Bearing.VIEW if _VIEW.search(shape_of(clause.front + clause.group)) else Bearing.ANSWER
    is_permission = clause.is_passive or nth(clause.subject, len(clause.subject) - 1).tag in ("NNS", "PRP")
    is_doubted = "may" in clause.helpers.split() and not is_permission and fact.wording != "notice period"
    if is_doubted or _VIEW.search(said):
        return Bearing.VIEW
    for cues, bearing in ((_NEIGHBOUR, Bearing.NEIGHBOUR), (_ASIDE, Bearing.ASIDE)):
        if cues.search(said):
            return bearing
    return _in_time(clause, fact, said, is_dated=is_dated) or (Bearing.PART if fact.part_of else Bearing.ANSWER)


def _depends(clause: Clause) -> bool:
    """On a condition that follows it, or on one that opens its run of clauses."""
    first = clause
    while first.before and first.link in (",", "and", "then", "that"):
        first = first.before
    conditions = (each for each in (first, clause.after) if each and each is not clause and each.link in SUBORDINATES)
    return any(
        each.link not in ("before", "after", "until")
        and (each is first or each.link != "where")
        and not _COURTESY.match(shape_of(each.subject + each.group))
        for each in conditions
    )


def _in_time(clause: Clause, fact: Fact, said: str, *, is_dated: bool) -> Bearing:
    # "Moved last week" says when it changed, and "moved for this week only" for how long.
    is_since = fact.is_change or re.search(r"(?:from|of|effective|starting) (?:today|tomorrow|next|this)", said)
    if _OCCASION.search(said) and (not is_since or _ONLY_ONCE.search(said)):
        return Bearing.OCCASION
    is_coming = (fact.is_change and clause.tag == "VBG") or _FUTURE.search(said)
    is_hoped = "should" in clause.helpers and not clause.is_passive and clause.lemma != "go"
    if _INTENDED.search(shape_of(clause.group)) or is_hoped or (is_coming and not is_dated):
        return Bearing.FORECAST
    is_over = clause.is_past and not fact.is_lasting and not has_ended(clause)
    if not fact.is_change and (is_over or _PAST.search(said)):
        return Bearing.PAST
    return Bearing.OCCASION if re.search(r"\buntil <(?:date|day)>", said) else Bearing.ANSWER


def has_ended(clause: Clause) -> bool:
    is_any_more = is_denied(clause) and re.search(r"\bany ?(?:more|longer)\b", shape_of(clause.rest))
    return bool(is_any_more or _ENDED.search(shape_of(clause.group + clause.rest[:2])))


def is_denied(clause: Clause) -> bool:
    if clause.lemma == "exceed":  # "must not exceed" gives a limit
        return False
    near = clause.group + clause.rest[: 2 if clause.verb == "be" else 1]
    return bool(_DENIED.search(shape_of(near))) or nth(clause.subject, 0).lower == "no"


def says_now(clause: Clause) -> bool:
    is_new = any(word.lower in ("new", "updated", "revised") for word in clause.subject[1:] + clause.rest[:2])
    return is_new or bool(_NOW.search(shape_of(clause.words)))


def effective_date(clause: Clause, fact: Fact) -> Word | None:
    """A date that says since when, and is not itself the value."""
    taken = [word for word in (*fact.values, fact.old) if word]
    for before, word in pairwise([word for word in clause.words if word.lower != "of"]):
        is_since = before.lower in _SINCE | {"as"} and (before.lower != "on" or fact.is_change or has_ended(clause))
        if word.kind == Kind.DATE and is_since and not any(each.start <= word.start < each.end for each in taken):
            return word
    return None


def moment_of(date: Word | None) -> datetime | None:
    day = day_of(date.text) if date else None
    return datetime.fromisoformat(day).replace(tzinfo=UTC) if day and not day.startswith("-") else None
