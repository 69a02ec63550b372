"""Field and tool names as plain words."""

import unicodedata
from functools import lru_cache

import regex

from documents.masking import Masker

Words = tuple[str, ...]

_WORD = regex.compile(r"IDs\b|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+")
_LONGEST_NAME = 200


def words_of(name: str) -> Words:
    """`PaymentTerms`, `payment_terms` and `Payment terms` are all ("payment", "terms")."""
    return _split(name[:_LONGEST_NAME])


def phrase_of(name: str) -> str:
    return " ".join(words_of(name))


@lru_cache(maxsize=4096)
def _split(name: str) -> Words:
    # Once split, a payment route has lost the shape that it is masked by.
    return tuple(word.lower() for word in _WORD.findall(Masker().mask(unicodedata.normalize("NFKC", name))))


def vocabulary(text: str) -> frozenset[str]:
    """A set of words, in which an underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in text.split())
