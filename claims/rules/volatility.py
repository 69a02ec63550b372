"""A value that keeps flipping is usually two properties under one name."""

from collections.abc import Mapping, Sequence

REVERSALS = 3


def third_reversal(values: Sequence[str]) -> tuple[int, int] | None:
    """In a line's latest words, where the first run of A, B, A, B begins and ends."""
    turns = [at for at, value in enumerate(values) if not at or value != values[at - 1]]
    for first, last in zip(turns, turns[REVERSALS:], strict=False):
        if len(set(values[first : last + 1])) == 2:
            return first, last
    return None


def what_tells_apart(words: Sequence[tuple[str, Mapping[str, str]]]) -> str:
    """The first facet of the words that the value follows: the source, an argument, the tool. Empty if none does."""
    for name in words[0][1]:
        pairs = {(facets.get(name), value) for value, facets in words}
        seen = {facet for facet, _ in pairs}
        if None not in seen and len(pairs) == len(seen) < len(words):
            return name
    return ""
