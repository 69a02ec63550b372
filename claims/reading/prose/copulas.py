"""Clauses that equate: "X's limit is 100", "Mei Tanaka is the CFO of X", "X is a carrier"; and changes to them."""

from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import ATTRIBUTES, Fact, limits_in, named_by, noun_for
from claims.reading.prose.phrases import Phrase, phrase_in, slots_in, up_to_preposition, values_in, without_fillers
from claims.reading.prose.words import AMOUNTS, TIMES, TYPED, Kind, Word, joined, text_of
from documents.wording import vocabulary

_STATES = vocabulary(
    "active inactive closed suspended deprecated discontinued retired cancelled canceled approved pending overdue paid"
    " unpaid insolvent dormant live complete completed blocked expired terminated on_hold in_liquidation out_of_stock"
    " in_stock in_administration in_beta on_leave under_review out_of_service sold_out delayed offline"
)
# A phrase that ends in one of these gives an opinion or points at the text. It names no attribute and no type.
EMPTY = vocabulary(
    "goal aim mission vision passion purpose idea point problem question answer reason result key secret truth news"
    " pleasure joy delight example exception part step section page table figure chapter list summary guide overview"
    " thing bit lot success commitment focus promise hope thought thoughts apologies thanks door team people journey"
    " story difference future choice place experience must leader reminder note copy rest fact issue case matter"
)
PRAISE = vocabulary(
    "great good best better excellent amazing wonderful fantastic lovely brilliant awesome exceptional outstanding"
    " world-class unparalleled unrivalled unbeatable innovative passionate proud happy pleased important top perfect"
    " seamless cutting-edge incredible exciting terrible awful nice real true ultimate valued trusted favourite"
)
_MEMBERSHIPS = {"subsidiary": "owner", "division": "owner", "citizen": "citizenship"}
_APPOINTS = vocabulary("become appoint name promote elect succeed replace take join")


def is_empty(words: list[Word] | str) -> bool:
    said = (words if isinstance(words, str) else text_of(words)).lower().split()
    return bool(said) and (said[-1] in EMPTY or not PRAISE.isdisjoint(said))


def read_copula(clause: Clause) -> list[Fact]:
    subject, rest = phrase_in(clause.subject), without_fillers(_without_negation(clause.rest))
    if len(clause.subject) == 1 and clause.subject[0].kind in TYPED - {Kind.CODE, Kind.ADDRESS}:
        return _role(clause.subject[0], rest)
    if not subject or not rest:
        return []
    if subject.words:
        return _value(subject, rest)
    if not subject.owner or not subject.is_named:
        return _place(subject, rest)
    return _status(subject, rest) or _place(subject, rest) or _role(subject.owner, rest) or _type(subject, rest)


def _without_negation(words: list[Word]) -> list[Word]:
    skip = 2 if [word.lower for word in words[:2]] == ["no", "longer"] else int(bool(words) and words[0].lower == "not")
    return words[skip:]


def _value(subject: Phrase, rest: list[Word]) -> list[Fact]:
    preposition = rest[0].lower if rest[0].lower in ("on", "at", "in", "from", "within", "by", "via", "with") else ""
    values, tail = values_in(rest[bool(preposition) :])
    if not values or is_empty(subject.words):
        return _status(subject, rest) if subject.head == "account" else []
    value, is_known = values[0], subject.head in ATTRIBUTES
    is_definite = bool(subject.owner) or subject.article == "the"
    if value.kind == Kind.THING:
        is_whole = not tail or tail[0].lower in (",", "now", "from", "effective", "until", "as")
        is_said = is_known or (subject.is_named and (bool(preposition) or value.tag.startswith("NN")))
        if not (is_whole and is_said and is_definite) or is_empty(value.text):
            return []
    elif value.kind == Kind.NAME and not (is_definite or is_known or preposition):
        return []
    return [Fact(subject.owner, named_by(subject, value), values, subject.qualifiers | limits_in(tail, value))]


