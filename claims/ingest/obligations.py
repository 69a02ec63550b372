"""Obligations that a caller gives beside a document. They are stored as given."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Annotated

from pydantic import Field, model_validator

from claims.episodes import Label, Lenient, in_utc
from claims.reading.candidates import Candidate, Duty
from claims.rules.names import LONGEST_KEY, Mention, key_of
from claims.rules.states import Listing
from claims.rules.values import LONGEST_VALUE, as_text
from documents.outline import Outline, Segment
from documents.scan import has_marker
from documents.wording import words_of

_WORDS_IN_A_NAME = 8


class Party(Lenient):
    role: Label | None = None
    entity: Label | None = None
    entity_id: Label | None = None

    def mention(self, known: Callable[[str], Mention | None]) -> Mention | None:
        """`entity_id` is one of ours, or else the caller's own id."""
        own_id, name, role = (text if _could_name(text) else "" for text in (self.entity_id, self.entity, self.role))
        if own_id:
            return known(own_id) or Mention(id=own_id, name=name or "")
        return Mention(name=name) if name else Mention("role", name=role) if role else None


class Due(Lenient):
    at: datetime

    @model_validator(mode="after")
    def _with_an_offset(self) -> "Due":
        """A day is often sent with no offset."""
        self.at = in_utc(self.at if self.at.tzinfo else self.at.replace(tzinfo=UTC))
        return self


class Obligation(Lenient):
    statement: Annotated[str, Field(pattern=r"\w", max_length=LONGEST_VALUE)]
    owed_by: Party
    owed_to: Party
    subject: Party | None = None
    due: Due | None = None


def given_units(outline: Outline) -> list[Segment]:
    return [unit for unit in outline.units if unit.part == outline.units[-1].part]


def read_obligations(
    obligations: Sequence[Obligation], outline: Outline, known: Callable[[str], Mention | None]
) -> Iterator[Candidate]:
    firsts = [next(units) for _, units in groupby(given_units(outline), key=lambda unit: unit.block)]
    for given, unit in zip(obligations, firsts, strict=False):
        about = given.subject and given.subject.mention(known)
        if (holder := given.owed_by.mention(known) or about) and not has_marker(given.statement):
            name = " ".join(words_of(given.statement)[:_WORDS_IN_A_NAME])[:LONGEST_KEY]
            yield Candidate(
                subject=holder,
                attribute=name,
                value=as_text(given.statement),
                unit=unit.index,
                wording="obligation",
                leaves=(given.statement,),
                qualifiers={"about": about.label} if about and about != holder else {},
                listing=Listing.WHOLE,
                span=(0, len(unit.text)),
                duty=Duty(given.owed_to.mention(known), given.due.at if given.due else None),
            )


def _could_name(text: str | None) -> bool:
    return bool(text and key_of(text) and not has_marker(text))
