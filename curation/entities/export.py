from uuid import UUID

import orjson
from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_POST

from claims.recall import lists
from claims.recall.export import COLUMNS, as_rows, export_entity
from curation.downloads import csv_download, download
from curation.forms import Form
from curation.pages import page
from hyperstruck.access import Person, Right
from hyperstruck.scope import scoped


class ExportForm(Form):
    format = forms.ChoiceField(choices=[("json", "JSON"), ("csv", "CSV")])


@require_POST
@page
def export(request: HttpRequest, person: Person, agent_id: UUID, entity_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)) as scope:
        entity, suffix = lists.access_entity_by_id(entity_id), ExportForm.read(request.POST)["format"]
        everything = export_entity(scope, entity, actor_id=person.user.id, now=timezone.now())
    name = f"dossier-{entity.id.hex[:8]}.{suffix}"  # a browser's list of downloads outlives an erasure
    if suffix == "csv":
        return csv_download(COLUMNS, as_rows(everything), name)
    return download(orjson.dumps(everything, option=orjson.OPT_INDENT_2 | orjson.OPT_UTC_Z), name, "application/json")
