"""What a version changed, and what vanished without being retired."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_safe

from claims.actions.retirements import retire_vanished
from claims.queues import lines_of
from claims.recall.citations import shown_units
from claims.recall.gists import gists_of, masked_labels, without_bank_codes
from claims.recall.readings import readings_of
from claims.recall.vanished import bars_to_retiring, vanished_from
from curation.decisions.asking import announce, ask_of
from curation.forms import Form
from curation.library.diff import stretches_on
from curation.library.frame import Notes, Place, frame_for, legible, progress_url, without_bars
from curation.pages import Context, curating, page, see_other, show, takes_forms
from documents import shelf
from documents.comparison import hunks_between
from documents.models import Document, Version
from documents.quotes import units_by_id
from hyperstruck.access import Person
from hyperstruck.errors import Forbidden, NotFound, Refusal
from hyperstruck.scope import Scope, scoped

CLAIMS_ON_A_PAGE = 25


class Seen(forms.Field):
    """Ticked boxes, each a claim's id and its line's revision."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[UUID, int]:
        try:
            pairs = [each.split(":") for each in value or ()]
            return {UUID(claim): int(revision[:9]) for claim, revision in pairs}
        except ValueError:
            raise forms.ValidationError("Each is a claim's id and a revision.") from None


class Retiring(Form):
    version = forms.UUIDField()
    claim = Seen(required=False)


@require_safe
@page
def show_changes(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID) -> HttpResponse:
    place = Place.read(request.GET)
    with scoped(person.viewing(agent_id)) as scope:
        document = shelf.access_document_by_id(scope, document_id)
        if not document.head_id:
            return see_other(progress_url(agent_id, [document_id]))
        opened = shelf.open_version(document, place["version"])
        context = frame_for(scope, person, document, "document_changes") | {"opened": opened}
        if opened.previous_id:
            before = Version.objects.select_related("text").get(id=opened.previous_id)
            context |= _difference(scope, before, opened.version, place["page"] or 1)
    return show(request, person, "documents/changes.html", context)


@takes_forms
@page
def show_vanished(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID) -> HttpResponse:
    viewing, number, refusal = curating(person, agent_id), Place.read(request.GET)["page"] or 1, None
    if request.method == "POST":
        ask, said = ask_of(request, person, agent_id), Retiring.read(request.POST)
        try:
            made = retire_vanished(ask=ask, document_id=document_id, version_id=said["version"], seen=said["claim"])
        except (Forbidden, NotFound):
            raise
        except Refusal as refused:
            refusal = refused
        else:
            announce(request, ask, made, f"Retired {len(made)} claim{pluralize(made)}.", back=request.path)
            return see_other(request.path)
    with scoped(viewing) as scope:
        document = shelf.access_document_by_id(scope, document_id)
        context = frame_for(scope, person, document, "document_vanished") | _vanished(scope, document, number)
    context |= {"refusal": refusal, "note": request.POST.get("note", "")}
    return show(request, person, "documents/vanished.html", context, refusal.status if refusal else 200)


def _difference(scope: Scope, before: Version, version: Version, number: int) -> Context:
    hunks = hunks_between(before.text_id, version.text_id)
    stretches, has_next = stretches_on(scope, before.text, version.text, hunks, number)
    return {
        "stretches": stretches,
        "page": {"number": number, "has_next": has_next},
        "added": sum(len(each.added) for each in hunks),
        "removed": sum(len(each.removed) for each in hunks),
        "scopes": list(map(legible, masked_labels(scope, version.complete_scopes).values())),
        "reading": readings_of(scope, [version.id]).get(version.id),
    }


def _vanished(scope: Scope, document: Document, number: int) -> Context:
    found = vanished_from(document, skip=(number - 1) * CLAIMS_ON_A_PAGE, limit=CLAIMS_ON_A_PAGE + 1)
    shown = dict(list(found.items())[:CLAIMS_ON_A_PAGE])
    gists, notes = gists_of(scope, shown), Notes(scope.agent_id)
    claims, words = [gists[each].claim for each in shown], shown_units(scope, units_by_id(list(shown.values())))
    words = without_bank_codes(words, gists.values())
    lines, bars = lines_of(scope, claims), bars_to_retiring(scope, document, claims)
    rows = [
        {
            "seen": f"{claim.id}:{lines[claim.line].revision}",
            "note": notes.on(gists[claim.id]),
            "words": without_bars(words[shown[claim.id]]),
            "bar": bars.get(claim.id),
        }
        for claim in claims
    ]
    return {
        "rows": rows,
        "may_retire": len(bars) < len(rows),
        "page": {"number": number, "has_next": len(found) > len(shown)},
    }
