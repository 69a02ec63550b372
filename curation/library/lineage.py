"""A document's lineage, as a graph and as the same tree in words."""

from dataclasses import replace
from itertools import groupby
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_safe

from claims.recall.descent import MOST_RECALLS, Branch, Stem, Told, stems_of
from curation.library import graph
from curation.library.frame import Notes, Place, frame_for, legible, url_of, without_bars
from curation.library.graph import Node
from curation.pages import page, show
from documents import shelf
from documents.models import Document
from hyperstruck.access import Person, Right
from hyperstruck.scope import scoped

UNITS_ON_A_PAGE = 12
_LONGEST_WORDS = 200


@require_safe
@page
def show_lineage(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    number = Place.read(request.GET)["page"] or 1
    with scoped(person.viewing(agent_id)) as scope:
        document = shelf.access_document_by_id(scope, document_id, or_tool_result=True)
        stems = stems_of(scope, document, skip=(number - 1) * UNITS_ON_A_PAGE, limit=UNITS_ON_A_PAGE + 1)
        context = frame_for(scope, person, document, "document_lineage")
    roots = _versions(document, stems[:UNITS_ON_A_PAGE])
    context |= {
        "drawings": {"wide": graph.in_columns(roots), "tall": graph.indented(roots)}.items() if roots else (),
        "in_words": _listed(roots),
        "most_recalls": f"{MOST_RECALLS:,}",
        "page": {"number": number, "has_next": len(stems) > UNITS_ON_A_PAGE},
    }
    return show(request, person, "documents/lineage.html", context)


def _versions(document: Document, stems: list[Stem]) -> list[Node]:
    notes, roots = Notes(document.agent_id), []
    for (version_id, number), own in groupby(stems, key=lambda stem: (stem.version_id, stem.version_number)):
        url, mark = url_of("document", document, version=version_id), "Current" * (version_id == document.head_id)
        html = format_html('<a href="{}">Version {}</a> <span class="meta">{}</span>', url, number, mark)
        roots.append(Node("version", html, [_unit(f"{url}&unit={each.unit_id}#cited", each, notes) for each in own]))
    return roots


def _unit(url: str, stem: Stem, notes: Notes) -> Node:
    words = without_bars(stem.words)
    words = words if len(words) <= _LONGEST_WORDS else f"{words[:_LONGEST_WORDS]}…"
    claims = [_claim("claim", each, notes) for each in stem.branches]
    if stem.more:
        claims.append(Node("claim", format_html('<a href="{}">And {} more</a>', url, stem.more)))
    return Node("unit", format_html('<a href="{}">{}</a>', url, words), claims)


def _claim(kind: str, branch: Branch, notes: Notes) -> Node:
    note = notes.on(branch.gist)
    html = replace(note, subject="Replaced by").html if kind == "successor" else note.html
    children = [_claim("successor", branch.successor, notes)] if branch.successor else []
    return Node(kind, html, ([_runs(branch.gist.claim.agent_id, branch.told)] if branch.told else []) + children)


def _runs(agent_id: UUID, told: Told) -> Node:
    names = ", ".join(legible(name) for name in told.latest if name)
    names += "…" if names and told.count > len(list(filter(None, told.latest))) else ""
    runs = "1 run" if told.count == 1 else f"{told.count:,} runs"
    url = reverse("run", args=[agent_id, told.last_id])
    html = format_html(
        '<a href="{}" title="Opens the latest">Told to {}</a> <span class="meta">{}</span>', url, runs, names
    )
    return Node("runs", html)


def _listed(nodes: list[Node]) -> str:
    items = format_html_join("", "<li>{}{}</li>", ((node.html, _listed(node.children)) for node in nodes))
    return format_html("<ul>{}</ul>", items) if nodes else ""
