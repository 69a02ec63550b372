"""Splits a stored text into units. Any change to what it gives needs a new VERSION."""

import re
from collections.abc import Iterator
from importlib.metadata import version

import sentencex

from documents.blocks import DATA_FENCE, ESCAPE, HEADER_RULE, PART_BREAK
from documents.outline import Form, Outline, Segment

VERSION = f"1+sentencex-{version('sentencex')}"

_HEADING = re.compile(r"(#{1,6}) ")
_PAIR = re.compile(r"[^\s:.!?]{1,40}(?: [^\s:!?]{1,40}){0,4} ?: \S")
_ENDS_SENTENCE = re.compile(r"[.!?。！？।؟][\"'”’)]*$")
_MOST_WORDS_ON_A_LINE = 8


def segment(text: str) -> Outline:
    units: list[Segment] = []
    path: list[tuple[int, str]] = []
    block = part = position = 0
    lead: int | None = None
    is_data = False
    lines = text.split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        pieces: list[tuple[int, int, Form]] = []
        if line.startswith("```"):
            is_data = line == DATA_FENCE
        elif is_data:
            if line.strip(" {}[],"):
                pieces = [(len(line) - len(line.lstrip()), len(line.rstrip(",")), Form.FIELD)]
        elif not line:
            block += 1
            lead = units[-1].index if units and following.startswith("- ") and units[-1].text.endswith(":") else None
        elif line == PART_BREAK:
            part, path = part + 1, []
        elif line == HEADER_RULE:
            lead = units[-1].index
        elif heading := _HEADING.match(line):
            path = [each for each in path if each[0] < len(heading[1])] + [(len(heading[1]), line[heading.end() :])]
            pieces = [(heading.end(), len(line), Form.HEADING)]
        elif line.startswith("|"):
            pieces = [(0, len(line), Form.HEADER if following == HEADER_RULE else Form.ROW)]
        elif line.startswith("- "):
            pieces = list(_pieces(line, 2, Form.ITEM))
        else:
            pieces = list(_pieces(line, int(line.startswith(ESCAPE)), Form.SENTENCE))
        headings = tuple(words for _, words in path)
        for start, end, form in pieces:
            units.append(Segment(len(units), position + start, line[start:end], form, headings, block, part, lead))
        position += len(line) + 1
    return Outline(text, units)


def _pieces(line: str, start: int, form: Form) -> Iterator[tuple[int, int, Form]]:
    words = line[start:]
    is_short = len(words.split()) <= _MOST_WORDS_ON_A_LINE
    is_bare = not _ENDS_SENTENCE.search(words)
    if "\t" in words or (_PAIR.match(words) and (is_short or is_bare)) or (form != Form.ITEM and is_short and is_bare):
        yield start, len(line), Form.LINE
        return
    for sentence in sentencex.get_sentence_boundaries("en", words):
        if said := sentence["text"].strip():
            start = line.index(said, start)
            yield start, start + len(said), form
            start += len(said)
