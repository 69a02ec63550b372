"""The list of documents, and the text and versions of one."""

from math import ceil
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from claims.actions.uploads import may_upload
from claims.recall.cited import last_cited_by, with_claims
from claims.recall.gists import masked_labels
from claims.recall.readings import readings_of
from curation.forms import Listing
from curation.library.blocks import Compositor
from curation.library.frame import Notes, Place, entries_for, frame_for, legible, progress_url, url_of
from curation.pages import Context, choose_agent, page, see_other, show
from curation.paging import page_of
from documents import shelf
from documents.models import TOOL_RESULT, Document, Text, Unit
from documents.typeset import Typeset
from documents.withdrawal import Withdrawn
from hyperstruck.access import Person
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

UNITS_ON_A_PAGE, _FEWEST_ROWS, _CELLS_ON_A_PAGE = 40, 10, 150


@require_safe
@page
def document_list(request: HttpRequest, person: Person) -> HttpResponse:
    context, search = choose_agent(request, person), Listing.read(request.GET)["q"]
    if agent := context["agent"]:
        with scoped(person.viewing(agent.id)) as scope:
            found = page_of(request, shelf.newest_uploads(scope, search))
            entries = entries_for(scope, found.rows)
        context |= {"page": found, "entries": [each for each in entries if each.matches(search)], "q": search}
        context |= {"may_upload": may_upload(person, agent.id)}
    return show(request, person, "documents/list.html", context)


@require_safe
@page
def read_document(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID) -> HttpResponse:
    try:
        with scoped(person.viewing(agent_id)) as scope:
            document = shelf.access_document_by_id(scope, document_id, or_tool_result=True)
            if not document.head_version:
                return see_other(progress_url(agent_id, [document_id]))
            context = frame_for(scope, person, document, "document") | _text_at(
                scope, document, Place.read(request.GET)
            )
    except Withdrawn:
        return show(request, person, "documents/withdrawn.html", {"agent": person.agents[agent_id]}, status=410)
    return show(request, person, "documents/text.html", context)


@require_safe
@page
def open_citation(request: HttpRequest, person: Person, agent_id: UUID, claim_id: UUID) -> HttpResponse:
    with scoped(person.viewing(agent_id)) as scope:
        seen = last_cited_by(scope, claim_id)
        version = shelf.version_that_said(seen.document_id, seen.citation.text_sha256, seen.moment.arrived_at)
        # Of a tool's result, a viewer may read only the field that is cited.
        if not version or (version.document_type == TOOL_RESULT and scope.purpose != Purpose.CURATE):
            return see_other(reverse("evidence", args=[agent_id, claim_id]))
        unit_id = seen.citation.unit_id(seen.document_id)
        return see_other(f"{url_of('document', version.document, version=version.id, unit=unit_id)}#cited")


@require_safe
@page
def list_versions(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID) -> HttpResponse:
    with scoped(person.viewing(agent_id)) as scope:
        document = shelf.access_document_by_id(scope, document_id, or_tool_result=True)
        versions = shelf.history_of(document)
        found, context = page_of(request, versions.reverse()), frame_for(scope, person, document, "document_versions")
        first = versions.count() - (found.number - 1) * 25
        counts = readings_of(scope, [each.id for each in found.rows])
        scopes = masked_labels(scope, (s for v in found.rows for s in v.complete_scopes))
        rows = [
            (first - at, each, [legible(scopes[name]) for name in each.complete_scopes], counts.get(each.id))
            for at, each in enumerate(found.rows)
        ]
    context |= {"page": found, "rows": rows}
    return show(request, person, "documents/versions.html", context)


def _text_at(scope: Scope, document: Document, place: Context) -> Context:
    opened = shelf.open_version(document, place["version"])
    target = shelf.access_unit_of(opened.version, place["unit"]) if place["unit"] else None
    return {"opened": opened} | _page_of_text(scope, (target or opened.version).text, place["page"], target)


def _page_of_text(scope: Scope, text: Text, number: int | None, target: Unit | None) -> Context:
    typeset, length = Typeset(text), shelf.count_units(text)
    # Each cell can be a claim, so a wide table has fewer rows to a page.
    size = max(_FEWEST_ROWS, min(UNITS_ON_A_PAGE, _CELLS_ON_A_PAGE * length // max(1, typeset.count_cells())))
    pages, number = max(1, ceil(length / size)), number or (target.index // size + 1 if target else 1)
    if number > pages:
        raise NotFound(f"This version ends on page {pages}.")
    units = shelf.units_at(text, list(range((number - 1) * size, number * size)))
    if number > 1:  # it repeats the headings and the column names that it goes on under
        over = [*units[0].headings, typeset.header_over(units[0])]
        earlier = shelf.units_at(text, [each for each in over if each is not None and each < units[0].index])
        block = next(typeset.settings(units)).block
        units = [each for each in earlier if each.index in units[0].headings or each.start == block] + units
    placed = list(zip(with_claims(scope, units), typeset.settings(units), strict=True))
    return {
        "blocks": list(Compositor(Notes(scope.agent_id), target.id if target else None).blocks(placed)),
        "page": {"number": number, "has_next": number < pages},
        "pages": pages,
    }
