from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from claims.actions.desk import Actor, Ask
from claims.actions.held import decide_held
from claims.models import Claim, Decision
from claims.queues import OLDEST_FIRST, access_claim_by_id, held_claims, lines_of, subject_name
from claims.recall.reveal import with_masks
from claims.rules.states import Standing
from claims.statements import statements_in
from curation.evidence import badge_of, evidence_for
from curation.forms import Form
from curation.pages import page, see_other, show
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, Forbidden
from hyperstruck.keyset import position_of, rows_after
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

_LISTED_BEFORE, _LISTED_AFTER = 8, 40
_NEWEST_FIRST = tuple(f"-{name}" for name in OLDEST_FIRST)


class QueueFilters(Form):
    agent = forms.UUIDField(required=False)
    quiet = forms.BooleanField(required=False)


class DecisionForm(Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in (Decision.Kind.RELEASE, Decision.Kind.REJECT)])
    request_id = forms.UUIDField()
    revision = forms.IntegerField()
    note = forms.CharField(required=False, max_length=2000)


@require_safe
@page
def held_queue(request: HttpRequest, person: Person, claim_id: UUID | None = None) -> HttpResponse:
    return _show_queue(request, person, claim_id, {})


@require_POST
@page
def decide(request: HttpRequest, person: Person, claim_id: UUID) -> HttpResponse:
    form = DecisionForm.read(request.POST)
    kind = Decision.Kind(form.pop("kind"))
    filters = QueueFilters.read(request.GET)
    try:
        with scoped(_curating(person, filters["agent"])) as scope:
            ask = Ask(Actor.of(person, access_claim_by_id(claim_id).agent_id), now=timezone.now(), **form)
            decide_held(ask=ask, claim_id=claim_id, kind=kind)
            claim = access_claim_by_id(claim_id)
            held = held_claims(scope, quiet=filters["quiet"])
            following = rows_after(held, OLDEST_FIRST, position_of(claim, OLDEST_FIRST)).first() or held.first()
    except Conflict as conflict:
        return _show_queue(request, person, claim_id, {"conflict": str(conflict), "note": form["note"]}, status=409)
    done = "Released" if kind == Decision.Kind.RELEASE else "Rejected"
    messages.success(request, f"{done} “{claim.attribute}” for {subject_name(claim)}.")
    url = reverse("held_claim", args=[following.id]) if following else reverse("queue")
    return see_other(f"{url}?{request.GET.urlencode()}".rstrip("?"))


def _curating(person: Person, agent_id: UUID | None) -> Scope:
    if agent_id:
        person.require(Right.CURATE, agent_id)
        return person.scope(Purpose.CURATE, (agent_id,))
    if person.is_denied(Right.CURATE):
        raise Forbidden("The queue is for curators. Ask an admin for the right to curate an agent.")
    return person.scope(Purpose.CURATE, person.agents_with(Right.CURATE))


def _show_queue(
    request: HttpRequest, person: Person, claim_id: UUID | None, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    filters = QueueFilters.read(request.GET)
    with scoped(_curating(person, filters["agent"])) as scope:
        held = held_claims(scope, quiet=filters["quiet"])
        counts = {"held": held_claims(scope).count(), "quiet": held_claims(scope, quiet=True).count()}
        context |= {
            "filters": filters,
            "counts": counts,
            "total": counts["quiet" if filters["quiet"] else "held"],
            "agents": [person.agents[each] for each in person.agents_with(Right.CURATE)],
            "is_chosen": bool(claim_id),
        }
        if claim := access_claim_by_id(claim_id) if claim_id else next(iter(with_masks(list(held[:1]))), None):
            context |= evidence_for(scope, claim) | _around(held, claim) | _choices(scope, claim)
            context["agent"] = person.agents[claim.agent_id]
        else:
            context["has_decided"] = Decision.objects.filter(agent__any=scope.agent_ids).exists()
        return show(request, person, "queue/queue.html", context, status)


def _around(held: QuerySet[Claim], claim: Claim) -> dict[str, Any]:
    position = position_of(claim, OLDEST_FIRST)
    older = rows_after(held, _NEWEST_FIRST, position)
    before = list(older[:_LISTED_BEFORE])[::-1]
    after = list(rows_after(held, OLDEST_FIRST, position)[:_LISTED_AFTER])
    itself = list(held.filter(id=claim.id))
    return {
        "listed": [(each, subject_name(each)) for each in before + itself + after],
        "previous": before[-1] if before else None,
        "next": after[0] if after else None,
        "position": older.count() + 1 if itself else None,
    }


def _choices(scope: Scope, claim: Claim) -> dict[str, Any]:
    line = lines_of(scope, [claim]).get(claim.line)
    return {
        "badge": badge_of(claim),
        "statements": statements_in(line.item) if line and line.item else [],
        "revision": line.revision if line else None,
        "is_open": claim.standing == Standing.HELD and not claim.ended_at,
        "request_id": uuid4(),
    }
