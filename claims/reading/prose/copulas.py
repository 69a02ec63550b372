"""Clauses that equate: "X's limit is 100", "Mei Tanaka is the CFO of X", "X is a carrier"."""

from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact, fact_of, noun_for
from claims.reading.prose.nouns import CURRENCIES, ROLES, is_empty
from claims.reading.prose.objects import case_in, runs_on, values_in, without_fillers
from claims.reading.prose.phrases import Phrase, count_nouns, phrase_in
from claims.reading.prose.words import TIMES, TYPED, Kind, Word, find, joined, nth, shape_of, text_of
from documents.wording import vocabulary

STATES = vocabulary(
    "active inactive closed suspended deprecated discontinued retired cancelled canceled approved pending overdue paid"
    " unpaid insolvent dormant live complete completed blocked expired terminated on_hold in_liquidation out_of_stock"
    " in_stock in_administration in_beta on_leave under_review out_of_service sold_out delayed offline"
)
_MEMBERSHIPS = {"subsidiary": "owner", "division": "owner", "citizen": "citizenship"}
_ENDS_A_VALUE = vocabulary(", now from effective until as again today instead ; - since going")
_ENDS_A_ROLE = vocabulary(", and effective now last this next since as until instead")


def read_copula(clause: Clause) -> list[Fact]:
    rest = without_fillers(clause.rest)
    rest = without_fillers(rest[2 if shape_of(rest[:2]) == "no longer" else nth(rest, 0).lower == "not" :])
    if len(clause.subject) == 1 and clause.subject[0].kind in TYPED - {Kind.CODE, Kind.ADDRESS}:
        return role_of(clause.subject[0], rest)
    subject = phrase_in(clause.subject)
    if not subject or not rest:
        return []
    if subject.words:
        return read_status(subject, rest) or _value(subject, rest)
    if not subject.owner or not subject.is_named:
        return _place(subject, rest)
    owner = subject.owner
    return read_status(subject, rest) or _place(subject, rest) or role_of(owner, rest) or _description(owner, rest)


def _value(subject: Phrase, rest: list[Word]) -> list[Fact]:
    is_placed = rest[0].lower in ("on", "at", "in", "from", "within", "by", "via", "with")
    values, tail = values_in(rest[is_placed:])
    if not values or (subject.is_empty and (values[0].kind not in TYPED or len(subject.words) == 1)):
        return []
    if not subject.is_attribute and (count_nouns(tail, has_names=True) or "of" in shape_of(tail[:2]).split()):
        return []  # "40 miles south of Kelso" is no 40 miles
    value, is_definite = values[0], bool(subject.owner) or subject.article in ("the", "all")
    if value.kind == Kind.THING:
        is_said = subject.is_attribute or (subject.is_named and (is_placed or value.tag.startswith("NN")))
        is_whole = not tail or tail[0].lower in _ENDS_A_VALUE
        is_sound = (is_said and is_whole and is_definite and not is_empty(value.text)) or text_of(rest) == "free"
    else:
        is_bound = value.text.startswith(("at least", "up to"))
        is_certain = subject.is_attribute or is_bound or value.kind not in (Kind.NAME, Kind.NUMBER)
        is_sound = is_certain or ((is_definite or is_placed) and not runs_on(tail))
    if not is_sound:
        return []
    is_currency = is_placed and value.text.split()[-1] in CURRENCIES
    fact = Fact(subject.owner, "currency", values) if is_currency else fact_of(subject, values)
    fact.case = fact.case or case_in(tail, value)
    return [fact]


def read_status(subject: Phrase, rest: list[Word]) -> list[Fact]:
    end = next((end for end in (1, 2, 3) if text_of(rest[:end]) in STATES), 0)
    if not end or not subject.is_named or subject.head == "status" or count_nouns(rest[end:]):
        return []
    return [Fact(subject.owner, f"{subject.text} status", [joined(rest[:end], Kind.THING)])]


