"""Gives each of a document's candidates its source, its time, its citation and its trust."""

from dataclasses import dataclass, replace

from claims.ingest.notes import Notes
from claims.observations import Arrival, Observation, Spot
from claims.reading.candidates import Candidate
from claims.rules.evidence import ANY_VALUE, Moment, Sighting
from claims.rules.free_text import addresses_a_model, is_free_text
from claims.rules.names import Mention, tokens_of, without_legal_suffix
from claims.rules.states import Bearing, Listing, Mode
from claims.rules.values import key_digest, qualified, written
from documents.masking import Span
from documents.outline import PROSE
from documents.texts import Edition


@dataclass(frozen=True)
class Observer:
    """For one reading of one version."""

    edition: Edition
    notes: Notes
    moment: Moment
    arrival: Arrival

    def spot(self, index: int, span: Span | None) -> Spot:
        """A sentence is cited whole; in a row or a line, only the value is."""
        unit = self.edition.outline.units[index]
        whole = 0, len(unit.text)
        cited = whole if unit.form in PROSE else span or whole
        return Spot(self.edition.cite(index, cited), span or whole, self.edition.words_ids[index])

    def observe(self, read: Candidate) -> Observation:
        candidate, bearing = self._filed(read), self._bearing(read)
        mode = candidate.duty.mode if candidate.duty else None
        due = candidate.duty and candidate.duty.due_at
        candidate = replace(candidate, value=qualified(read.value, bearing, mode, due))
        return self.of(candidate, bearing=bearing, replaces=_replaces(read, bearing), mode=mode)

    def of(self, candidate: Candidate, *, bearing: Bearing, replaces: str, mode: Mode | None = None) -> Observation:
        notes, spot = self.notes, self.spot(candidate.unit, candidate.span)
        sighting = Sighting(
            moment=self.moment,
            origin=notes.origin,
            document_id=self.edition.document.id,
            citation=spot.citation,
            listing=Listing.PART if bearing in (Bearing.DENIAL, Bearing.ENDING) else candidate.listing,
            is_echo=notes.is_copy,
            is_sentence=bool(candidate.span) and self.edition.outline.units[candidate.unit].form in PROSE,
            bearing=bearing,
            replaces=replaces,
            is_bare_change=bool(candidate.change and not _names_another(candidate)),
            effective_at=candidate.effective_at,
            mode=mode,
        )
        is_free = self._is_free_text(candidate)
        is_quiet = is_free and not notes.is_reachable
        return Observation(
            self.arrival, candidate, sighting, notes.is_reachable or is_free, is_quiet, candidate.subject, spot
        )

    def _filed(self, read: Candidate) -> Candidate:
        """Under the subject that the caller declared. What is about something else keeps that as a qualifier."""
        related = read.duty.owed_to if read.duty else read.related
        if not self.notes.subject or read.duty:
            return replace(read, related=related) if read.duty else read
        declared = Mention(name=self.notes.subject)
        own, wanted = _words(read.subject.label), _words(declared.name)
        if own <= wanted or wanted <= own or read.subject.name == self.notes.about:
            return replace(read, subject=declared)
        if read.route:  # never one payee's route on another
            return read
        return replace(read, subject=declared, qualifiers=read.qualifiers | {"of": read.subject.label})

    def _bearing(self, read: Candidate) -> Bearing:
        if read.effective_at and read.effective_at > self.moment.arrived_at and not read.bearing:
            return Bearing.FORECAST
        if _denied_key(read) and read.bearing in (Bearing.ANSWER, Bearing.ASIDE):
            return Bearing.ENDING if read.change else Bearing.DENIAL
        return read.bearing

    def _is_free_text(self, candidate: Candidate) -> bool:
        unit = self.edition.outline.units[candidate.unit]
        if candidate.is_free_text or unit.form not in PROSE or candidate.route:
            return candidate.is_free_text
        # A duty takes many words to state, and its document's channel says whether to trust it.
        words = [candidate.subject.name, *candidate.qualifiers.values()]
        value = "" if candidate.duty else written(candidate.value.shown)
        is_long = is_free_text(value, field=tuple(candidate.attribute.split())) or any(map(is_free_text, words))
        return is_long or addresses_a_model(unit.text)


def _replaces(read: Candidate, bearing: Bearing) -> str:
    if bearing in (Bearing.DENIAL, Bearing.ENDING):
        return key_digest(_denied_key(read))
    if bearing or not (read.change or (read.duty and read.duty.mode != Mode.OWED)):
        return ""
    if read.listing != Listing.PART:
        return ANY_VALUE
    return key_digest(read.change.old.key) if read.change and read.change.old else ""


def _names_another(read: Candidate) -> bool:
    return bool(read.change and read.change.old and read.change.old.key != read.value.key)


def _denied_key(read: Candidate) -> str:
    return read.value.key.removeprefix("none:") if read.value.type == "none" else ""


def _words(name: str) -> set[str]:
    return {token.piece for token in tokens_of(without_legal_suffix(name))}
