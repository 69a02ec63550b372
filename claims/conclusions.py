"""What the agent itself concluded, in its final output. It is kept for curators, and never leads or is recalled."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import orjson

from claims.observations import Arrival, Observation, Observed, Spot, masker_for
from claims.precedents import route_numbers_ending
from claims.reading import prose
from claims.reading.frames import Frame
from claims.reading.masks import masked
from claims.rules.evidence import Moment, Origin, Sighting
from claims.rules.states import Listing
from claims.rules.values import Value
from claims.scanned import ScannedRun
from documents import segmenter
from documents.blocks import Paragraph, text_of
from documents.masking import mask_in_place
from documents.store import Draft
from hyperstruck import parser_model
from hyperstruck.ids import digest
from hyperstruck.scope import Scope


def conclusions_of(run: ScannedRun, *, scope: Scope, arrival: Arrival) -> Observed:
    """Only the sentences that give a claim are stored. Without the parser's model, none is read."""
    observed, text = Observed(run.label), text_of([Paragraph(run.final_output.splitlines())])
    masker = masker_for([text], (), partial(route_numbers_ending, scope.agent_id))
    outline = segmenter.segment(mask_in_place(text, masker.spans(text)))
    if not parser_model.is_installed():
        return observed
    parser = prose.load_parser(parser_model.parser_folder())
    read = prose.read_prose(parser, outline, [Frame()], range(len(outline.units)))
    if not (answers := [each for each in read if not (each.bearing or each.duty or each.value.type == "none")]):
        return observed
    indexes = sorted({each.unit for each in answers})
    units = [outline.units[index].text for index in indexes]
    draft = Draft(
        agent_id=scope.agent_id,
        doc_id=f"tool:{digest(scope.end_user, 'final output', units)[:32]}",
        title="final output",
        channel="api",
        source="agent",
        content=orjson.dumps({"final_output": units}),
        segmenter_version=segmenter.VERSION,
        units=units,
        masked_spans=[[] for _ in units],
    )
    origin, moment = Origin("agent", "the agent", "api", draft.title, "", arrival.actor_label), _moment(run)
    for each in answers:
        citation = draft.cite(indexes.index(each.unit))
        seen = Sighting(moment, origin, draft.document_id, citation, Listing.PART, is_echo=True, is_sentence=True)
        own = replace(masked(each, masker), value=Value(each.value.shown, f"inferred {each.value.key}"), related=None)
        spot = Spot(citation, each.span or (0, 0))
        observed.observations.append(Observation(arrival, own, seen, False, True, own.subject, spot, is_inferred=True))
    observed.drafts.append(draft)
    return observed


def _moment(run: ScannedRun) -> Moment:
    said_at: datetime = min(run.occurred_at, run.arrived_at)
    return Moment(said_at, run.arrived_at, len(run.steps) + 1)
