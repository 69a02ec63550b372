"""What every signed-in page shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect, push_url

from curation.errors import error_page
from curation.forms import Listing
from hyperstruck.access import Person, Right, signed_in_person
from hyperstruck.errors import Forbidden, NotFound, Refusal
from hyperstruck.models import Agent
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope

Context = dict[str, Any]
Act = Callable[[Context], str | HttpResponse]

takes_forms = require_http_methods(["GET", "HEAD", "POST"])

# Each with the right, on any agent, that puts it in the header.
_SECTIONS = (
    ("/queue/", "Queue", Right.CURATE),
    ("/entities/", "Entities", Right.VIEW),
    ("/documents/", "Documents", Right.VIEW),
    ("/sources/", "Sources", Right.CURATE),
    ("/attributes/", "Attributes", Right.VIEW),
    ("/recall/", "Recall", Right.VIEW),
    ("/runs/", "Runs", Right.CURATE),
    ("/erasure/", "Erasure", Right.ERASE),
    ("/admin/", "Admin", Right.CHANGE),
)


# The refusals that a person can put right, and where.
_REMEDIES = {
    "sign_in_again": "account_reauthenticate",
    "second_factor_required": "second_factor",
    "no_organization": "account",
}


def page(
    view: Callable[..., HttpResponse], find_person: Callable[[HttpRequest], Person | None] = signed_in_person
) -> Callable[..., HttpResponse]:
    """Hands the view the signed-in person, and shows a refusal as a page."""

    @wraps(view)
    def signed_in(request: HttpRequest, **ids: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return leave_for(request, redirect_to_login(_way_back(request)).url)
        person = None
        try:
            person = find_person(request)
            response = view(request, person, **ids)
        except Refusal as refusal:
            if refusal.code in _REMEDIES:
                back = urlencode({"next": _way_back(request)})
                return leave_for(request, f"{reverse(_REMEDIES[refusal.code])}?{back}")
            response = error_page(request, refusal.status, str(refusal), frame_of(request, person))
        patch_vary_headers(response, ["HX-Request"])
        return response

    return signed_in


def show(
    request: HttpRequest, person: Person | None, template: str, context: Context, status: int = 200
) -> HttpResponse:
    response = render(request, template, frame_of(request, person) | context, status=status)
    is_a_visit = is_htmx(request) and request.method == "GET" and "HX-Boosted" in request.headers
    return push_url(response, request.get_full_path()) if is_a_visit else response


def show_form(
    request: HttpRequest,
    person: Person | None,
    template: str,
    form: BaseForm,
    act: Act,
    context: Context | Callable[[], Context],
) -> HttpResponse:
    """`act` takes a valid form's values and returns where to go next, or a page. A refusal is shown on the form.

    A `context` that is costly can be a function, which a success then never calls.
    """
    status = 422 if form.is_bound else 200
    if form.is_valid():
        try:
            outcome = act(form.cleaned_data)
            return see_other(outcome) if isinstance(outcome, str) else outcome
        except Refusal as refusal:
            if isinstance(refusal, Forbidden | NotFound):
                raise
            form.add_error(None, str(refusal))
            status = refusal.status
    return show(request, person, template, (context() if callable(context) else context) | {"form": form}, status)


def frame_of(request: HttpRequest, person: Person | None) -> Context:
    """What the header needs."""
    if not person:
        return {}
    sections = [
        (path, name, request.path.replace("/evidence/", "/entities/").startswith(path))
        for path, name, right in _SECTIONS
        if person.is_admin or person.agents_with(right)
    ]
    return {"person": person, "sections": sections}


def choose_agent(request: HttpRequest, person: Person, right: Right = Right.VIEW) -> Context:
    """For a list of one agent's: the one in the URL, else the last one chosen, else the first. There may be none."""
    asked, allowed = Listing.read(request.GET)["agent"], person.agents_with(right)
    if asked:
        person.require(right, asked)
        if request.session.get("agent") != str(asked):
            request.session["agent"] = str(asked)
    elif person.is_denied(right):
        raise Forbidden(f"You may not {right} any agent. Ask an admin for that right.")
    agents: list[Agent] = [person.agents[each] for each in allowed]
    last = UUID(request.session["agent"]) if "agent" in request.session else None
    return {"agents": agents, "agent": person.agents[last] if last in allowed else next(iter(agents), None)}


def curating(person: Person, agent_id: UUID | None) -> Scope:
    """The agent, or all that the person curates."""
    if agent_id:
        person.require(Right.CURATE, agent_id)
        return person.scope(Purpose.CURATE, (agent_id,))
    if person.is_denied(Right.CURATE):
        raise Forbidden("This page is for curators. Ask an admin for the right to curate an agent.")
    return person.scope(Purpose.CURATE, person.agents_with(Right.CURATE))


def see_other(url: str) -> HttpResponse:
    return HttpResponseRedirect(url, status=303)


def leave_for(request: HttpRequest, url: str) -> HttpResponse:
    """With a whole page load, also when htmx asks."""
    return HttpResponseClientRedirect(url) if is_htmx(request) else HttpResponseRedirect(url)


def is_htmx(request: HttpRequest) -> bool:
    return bool(request.htmx)  # type: ignore[attr-defined]


def _way_back(request: HttpRequest) -> str:
    """A form is not sent again: the person returns to the page that had it. Sign-in checks that the host is ours."""
    return request.get_full_path() if request.method == "GET" else request.headers.get("Referer", "/")
