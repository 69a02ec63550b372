"""Splits a stored text into units. Any change to what it gives needs a new VERSION."""

import re
from importlib.metadata import version

from documents.blocks import DATA_FENCE, ENDS_SENTENCE, ESCAPE, HEADER_RULE, PAIR, PART_BREAK
from documents.outline import Form, Outline, Segment
from documents.sentences import LONGEST_UNIT, cut, sentences

VERSION = f"1+sentencex-{version('sentencex')}"

Pieces = list[tuple[int, int, Form]]  # the start and end of each within its line

_HEADING = re.compile(r"(#{1,6}) ")
_CELL = re.compile(r"[^|]+")
_VERB = re.compile(
    r"(?<=\S) (?:is|are|was|were|has|have|had|will|must|shall|should|can|cannot|may|does|did|isn['’]t|uses|owns|pays"
    r"|works|lives|runs|costs|supplies|manages|requires|prefers|expires|ends|starts|became|moved|changed|joined"
    r"|acquired|(?:reports|belongs|ships) (?:to|from)) \S"
)
_SCRIPT_WITHOUT_SPACES = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{20}|[。！？]")
_MOST_WORDS_ON_A_LINE = 8


def segment(text: str) -> Outline:
    units: list[Segment] = []
    path: list[tuple[int, str]] = []
    block = part = position = 0
    lead: int | None = None
    row: int | None = None
    is_data = False
    lines = text.split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        pieces: Pieces = []
        if line.startswith("```"):
            is_data = line == DATA_FENCE
        elif is_data:
            if line.strip(" {}[],"):
                pieces = _whole(line, 0, len(line.rstrip(",")), Form.FIELD)
        elif not line:
            block += 1
            lead = units[-1].index if units and following.startswith("- ") and units[-1].text.endswith(":") else None
        elif line == PART_BREAK:
            part, path = part + 1, []
        elif line == HEADER_RULE:
            lead = row
        elif heading := _HEADING.match(line):
            pieces = _whole(line, heading.end(), len(line), Form.HEADING)
            words = "".join(line[start:end] for start, end, _ in pieces[:1])
            path = [each for each in path if each[0] < len(heading[1])] + [(len(heading[1]), words)]
        elif line.startswith("|"):
            pieces = _row(line, Form.HEADER if following == HEADER_RULE else Form.ROW)
            row = len(units)
        elif line.startswith("- "):
            pieces = _prose(line, 2, Form.ITEM)
        else:
            pieces = _prose(line, int(line.startswith(ESCAPE)), Form.SENTENCE)
        headings = tuple(words for _, words in path)
        for start, end, form in pieces:
            units.append(Segment(len(units), position + start, line[start:end], form, headings, block, part, lead))
        position += len(line) + 1
    return Outline(text, units)


def _whole(line: str, start: int, end: int, form: Form) -> Pieces:
    return [(*span, form) for span in cut(line, start, end)]


def _row(line: str, form: Form) -> Pieces:
    """A row that is too long keeps the cells that fit, and the rest are read as prose."""
    if len(line) <= LONGEST_UNIT:
        return [(0, len(line), form)]
    end = line.rfind(" | ", 1, LONGEST_UNIT) + 2
    pieces = [(0, end, form)] if end > 1 else []
    for cell in _CELL.finditer(line, end):
        pieces += [(cell.start() + start, cell.start() + stop, Form.SENTENCE) for start, stop in sentences(cell[0])]
    return pieces


def _prose(line: str, start: int, form: Form) -> Pieces:
    words = line[start:]
    if "\t" in words:  # with its leading tabs, which keep its fields under their labels
        return (
            [(start, len(line), Form.LINE)] if len(words) <= LONGEST_UNIT else _whole(line, start, len(line), Form.LINE)
        )
    if len(words) <= LONGEST_UNIT and _stands_alone(words, form):
        return _whole(line, start, len(line), Form.LINE)
    return [(start + first, start + last, form) for first, last in sentences(words)]


def _stands_alone(words: str, form: Form) -> bool:
    is_short = words.count(" ") < _MOST_WORDS_ON_A_LINE and not _SCRIPT_WITHOUT_SPACES.search(words)
    is_bare = not ENDS_SENTENCE.search(words[-4:])
    if pair := PAIR.match(words):
        return (is_short or is_bare) and not _VERB.search(pair[0])
    return form != Form.ITEM and is_short and is_bare and not _VERB.search(words)
