"""A request gives nothing, unless it says where things go from now on."""

from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact, compound, fact_of, noun_for, topic_of
from claims.reading.prose.nouns import PAYMENTS, is_among
from claims.reading.prose.objects import values_in
from claims.reading.prose.phrases import Phrase, after, phrase_in, up_to_preposition
from claims.reading.prose.words import TYPED, Kind, find, first_of, nth, shape_of


def read_order(clause: Clause) -> list[Fact]:
    if clause.verb == "use":
        return _instead(clause)
    direct = phrase_in(up_to_preposition(clause.rest)) or Phrase()
    if clause.verb in ("contact", "call", "email") and direct.owner and not direct.words:
        return _contact(clause, direct)
    values = values_in(after(clause.rest, "to"))[0]
    kind = nth(values, 0).kind
    owner = first_of(after(clause.rest, "for")[:1], Kind.NAME) or (direct.owner if direct.words else None)
    is_payment = is_among(direct.head, PAYMENTS) or "payable to" in shape_of(clause.rest)
    if kind == Kind.NAME and (is_payment or (clause.verb == "remit" and not direct.words)):
        return [Fact(owner, "payee", values)]
    if clause.verb == "pay" and shape_of(clause.rest) == "<name> instead":
        return [Fact(None, "payee", clause.rest[:1])]
    if kind == Kind.ADDRESS and clause.verb in ("deliver", "ship"):
        return [Fact(owner, "delivery address", values)]
    if kind in (Kind.ADDRESS, Kind.EMAIL) and direct.head.endswith(("s", "mail", "correspondence")):
        return [Fact(owner, compound(topic_of(direct.words), noun_for(values[0])), values)]
    return []


def _contact(clause: Clause, whom: Phrase) -> list[Fact]:
    """As in "Call us on 555 0100" and "For billing queries, contact Priya Nair"."""
    way = first_of(after(clause.rest, "on", "at")[:1], Kind.PHONE, Kind.EMAIL)
    facts = [Fact(whom.owner, noun_for(way), [way])] if way else []
    matter = phrase_in(up_to_preposition(after(clause.front, "for")))
    if matter and matter.words and whom.owner and whom.owner.kind == Kind.NAME:
        facts.append(Fact(matter.owner, f"contact for {matter.text}", [whom.owner]))
    return facts


def _instead(clause: Clause) -> list[Fact]:
    """As in "Use 9 Mill Lane for deliveries instead" and "Use the new address instead: 9 Mill Lane"."""
    rest = [word for word in clause.rest if word.lower != "instead"]
    at = find(rest, lambda word: word.kind in TYPED)
    if at == len(rest) or len(rest) == len(clause.rest):
        return []
    named = rest[: at - (nth(rest, at - 1).lower in (":", ","))] if at else after(rest, "as", "for")
    role = phrase_in(named[: find(named, lambda word: word.lower in ("of", ",", "from"))]) or Phrase()
    if rest[at].kind == Kind.ADDRESS and role.text in ("", "address"):  # an address is used for sending things to
        return [Fact(role.owner, "delivery address", rest[at : at + 1])]
    if role.is_attribute:
        return [fact_of(role, rest[at : at + 1])]
    noun = noun_for(rest[at])
    return [Fact(role.owner, compound(topic_of(role.words), noun), rest[at : at + 1])] if noun else []
