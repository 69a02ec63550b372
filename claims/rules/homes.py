"""Which of an entity's attributes a new wording might mean. A likely home stops a claim from binding, so few are."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import inflection

from documents.wording import Words, vocabulary, words_of

MOST_HOMES = 3

# The first of each row stands for the rest. Abbreviations come first, so that the later rows need not repeat them.
_ABBREVIATIONS = (
    "maximum max, minimum min, number no num nr, quantity qty, amount amt, address addr, account acct, average avg,"
    " reference ref, description desc, department dept, manager mgr, organization org, identifier id, email e_mail,"
    " phone telephone tel, fiscal_year fy financial_year, purchase_order po, birth_date dob birthday date_of_birth"
)
_SYNONYMS = (
    "phone phone_number, mobile mobile_phone mobile_number cell_phone, email email_address, delivery shipping,"
    " headquarters hq head_office main_office, website web_site homepage web_address, supplier vendor, customer client,"
    " postcode post_code postal_code zip zip_code, surname last_name family_name, first_name given_name forename,"
    " expiry expiration, start commencement, billing invoicing, primary main, annual yearly, limit cap,"
    " headcount employee_count staff_count number_of_employees, ceo chief_executive chief_executive_officer"
)
_FILLERS = vocabulary("a an the of for s its their our current query enquiry inquiry question detail info information")
# One of these may be left unsaid, but two are different things: an account's name is not its number.
_IMPLIED = "name number date amount value person"
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"(?<=..)[iy]s(?=e|ation|ing)", "iz"),
        (r"(?<=...)our", "or"),
        (r"tre$", "ter"),
        (r"ence$", "ense"),
        (r"(?<=...)([b-df-hj-np-tv-z])\1|(?<=^a)(d)d", r"\1\2"),
    ]
]
# Roles, places and slots, which a writer may call by another modifier. Dates and measures are not among them.
_SLOTS = vocabulary(
    "contact manager owner lead representative rep officer director coordinator supervisor approver adviser advisor"
    " agent engineer doctor supplier provider carrier address location site office venue room depot warehouse dock"
    " port branch day time slot window hours shift phone email"
)
_OPPOSITES = (
    "start end finish, opening closing, open close, first last, arrival departure, origin destination, from to, in out,"
    " inbound outbound, minimum maximum, earliest latest, primary secondary backup deputy, pickup delivery, old new,"
    " previous next, home work, morning afternoon evening, import export"
)


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    """The same in the plural, in British or American spelling, and with its inner letters out of order."""
    word = word if word.endswith(("ss", "us", "is")) or len(word) < 4 else inflection.singularize(word)
    for pattern, plain in _SPELLINGS:
        word = pattern.sub(plain, word)
    return word[0] + "".join(sorted(word[1:-1])) + word[-1] if len(word) > 5 and word.isalpha() else word


def _stems(text: str) -> Words:
    return tuple(map(_stem, words_of(text)))


def _table(rows: str) -> dict[Words, Words]:
    return {_stems(phrase): _stems(row.split()[0]) for row in rows.split(",") for phrase in row.split()}


_TABLES = [_table(_ABBREVIATIONS), _table(_SYNONYMS)]
_FILLER_STEMS = set(map(_stem, _FILLERS))
_IMPLIED_STEMS, _SLOT_STEMS = _stems(_IMPLIED), set(map(_stem, _SLOTS))
_OPPOSITE_STEMS = [set(_stems(row)) for row in _OPPOSITES.split(",")]


class Homes:
    """One entity's attributes, indexed so that a look-up takes no longer among thousands."""

    def __init__(self, attributes: Iterable[str]) -> None:
        self._by_key: dict[Words, list[str]] = defaultdict(list)
        self._by_shorter_key: dict[Words, list[str]] = defaultdict(list)
        self._by_slot: dict[str, list[str]] = defaultdict(list)
        for attribute in sorted(set(attributes)):
            for key in _keys(attribute):
                self._by_key[key].append(attribute)
            for key in _shorter_keys(attribute):
                self._by_shorter_key[key].append(attribute)
            self._by_slot[_head(attribute)].append(attribute)

    def likely_for(self, wording: str) -> list[str]:
        """Those that this might be another wording of, best first."""
        return self._alike(wording)[:MOST_HOMES]

    def neighbours_of(self, wording: str) -> list[str]:
        """Those that are not the same, but that a stated replacement on this wording might be meant to replace."""
        if (head := _head(wording)) not in _SLOT_STEMS:
            return []
        same = {wording, *self._alike(wording)}
        return [each for each in self._by_slot.get(head, []) if each not in same and not _are_opposed(wording, each)]

    def _alike(self, wording: str) -> list[str]:
        found = [each for key in _keys(wording) + _shorter_keys(wording) for each in self._by_key.get(key, [])]
        found += self._by_shorter_key.get(_key(_meaning(wording)), [])
        return [each for each in dict.fromkeys(found) if each != wording]


@lru_cache(maxsize=16384)
def _meaning(wording: str) -> Words:
    words = _stems(wording)
    for table in _TABLES:
        words = _reworded(words, table)
    # A last "a" is a label, as in "option a".
    return tuple(word for word in words[:-1] if word not in _FILLER_STEMS) + tuple(
        word for word in words[-1:] if word == "a" or word not in _FILLER_STEMS
    )


def _reworded(words: Words, table: dict[Words, Words]) -> Words:
    if not words:
        return ()
    length = next((n for n in (3, 2) if words[:n] in table), 1)
    return table.get(words[:length], words[:1]) + _reworded(words[length:], table)


def _key(words: Words) -> Words:
    """Order matters only among numbers, and around a direction: "usd to eur"."""
    return words if {"to", "from", "per"} & set(words[1:-1]) else tuple(sorted(words, key=lambda w: w * w.isalpha()))


def _keys(wording: str) -> list[Words]:
    run_together = "", re.sub(r"(?<!\d) | (?!\d)", "", wording)  # "time zone" and "timezone"
    return [run_together, _key(words)] if (words := _meaning(wording)) else [run_together]


def _shorter_keys(wording: str) -> list[Words]:
    words = _meaning(wording)
    implied = [each for each in _IMPLIED_STEMS if each in words]
    return [_key(rest) for each in implied if (rest := tuple(word for word in words if word != each))]


def _head(wording: str) -> str:
    words = _meaning(re.split(r" (?:for|of|at|on) ", wording)[0])
    return next((word for word in reversed(words) if word not in _IMPLIED_STEMS), "")


def _are_opposed(one: str, other: str) -> bool:
    ours, theirs = set(_meaning(one)), set(_meaning(other))
    is_numbered = any(map(str.isdigit, ours ^ theirs))
    return is_numbered or any(row & (ours - theirs) and row & (theirs - ours) for row in _OPPOSITE_STEMS)
