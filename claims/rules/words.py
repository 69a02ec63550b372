"""The words by which a question and a line are compared."""

from functools import lru_cache

from claims.rules.names import Token, tokens_of
from documents.wording import vocabulary

COMMON = vocabulary(
    "a about an and are as at be by can did do does for from has have how i in is it its me my of on or our s"
    " tell that the their this to us was we what when where which who with you your"
)


def search_words(text: str) -> list[str]:
    return search_words_among(tokens_of(text))


@lru_cache(maxsize=4096)
def attribute_words(name: str) -> tuple[str, ...]:
    return tuple(search_words(name))


def search_words_among(tokens: list[Token]) -> list[str]:
    words = (token.piece.lstrip(".")[:40] for token in tokens)
    return list(dict.fromkeys(_without_plural(word) for word in words if word not in COMMON))


def _without_plural(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word
