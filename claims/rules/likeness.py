"""Names that look alike. A likeness is only ever offered to a person: it merges nothing."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

import regex
from anyascii import anyascii
from babel import Locale
from rapidfuzz.distance import OSA

from claims.rules.names import LONGEST_KEY, normal_form, without_legal_suffix
from documents.wording import Words, vocabulary

# Wider than the suffixes that `name_key` drops, since a mistake here costs only a glance. As transliterated.
_FORMS = re.compile(
    r"\b(?:(?:open |closed |public )?joint stock|limited liability|public limited|sp z ?o ?o|sa de cv|societe anonyme"
    r"|sociedad anonima|(?:otkrytoe |zakrytoe |publichnoe )?aktsionernoe obshchestvo|obshchestvo s ogranichennoy \w+"
    r"|aktiengesellschaft|kabushiki kaisha|company|co|cie|group|groupe|grupo|gruppe|holdings?|corporation|corp|inc"
    r"|incorporated|limited|ltd|llc|llp|plc|pty|gmbh|bvba|sro|spa$|kk|pt|[ocp]?jsc|[ozp]?ao|ooo|the|and|of)\b"
)
_UNSPACED_FORMS = re.compile("株式会社|有限会社|合同会社|(?:股份)?有限(?:责任|責任)?公司|集团|集團|주식회사|유한회사")
_IN_FULL = dict(
    pair.split(":")
    for pair in vocabulary(
        "intl:international natl:national bros:brothers mfg:manufacturing svcs:services assn:association mt:mount"
        " assoc:association dept:department univ:university tech:technologies technology:technologies mgmt:management"
        " st:saint ctr:centre center:centre first:1st second:2nd third:3rd fourth:4th fifth:5th sixth:6th seventh:7th"
        " eighth:8th ninth:9th tenth:10th one:1 two:2 three:3 four:4 five:5 six:6 seven:7 eight:8 nine:9 ten:10"
    )
)
_PADDING = vocabulary("international global worldwide services enterprises partners associates")
_PLACES = {anyascii(name).lower() for name in Locale("en").territories.values()}
_PLACES |= vocabulary("uk us usa america north south east west northern southern eastern western central")
# Too many names share one of these for it to stand for any of them.
_COMMON = (_PADDING | _PLACES) | vocabulary(
    "bank banco freight foods construction energy capital trading transport logistics industries systems solutions"
    " technologies insurance national general united american royal new saint city university department government"
    " ministry hotel hospital clinic school project team invoice order customer supplier account product user dr mr ms"
)
_NUMBER = re.compile(r"\D*\d.*|[ivx]+")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_LIKE_SOUNDS = str.maketrans("zcqlwf", "skkrvp", "aeiouyh")
_LONGEST_BLOCKING_KEY = 40


class Likeness(NamedTuple):
    rule: Literal["first_name", "register_code", "meaning", "other"]
    reason: str


class _Name(NamedTuple):
    written: Words
    words: Words  # without company forms
    numbers: Words
    initials: str
    capitals: str  # if the name is itself a set of initials
    is_latin: bool


def likeness_keys(name: str) -> set[str]:
    """Two names that are worth comparing share one of these."""
    read = _read(name)
    if not read.words or " ".join(read.words) in _COMMON:
        return set()
    keys = [f"w:{''.join(sorted(read.words))}"]
    if not read.numbers:  # with a number, only the same words will do
        first, rest = read.words[0], "".join(read.words[1:])
        keys += [f"i:{letters}"] if len(letters := read.capitals or read.initials) > 1 else []
        keys += [f"s:{sound}"] if len(sound := _sound(read)) > 2 else []
        # A slip in one word leaves the others whole, and the start or the end of that one.
        if first in _COMMON:
            keys += [f"b:{first} {rest[:4]}", f"e:{first} {rest[-4:]}"]
        else:
            keys += [f"w:{first}", f"b:{first[:4]} {rest}", f"e:{first[0]}{first[-3:]} {rest}"]
    return {key[:_LONGEST_BLOCKING_KEY] for key in keys}


def likeness(one: str, other: str) -> Likeness | None:
    short, long = sorted((_read(one), _read(other)), key=lambda name: (len("".join(name.words)), name.words))
    if not short.words or short.numbers != long.numbers:
        return None
    if "".join(short.words) == "".join(long.words):
        return Likeness("other", "The names are the same but for a company form or the way that they are written.")
    if sorted(short.words) == sorted(long.words) and "to" not in short.words:  # a journey has a direction
        return Likeness("other", "The names have the same words in another order.")
    if short.numbers:
        return None
    if short.capitals and short.capitals == long.initials and not long.capitals:
        return Likeness("first_name", "One name is the initials of the other.")
    if _is_short_for(short.words, long.words):
        return Likeness("first_name", "One name is the first part of the other.")
    if short.is_latin != long.is_latin and _sound(short) == _sound(long) and len(_sound(short)) > 3:
        return Likeness("other", "The names sound alike, in different scripts.")
    are_codes = (one + other).isupper() and len(long.written) == 1  # booking references differ by a letter
    if not are_codes and (_is_slip(short.words, long.words) or _is_slip(short.written, long.written)):
        return Likeness("other", "The names differ by one letter.")
    return None


@lru_cache(maxsize=4096)
def _read(name: str) -> _Name:
    name = _UNSPACED_FORMS.sub(" ", normal_form(name[:LONGEST_KEY]))
    bare = anyascii(without_legal_suffix(name).replace("ッ", ""))  # it doubles a consonant, but anyascii says "tsu"
    words = tuple(_FORMS.sub(" ", " ".join(_words(bare))).split())
    is_latin = not _OTHER_SCRIPT.search(name)
    capitals = "".join(filter(str.isupper, bare)).lower()
    is_initials = bool(re.fullmatch(r"[A-Z](?:[a-z]?[A-Z]){1,4}", re.sub(r"[.& ]", "", bare)))
    # The capitals too, for a name that is run together as GlaxoSmithKline is.
    initials = "".join(word[0] for word in words) if len(words) > 1 else capitals * (is_latin and not bare.isupper())
    numbers = tuple(filter(_NUMBER.fullmatch, words))
    return _Name(_words(anyascii(name)), words, numbers, initials, capitals if is_initials else "", is_latin)


def _words(text: str) -> Words:
    plain = re.sub(r"['`]|(?<=\b[a-z])\.", "", text.lower())
    return tuple(_IN_FULL.get(word, word) for word in re.findall(r"[a-z0-9]+[+#]*", plain))


def _sound(name: _Name) -> str:
    """Consonants survive transliteration better than vowels do."""
    return re.sub(r"(.)\1+", r"\1", "".join(name.words).translate(_LIKE_SOUNDS))


def _is_short_for(short: Words, long: Words) -> bool:
    """A place or a further word after a full name makes another firm: a branch, or a sister."""
    rest = long[len(short) :]
    if long[: len(short)] != short or " ".join(short) in _COMMON:
        return False
    has_place = not _PLACES.isdisjoint([*rest, " ".join(rest)])
    return _PADDING.issuperset(rest) or (len(short) == 1 and len(short[0]) > 2 and not has_place)


def _is_slip(one: Words, other: Words) -> bool:
    """In one word, and not in its first letter, which people seldom get wrong."""
    differing = [pair for pair in zip(one, other, strict=False) if pair[0] != pair[1]]
    if len(one) != len(other) or len(differing) != 1 or _PLACES.issuperset(differing[0]):
        return False
    word, slip = differing[0]
    return max(len(word), len(slip)) >= 5 and word[0] == slip[0] and OSA.distance(word, slip) == 1
