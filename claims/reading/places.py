"""Where in a result the reader is, and whose fields it is reading."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from claims.reading.fields import (
    Field,
    fields_of,
)
from claims.reading.kinds import head
from claims.reading.subjects import nested_identity
from claims.rules.free_text import is_free_text
from claims.rules.names import Mention
from claims.rules.states import Listing
from claims.rules.values import Scalar, typed
from documents.wording import Words, vocabulary

_PAYEES = vocabulary("payee supplier vendor employee beneficiary contractor")
_NOT_A_PAYEE = vocabulary("account line method detail destination")

_LONGEST_PATH = 400  # it is written beside each value under it, so a longer one starts afresh


@dataclass(frozen=True)
class Place:
    """Where in a result the reader is. With no subject, only records with an id of their own are read."""

    subject: Mention | None
    words: Words = ()
    path: str = ""
    keys: tuple[str, ...] = ()  # every key that leads here, across records
    qualifiers: dict[str, str] = field(default_factory=dict)
    listing: Listing = Listing.WHOLE  # of the lists that are found here
    payee: Mention | None = None
    at: datetime | None = None
    is_free_text: bool = False
    is_personal: bool = False


def inside(place: Place, inner: Field, personal: frozenset[str]) -> Place:
    words, qualifiers = place.words, place.qualifiers
    if place.words and inner.words[0].isdigit() and typed(inner.key).type == "time":
        qualifiers = qualifiers | {"date": inner.key}
    elif f" {' '.join(words)} " in f" {inner.phrase} ":
        words = inner.words  # `name.first_name` is "first name"
    elif words[-len(inner.words) :] != inner.words and not (words and inner.phrase == "value"):
        # `address.address1` is "address 1".
        words += inner.words[1:] if words[-1:] == inner.words[:1] else inner.words
    return replace(
        place,
        words=words,
        path=f"{place.path}.{inner.key}" if 0 < len(place.path) <= _LONGEST_PATH else inner.key,
        keys=(*place.keys, inner.key),
        qualifiers=qualifiers,
        is_free_text=place.is_free_text or is_free_text(inner.key),
        is_personal=place.is_personal or inner.phrase in personal or " ".join(place.words + inner.words) in personal,
    )


def payee_of(fields: list[Field], subject: Mention, place: Place) -> Mention:
    """Whose a route in this record is: a bill's is its supplier's, and a bank account's its owner's."""
    if subject.kind not in _PAYEES:
        for each in fields:
            if each.is_id and each.kind in _PAYEES:
                return Mention(each.kind, id=str(each.value))
            kind = each.phrase.removesuffix(" name")
            is_record = kind in _PAYEES and isinstance(each.value, dict)
            if is_record and (nested := nested_identity(fields_of(each.value), kind, is_listed=False)):
                return nested.mention
            if (
                kind in _PAYEES
                and isinstance(each.value, str)
                and each.value[0].isalpha()
                and not is_free(each.value, ())
            ):
                return Mention(kind, name=each.value)
    return place.payee if place.payee and head(subject.kind) in _NOT_A_PAYEE else subject


def is_free(value: Scalar, words: Words) -> bool:
    return isinstance(value, str) and is_free_text(value, field=words)
