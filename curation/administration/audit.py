from collections.abc import Sequence
from uuid import UUID

import orjson
from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from claims.models import Claim, Entity
from curation.administration.sentences import actor_of, deed_of, kind_in_words, opening
from curation.downloads import csv_download, download
from curation.forms import Form
from curation.pages import page, show
from hyperstruck import trail
from hyperstruck.access import Person
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

_PAGE = 30
_COLUMNS = ("id", "at", "kind", "actor_id", "actor", "subject_id", "place_id", "detail", "sentence")


class SearchForm(Form):
    actor = forms.UUIDField(required=False)
    kind = forms.CharField(required=False, max_length=200)
    since = forms.DateField(required=False)
    until = forms.DateField(required=False)
    id = forms.UUIDField(required=False, error_messages={"invalid": "Paste a whole id, with all 32 of its digits."})


class Position(Form):
    before = forms.UUIDField(required=False)


class FileType(Form):
    file_type = forms.ChoiceField(choices=[("csv", "CSV"), ("json", "JSON")])


@require_safe
@page
def audit_trail(request: HttpRequest, person: Person) -> HttpResponse:
    choices, form = trail.choices(person), SearchForm(request.GET)
    is_valid = form.is_valid()
    search, before = trail.Search(**form.cleaned_data), Position.read(request.GET)["before"]
    found = trail.find(person, search, before=before, most=_PAGE + 1 if is_valid else 0, also_name=choices.actors)
    events = found.events[:_PAGE]
    links = _links(person, events)
    context = {
        "form": form,
        "search": search,
        "is_narrowed": search != trail.Search(),
        "rows": [(e, actor_of(e, found.names), deed_of(e, found.names), links.get(e.subject_id)) for e in events],
        "older": events[-1].id if len(found.events) > _PAGE else None,
        "kinds": [(kind, kind_in_words(kind)) for kind in choices.kinds],
        "actors": sorted((opening(found.names[each]), each) for each in choices.actors if each in found.names),
        "most_exported": f"{trail.MOST_EXPORTED:,}",
    }
    return show(request, person, "admin/audit.html", context, 200 if is_valid else 422)


@require_POST
@page
def export_audit_trail(request: HttpRequest, person: Person) -> HttpResponse:
    person.require_admin()
    file_type = FileType.read(request.POST)["file_type"]
    found = trail.export(person, trail.Search(**SearchForm.read(request.POST)), file_type)
    rows = []
    for each in found.events:
        actor = actor_of(each, found.names)
        ids = (each.id, each.at.isoformat(), each.kind, each.actor_id, actor, each.subject_id, each.place_id)
        rows.append((*ids, each.detail, f"{actor} {deed_of(each, found.names)}."))
    name = f"audit-trail-{timezone.now():%Y-%m-%d}.{file_type}"
    if file_type == "csv":
        return csv_download(_COLUMNS, rows, name)
    return download(orjson.dumps([dict(zip(_COLUMNS, row, strict=True)) for row in rows]), name, "application/json")


def _links(person: Person, events: Sequence[trail.Event]) -> dict[UUID, tuple[str, str]]:
    """To receipts, and to the claims and entities that are still there."""
    ids, erasures = [event.subject_id for event in events], (each for each in events if each.kind.endswith("_erased"))
    links = {each.subject_id: (reverse("receipt", args=[each.subject_id]), "See the receipt") for each in erasures}
    with scoped(person.scope(Purpose.CURATE, tuple(person.agents))):
        for model, url_name, words in ((Claim, "evidence", "See the claim"), (Entity, "dossier", "See the entity")):
            for row_id, agent_id in model.objects.filter(id__any=ids).values_list("id", "agent_id"):
                links[row_id] = (reverse(url_name, args=[agent_id, row_id]), words)
    return links
