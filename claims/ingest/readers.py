"""Hands each unit that needs reading to its reader. Sentences go to the one that the operator chose."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from uuid import UUID

from django.conf import settings

from claims.observations import MOST_CLAIMS_IN_A_RUN, masker_for
from claims.precedents import route_numbers_ending
from claims.reading import layout, prose
from claims.reading.candidates import Candidate, Reading
from claims.reading.frames import Frame
from claims.reading.masks import masked, masked_frame
from claims.reading.model import Endpoint, read_with_model
from claims.rules.names import Mention
from documents import segmenter
from documents.formats.errors import Unreadable
from documents.masking import Masker
from documents.models import Document
from documents.outline import PROSE, Outline
from documents.texts import Edition
from hyperstruck.ids import digest
from hyperstruck.parser_model import ensure_parser_model


@dataclass(frozen=True)
class Prepared:
    """A text whose payment routes have been found, so that every reader and store can be kept from them."""

    edition: Edition
    survey: layout.Survey
    frames: Sequence[Frame]
    routes: list[Candidate]
    masker: Masker
    has_routes: bool  # with a payee or without

    def keys(self, *, is_reachable: bool) -> list[str]:
        """For each unit, a digest of all that the reading of its words depends on, wherever they stand."""
        outline, frames = self.edition.outline, [digest(*map(repr, astuple(frame))) for frame in self.frames]
        laid_out = layout.contexts_of(self.survey)
        places = defaultdict(set)
        for unit, passage in zip(outline.units, self.edition.passage_ids, strict=True):
            said = prose.context_of(outline, unit.index) if unit.form in PROSE else ()
            places[unit.text].add(digest(passage, frames[unit.part], said, laid_out.get(unit.index)))
        keys = {words: digest(segmenter.VERSION, is_reachable, sorted(each))[:24] for words, each in places.items()}
        return [keys[unit.text] for unit in outline.units]

    def read(self, wanted: Collection[int], replies: dict[str, str]) -> Reading:
        outline = self.edition.outline
        laid_out = layout.read_layout(self.survey, self.frames, wanted, most_claims=MOST_CLAIMS_IN_A_RUN)
        rest = set(wanted) - {each.unit for each in laid_out.candidates}
        said = Reading() if laid_out.is_cut else self._read_sentences(rest, replies)
        if laid_out.is_cut or len(laid_out.candidates) + len(said.candidates) > MOST_CLAIMS_IN_A_RUN:
            raise Unreadable(f"It holds over {MOST_CLAIMS_IN_A_RUN:,} new claims. Send it in parts.")
        for each in said.candidates:
            frame = self.frames[outline.units[each.unit].part]
            if each.subject == frame.subject or each.subject.name == frame.title:
                each.qualifiers = frame.qualifiers | each.qualifiers
        found = [*laid_out.candidates, *said.candidates, *(each for each in self.routes if each.unit in wanted)]
        candidates = [masked(each, self.masker) for each in sorted(found, key=lambda each: each.unit)]
        return replace(said, candidates=candidates)

    def _read_sentences(self, wanted: Collection[int], replies: dict[str, str]) -> Reading:
        outline = self.edition.masked
        if not any(outline.units[index].form in PROSE for index in wanted):
            return Reading()
        frames = [masked_frame(frame, self.masker) for frame in self.frames]
        if settings.READER:
            return read_with_model(Endpoint(**settings.READER), outline, frames, wanted, replies)
        return Reading(candidates=prose.read_prose(prose.load_parser(ensure_parser_model()), outline, frames, wanted))


def prepare(
    document: Document, outline: Outline, frames: Sequence[Frame], agent_id: UUID, labels: Sequence[str] = ()
) -> Prepared:
    """`labels` are the caller's own, which can repeat a route that the text does not."""

    def payee_of(index: int) -> Mention | None:
        return prose.payee_in(prose.load_parser(ensure_parser_model()), outline, frames, index)

    survey = layout.Survey(outline)
    routes = layout.read_routes(survey, frames, payee_of)
    texts = [unit.text for unit in outline.units]
    masker = masker_for([*texts, *labels], routes.route_numbers, partial(route_numbers_ending, agent_id))
    edition = Edition(document, outline, list(map(masker.spans, texts)))
    return Prepared(edition, survey, frames, routes.candidates, masker, bool(routes.route_numbers))
