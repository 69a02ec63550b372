"""The sentences that one request asks about, and what the model is shown around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import orjson

from claims.reading.frames import Frame
from documents.outline import Form, Outline, Segment

# Small enough that a request and its reply usually fit the 4,096 tokens that local servers start with.
MOST_SENTENCES = 12
MOST_CHARACTERS = 2400
_UNITS_BEFORE = 3
_LONGEST_CONTEXT = 300


@dataclass(frozen=True)
class Passage:
    """Sentences that follow one another under one heading."""

    before: list[Segment]
    sentences: list[Segment]


@dataclass(frozen=True)
class Batch:
    outline: Outline
    frame: Frame
    units: Sequence[Segment]

    @cached_property
    def passages(self) -> list[Passage]:
        passages: list[Passage] = []
        for unit in self.units:
            if passages and passages[-1].sentences[-1].index == unit.index - 1:
                passages[-1].sentences.append(unit)
            else:
                passages.append(Passage(self._before(unit), [unit]))
        return passages

    @cached_property
    def question(self) -> str:
        """JSON, so that no text in the document can pass for our own words or for another sentence."""
        passages = [
            {
                "headings": [heading[:_LONGEST_CONTEXT] for heading in passage.sentences[0].headings],
                "before": [unit.text[:_LONGEST_CONTEXT] for unit in passage.before],
                "sentences": [{"unit": unit.index, "text": unit.text} for unit in passage.sentences],
            }
            for passage in self.passages
        ]
        title, about = self.frame.title[:_LONGEST_CONTEXT], self.frame.subject.label if self.frame.subject else ""
        return orjson.dumps({"title": title, "about": about, "passages": passages}).decode()

    def context_of(self, unit: Segment) -> list[str]:
        """Where its subject may be named, nearest first."""
        passage = next(passage for passage in self.passages if unit in passage.sentences)
        earlier = [each.text for each in passage.before + passage.sentences if each.index <= unit.index]
        return [*reversed(earlier), *reversed(unit.headings), self.frame.title]

    def halves(self) -> list["Batch"]:
        middle = len(self.units) // 2
        return [Batch(self.outline, self.frame, units) for units in (self.units[:middle], self.units[middle:])]

    def _before(self, unit: Segment) -> list[Segment]:
        near = self.outline.units[max(0, unit.index - _UNITS_BEFORE) : unit.index]
        before = [e for e in near if (e.part, e.headings) == (unit.part, unit.headings) and e.form != Form.HEADING]
        lead = None if unit.lead is None else self.outline.units[unit.lead]
        return [lead, *before] if lead and lead not in before else before


def batches_of(outline: Outline, frames: Sequence[Frame], units: Sequence[Segment]) -> Iterator[Batch]:
    """No batch spans two parts, since each part has its own frame."""
    taken: list[Segment] = []
    for unit in units:
        size = sum(len(each.text) for each in (*taken, unit))
        if taken and (unit.part != taken[0].part or len(taken) == MOST_SENTENCES or size > MOST_CHARACTERS):
            yield Batch(outline, frames[taken[0].part], taken)
            taken = []
        taken.append(unit)
    if taken:
        yield Batch(outline, frames[taken[0].part], taken)