def _place(subject: Phrase, rest: list[Word]) -> list[Fact]:
    values, tail = values_in(rest[1:]) if rest[0].lower in ("in", "at", "on") else ([], [])
    if not values or not subject.owner:
        return []
    value, parts = values[0], values[0].text.lower().split()
    owner = tail[1] if shape_of(tail[:2]) == "with <name>" and not subject.is_named else subject.owner
    if noun := next((part for part in parts if part in ("plan", "tier", "floor", "level", "team", "ext")), ""):
        return [Fact(owner, noun, values)]
    if noun_for(value) and value.kind != Kind.DURATION and (subject.is_named or value.kind not in TIMES):
        return [Fact(owner, noun_for(value), values)]
    return [Fact(owner, "location", values)] if value.kind == Kind.NAME and subject.is_named else []


def role_of(holder: Word, words: list[Word], *, is_role: bool = False) -> list[Fact]:
    """The holder is the value: "Mei Tanaka is the CFO of Ashgrove" is said of Ashgrove."""
    role = phrase_in(_title_in(words, is_role=is_role))
    if not role or not role.words or role.article in ("a", "an") or is_empty(role.text):
        return []
    is_particular = role.owner or role.article == "the" or is_role
    is_noun = role.words[-1].tag.startswith("NN") or role.head in ROLES
    return (
        [fact_of(role, [holder])] if is_particular and is_noun and role.head not in ("member", "home", "part") else []
    )


def _title_in(words: list[Word], *, is_role: bool) -> list[Word]:
    """Without what follows the role, and with a title in capitals as plain nouns."""
    dated = find(words[1:], lambda word: word.kind == Kind.DATE)
    words = words[: dated if dated < len(words) - 1 else None]
    words = words[: find(words, lambda word: word.lower in _ENDS_A_ROLE)]
    owned = max((at for at, word in enumerate(words) if word.lower in ("of", "at", "for", "to")), default=-1)
    return [
        Word(word.sentence, word.start, word.end, lower=word.text.lower(), tag="NN")
        if word.kind == Kind.NAME
        and _is_title(word, nth(words, at + 1), is_before_owner=at < owned or (is_role and owned < 0))
        else word
        for at, word in enumerate(words)
    ]


def _is_title(name: Word, following: Word, *, is_before_owner: bool) -> bool:
    is_whole = not following.text or following.tag in ("IN", "TO")
    return is_whole and (is_before_owner or name.text.lower().split()[-1] in ROLES)


def _description(owner: Word, rest: list[Word]) -> list[Fact]:
    shape = shape_of(rest)
    if shape.startswith("part of ") and (wholes := values_in(rest[2:])[0]) and wholes[0].kind == Kind.NAME:
        return [Fact(owner, "part of", wholes)]
    if rest[0].kind == Kind.MONEY:
        return [Fact(owner, "price", rest[:1], case_in(rest[1:], rest[0]))]
    if rest[0].lower not in ("a", "an"):
        return []
    if shape.endswith((" of <name>", " of the <name>")) and len(rest) <= 7:
        noun = rest[find(rest, lambda word: word.lower == "of") - 1].lower
        wording = _MEMBERSHIPS.get(noun, f"{noun} of")
        is_sound = noun.isalpha() and not is_empty(noun)
        return [Fact(owner, wording, rest[-1:], is_one_of_several=noun not in _MEMBERSHIPS)] if is_sound else []
    return _type(owner, rest)


def _type(owner: Word, rest: list[Word]) -> list[Fact]:
    values, tail = values_in(rest)
    if not values or values[0].kind != Kind.THING or is_empty(values[0].text) or not values[0].tag.startswith("NN"):
        return []
    tail = tail[nth(tail, 0).lower in ("based", "located", "headquartered") :]
    names = [name for name in values_in(tail[1:])[0] if name.kind == Kind.NAME]
    if names and tail[0].lower == "at":
        return [Fact(owner, "role", values[:1]), Fact(owner, "employer", names)]
    places = [Fact(owner, "location", names)] if names and tail[0].lower == "in" else []
    return [Fact(owner, "type", values[:1], is_one_of_several=True), *places]
