"""Which units one text took out of another and which it put in. It reads no words."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from hyperstruck.rows import fetch

_WORDS = """
SELECT string_agg(uuid_hash_extended(words_id, 0)::text, ',') FROM (
    SELECT words_id FROM documents_unit WHERE text_id = %s ORDER BY index) unit
"""


class Hunk(NamedTuple):
    removed: range  # indexes in the old text
    added: range  # and in the new one


@lru_cache(maxsize=32)
def hunks_between(old_text_id: UUID, new_text_id: UUID) -> tuple[Hunk, ...]:
    """For two texts that the caller has found in its scope. Neither can change, so the answer is kept."""
    old, new = (fetch(_WORDS, [each])[0][0].split(",") for each in (old_text_id, new_text_id))
    return tuple(hunks_of(old, new))


def hunks_of(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    """A patience diff, in n log n. difflib's time grows with the square of the length."""
    a = b = 0
    for next_a, next_b in (*_anchors(old, new), (len(old), len(new))):
        while a < next_a and b < next_b and old[a] == new[b]:
            a, b = a + 1, b + 1
        end_a, end_b = next_a, next_b
        while a < end_a and b < end_b and old[end_a - 1] == new[end_b - 1]:
            end_a, end_b = end_a - 1, end_b - 1
        if a < end_a or b < end_b:
            yield Hunk(range(a, end_a), range(b, end_b))
        a, b = next_a + 1, next_b + 1


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run, in both texts' order, of the units that each has once."""
    in_old, in_new = Counter(old), Counter(new)
    places = {words: at for at, words in enumerate(new) if in_new[words] == 1 == in_old[words]}
    pairs = [(at, places[words]) for at, words in enumerate(old) if words in places]
    tops: list[int] = []
    lasts: list[int] = []
    before: list[int] = []
    for number, (_, place) in enumerate(pairs):
        pile = bisect_left(tops, place)
        tops[pile : pile + 1], lasts[pile : pile + 1] = [place], [number]
        before.append(lasts[pile - 1] if pile else -1)
    run, number = [], lasts[-1] if lasts else -1
    while number >= 0:
        run.append(pairs[number])
        number = before[number]
    return run[::-1]