def _status(subject: Phrase, rest: list[Word]) -> list[Fact]:
    words = rest[: 1 + next((at for at, word in enumerate(rest[:3]) if text_of(rest[: at + 1]) in _STATES), -1)]
    is_whole = len(words) == len(rest) or rest[len(words)].tag not in ("NN", "NNS", "JJ")
    attribute = f"{text_of(subject.words)} status"
    return [Fact(subject.owner, attribute, [joined(words, Kind.THING)])] if words and is_whole else []


def _place(subject: Phrase, rest: list[Word]) -> list[Fact]:
    values, _ = values_in(rest[1:]) if rest[0].lower in ("in", "at", "on") else ([], [])
    if not values:
        return []
    value, last = values[0], values[0].text.split()[-1]
    if value.kind in (Kind.ADDRESS, Kind.PHONE, Kind.EMAIL, Kind.DATE, Kind.DAY, Kind.CLOCK):
        return [Fact(subject.owner, noun_for(value), values)] if subject.is_named or value.kind not in TIMES else []
    if value.kind == Kind.THING and last in ("plan", "tier", "floor", "team", "contract"):
        return [Fact(subject.owner, last, values)]
    return [Fact(subject.owner, "location", values)] if value.kind == Kind.NAME and subject.is_named else []


def _role(holder: Word, rest: list[Word]) -> list[Fact]:
    """The holder is the value: "Mei Tanaka is the CFO of Ashgrove"."""
    rest = _before_adjuncts(rest)
    if len(rest) > 2 and rest[-2].lower in ("of", "at", "for") and rest[-3].kind == Kind.NAME:
        rest = [*rest[:-3], _as_noun(rest[-3]), *rest[-2:]]  # a title in capitals
    role = phrase_in(rest)
    if not role or not role.words or role.article in ("a", "an") or is_empty(role.words):
        return []
    if not role.words[-1].tag.startswith("NN") or not (role.owner or role.article == "the"):
        return []
    if role.head in ("part", "member", "one", "home"):
        return []
    return [Fact(role.owner, named_by(role, holder), [holder], role.qualifiers)]


def _as_noun(name: Word) -> Word:
    return Word(name.sentence, name.start, name.end, lower=name.text.lower(), tag="NN")


def _before_adjuncts(words: list[Word]) -> list[Word]:
    for at, word in enumerate(words):
        is_dated = at + 1 < len(words) and words[at + 1].kind == Kind.DATE
        if (
            is_dated
            and word.tag == "IN"
            or word.lower in (",", "and", "effective", "now", "last", "this", "next", "since", "as")
        ):
            return words[:at]
    return words


def _type(subject: Phrase, rest: list[Word]) -> list[Fact]:
    if rest[0].lower == "part" and len(rest) > 2 and (whole := values_in(rest[2:])[0]):
        return [Fact(subject.owner, "part of", whole)] if whole[0].kind == Kind.NAME else []
    if rest[0].kind in (Kind.MONEY, Kind.QUANTITY):
        size = rest[1].lower if len(rest) == 2 and rest[1].tag in ("JJ", "RB") else ""
        attribute = {"long": "length", "wide": "width", "tall": "height", "high": "height"}.get(size)
        attribute = "price" if rest[0].kind == Kind.MONEY else attribute
        return [Fact(subject.owner, attribute, rest[:1])] if attribute else []
    if rest[0].lower not in ("a", "an"):
        return []
    if len(rest) > 3 and rest[-2].lower == "of" and rest[-1].kind == Kind.NAME and len(rest) <= 6:
        noun = rest[-3].lower
        attribute = _MEMBERSHIPS.get(noun, f"{noun} of")
        return [Fact(subject.owner, attribute, rest[-1:], is_one_of_several=noun not in _MEMBERSHIPS)] if noun else []
    values, tail = values_in(rest)
    if not values or values[0].kind != Kind.THING or is_empty(values[0].text) or not values[0].tag.startswith("NN"):
        return []
    facts = [Fact(subject.owner, "type", values[:1], is_one_of_several=True)]
    tail = tail[1:] if tail and tail[0].lower in ("based", "located", "headquartered") else tail
    if len(tail) > 1 and (names := values_in(tail[1:])[0]) and names[0].kind == Kind.NAME:
        if tail[0].lower == "at":
            return [Fact(subject.owner, "role", values[:1]), Fact(subject.owner, "employer", names)]
        facts += [Fact(subject.owner, "location", names)] if tail[0].lower == "in" else []
    return facts


