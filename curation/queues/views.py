"""The one page that shows every queue: its list, the evidence, and the decision."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from claims.models import Decision
from claims.sources import label_of
from claims.waiting import Selection, Waiting
from curation.decisions.asking import announce, ask_of
from curation.decisions.history import in_words, newest_first
from curation.forms import Form
from curation.pages import Context, curating, page, see_other, show, takes_forms
from curation.queues import conflicts, held, look_alikes, splits, unfiled
from curation.queues.cases import Case, Kind
from curation.queues.tabs import TITLES, tabs_of
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.scope import Scope, scoped

KINDS = (
    *(conflicts.PAYMENT_ROUTES, conflicts.PROTECTED_CHANGES, conflicts.CONFLICTING, held.HELD_CLAIMS),
    *(held.QUIETLY_HELD, unfiled.UNFILED_WORDINGS, splits.SPLIT_PROPOSALS, look_alikes.LOOK_ALIKE_PAIRS),
)
_LISTED_BEFORE, _LISTED_AFTER = 4, 20
_MOVED_ON = "This has changed since you saw it, so nothing was written. It is shown as it stands now."


class Filters(Form):
    agent = forms.UUIDField(required=False)
    source = forms.CharField(required=False, max_length=1000, strip=False)


@dataclass(frozen=True)
class _Filtered:
    """One queue as this request filters it."""

    kind: Kind
    scope: Scope
    selection: Selection
    path: str
    query: str

    @classmethod
    def of(cls, request: HttpRequest, person: Person, kind: Kind) -> "_Filtered":
        filters = Filters.read(request.GET)
        filters["source"] = filters["source"] if kind.queue.source else ""
        scope, query = curating(person, filters["agent"]), urlencode({k: v for k, v in filters.items() if v})
        selection = Selection(kind.queue, scope.agent_ids, filters["source"])
        return cls(kind, scope, selection, reverse(f"queue-{kind.queue.name}"), query and f"?{query}")

    def url_of(self, item: Waiting | None) -> str:
        return f"{self.path}{item.id}/{self.query}" if item else f"{self.path}{self.query}"


@require_safe
@page
def queue(request: HttpRequest, person: Person, kind: Kind) -> HttpResponse:
    return _show(request, person, _Filtered.of(request, person, kind), None, {})


@takes_forms
@page
def item(request: HttpRequest, person: Person, kind: Kind, item_id: UUID) -> HttpResponse:
    shown = _Filtered.of(request, person, kind)
    if request.method != "POST":
        return _show(request, person, shown, item_id, {})
    try:
        return see_other(_decide(request, person, shown, item_id))
    except NotFound:
        raise
    except Refusal as refusal:
        context = {"refusal": str(refusal), "note": request.POST.get("note", "")}
        return _show(request, person, shown, item_id, context, refusal.status)


def _decide(request: HttpRequest, person: Person, shown: _Filtered, item_id: UUID) -> str:
    with scoped(shown.scope):
        case = shown.kind.case(item_id)
        ask = ask_of(request, person, case.waiting.agent_id)
        choice = next((each for each in case.choices if each.value == request.POST.get("choice")), None)
        is_as_seen = case.is_open and (ask.revision or 0) == case.revision
        # A form that is sent twice reaches its action, which decides once.
        if not choice or not (is_as_seen or Decision.objects.filter(request_id=ask.request_id).exists()):
            raise Refusal("Choose one of the buttons. Nothing was written.") if is_as_seen else Conflict(_MOVED_ON)
    try:
        announce(request, ask, choice.act(ask), choice.done, back=shown.url_of(case.waiting))
    except Refusal as refusal:
        raise Conflict(_MOVED_ON) if refusal.code == "request_id_reused" else refusal from None
    with scoped(shown.scope):
        following = shown.selection.after(case.waiting, 1) or shown.selection.first(1)
    return shown.url_of(next(iter(following), None))


def _show(
    request: HttpRequest, person: Person, shown: _Filtered, item_id: UUID | None, context: Context, status: int = 200
) -> HttpResponse:
    agent_id = Filters.read(request.GET)["agent"]
    with scoped(shown.scope):
        case_id = item_id or next((each.id for each in shown.selection.first(1)), None)
        case = shown.kind.case(case_id) if case_id else None
        if case and case.is_open and case.queue != shown.kind.queue:  # a link from elsewhere need not know which
            shown = _Filtered.of(request, person, next(kind for kind in KINDS if kind.queue == case.queue))
        name, selection = shown.kind.queue.name, shown.selection
        tabs = tabs_of(selection.agent_ids, "held" if name == "quiet" else name)
        counted = None if selection.source else next((tab.number for tab in tabs if tab.name == name), None)
        context |= {
            "kind": shown.kind,
            "title": TITLES[name],
            "tabs": tabs,
            "total": selection.count() if counted is None else counted,
            "list_url": shown.url_of(None),
            "agents": [person.agents[each] for each in person.agents_with(Right.CURATE)],
            "agent": person.agents.get(agent_id),
            "source": selection.source and (label_of(selection.agent_ids, selection.source) or "this source"),
            "is_chosen": bool(item_id),
        }
        if case:
            context |= {"case": case, "owner": person.agents[case.waiting.agent_id], "url": shown.url_of(case.waiting)}
            context |= case.evidence(shown.scope) | _around(shown, case)
            context["may_decide"] = person.may(shown.kind.queue.right, case.waiting.agent_id)
            context["decisions"] = _decisions_on(case) if status == 409 or not case.is_open else []
        else:
            context["has_decided"] = Decision.objects.filter(agent__any=selection.agent_ids).exists()
    return show(request, person, "queue/queue.html", context, status)


def _around(shown: _Filtered, case: Case) -> dict[str, Any]:
    selection, here = shown.selection, case.waiting
    before = selection.before(here, _LISTED_BEFORE)[::-1]
    rest = selection.after(here, _LISTED_AFTER, or_itself=True)
    after, titles = (
        [each for each in rest if each.id != here.id],
        shown.kind.titles([each.id for each in before + rest]),
    )
    return {
        "listed": [
            (str(e.id), shown.url_of(e), *titles[e.id], e.id == here.id) for e in before + rest if e.id in titles
        ],
        "previous": before and shown.url_of(before[-1]),
        "next": after and shown.url_of(after[0]),
        "position": len(after) < len(rest)
        and 1 + (selection.count(before=here) if before[_LISTED_BEFORE - 1 :] else len(before)),
    }


def _decisions_on(case: Case) -> list[Any]:
    """Who changed what. An item is a claim, a line, or the subject of a decision."""
    own = case.waiting.id
    found = [*newest_first(claim_id=own)[:3], *newest_first(claim__line=own)[:3]]
    found += newest_first(claim=None, subject_id__any=[own, *case.also_about])[:3]
    found += newest_first(claim__line__any=case.also_about)[:3]
    return in_words(sorted({each.id: each for each in found}.values(), key=lambda each: each.at, reverse=True)[:3])