def read_change(clause: Clause) -> list[Fact]:
    """ "The limit rose from 100 to 200", "X has moved its office to Derby"."""
    subject, slots = phrase_in(clause.subject), slots_in(clause.rest)
    values, tail = next((found for to, words in slots if to == "to" and (found := values_in(words))[0]), ([], []))
    if not subject or not values:
        return []
    changed, value = subject, values[0]
    if direct := up_to_preposition(without_fillers(clause.rest)):
        if direct[0].lower != "forward" and not (changed := phrase_in(direct) or Phrase()).words:
            return []
        changed.owner = changed.owner if changed.owner and changed.owner.kind else subject.owner
    attribute = named_by(changed, value) if changed.words else _what_moves(clause.lemma, value)
    is_clear = value.kind != Kind.THING or changed.head in ATTRIBUTES
    is_motion = clause.lemma in ("go", "pass", "transfer", "bring", "extend", "fall") and changed.head not in ATTRIBUTES
    if is_motion and value.kind not in AMOUNTS | TIMES and changed.head != "ownership":
        return []
    if not attribute or not is_clear or is_empty(changed.words) or not (changed.words or changed.owner):
        return []
    olds = [old for start, words in slots if start == "from" for old in values_in(words)[0][:1]]
    old = next((old for old in olds if (old.kind == Kind.DATE) == (value.kind == Kind.DATE)), None)
    old = old if old and (old.kind != Kind.DATE or old.start < value.start) else None
    return [
        Fact(changed.owner, attribute, values, changed.qualifiers | limits_in(tail, value), is_change=True, old=old)
    ]


def _what_moves(verb: str, value: Word) -> str:
    if value.kind == Kind.TERMS:
        return "payment terms"
    if value.kind == Kind.NAME:
        moves = {"move": "location", "relocate": "location", "rename": "name", "rebrand": "name", "migrate": "platform"}
        return moves.get(verb, "")
    return "price" if value.kind == Kind.MONEY else noun_for(value)


def read_succession(clause: Clause) -> list[Fact]:
    """ "Mei Tanaka took over from Tom Reed as CFO", "X has appointed Mei Tanaka as its CFO"."""
    subject = phrase_in(clause.subject)
    if clause.lemma not in _APPOINTS or not subject or not subject.owner:
        return []
    rest = clause.rest
    at = next((at for at, word in enumerate(rest) if word.lower == "as" or (word.lower == "to" and not at)), -1)
    names = [word for word in (rest[:at] if at >= 0 else []) if word.kind == Kind.NAME]
    if clause.lemma == "replace" and subject.words:
        values = values_in(rest[1:])[0] if rest and rest[0].lower in ("by", "with") else []
        return [Fact(subject.owner, text_of(subject.words), values, is_change=True)] if values else []
    if subject.words or (at < 0 and clause.lemma in ("take", "replace", "succeed", "join")):
        return []
    holder, owner, old = subject.owner, None, next(iter(names), None)
    if old and clause.lemma == "join":
        owner, old = old, None
    elif old and clause.lemma in ("replace", "succeed") and clause.is_passive:
        holder, old = old, holder
    elif old and clause.lemma in ("appoint", "name", "promote", "elect"):
        holder, owner, old = old, holder, None
    title = rest[at + 1 :]
    later = next(
        (at for at, word in enumerate(title[:-1]) if word.lower == "from" and title[at + 1].kind == Kind.NAME), 0
    )
    title, old = (title[:later], title[later + 1]) if later else (title, old)
    the = Word("", 0, 0, lower="the")
    facts = _role(holder, title) or _role(
        holder, [the, *(_as_noun(word) if word.kind == Kind.NAME else word for word in title)]
    )
    for fact in facts:
        is_own = fact.owner is not None and fact.owner.kind == Kind.NAME
        fact.owner, fact.is_change, fact.old = fact.owner if is_own else owner or fact.owner, True, old
    return facts
