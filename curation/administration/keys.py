from collections.abc import Callable
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from curation.administration.kit import Once, ask, done, explained, name_field, require_some_agent, way_back
from curation.forms import Form, Listing, offer
from curation.pages import Context, page, show, takes_forms
from curation.paging import page_of
from hyperstruck import keys
from hyperstruck.access import Person
from hyperstruck.errors import Conflict, Forbidden
from hyperstruck.models import Agent, ApiKey, User

_ALL = "all"
_SCOPES = {
    "agents:read": ("Recall", "Get the facts for a goal, see a run’s status and list agents."),
    "agents:write": ("Report", "Report runs and upload documents. A key for all agents can also make agents."),
    "claims:read": ("Look up", "Search and read claims, entities and documents, and bind or check a value."),
    "claims:correct": ("Correct", "Give verdicts and corrections on lines that are not protected."),
    "claims:curate": (
        "Curate",
        "See and decide on held claims and every end user’s. With Report, also reveal and erase. Not for an agent.",
    ),
}


class KeyForm(Once):
    label = name_field(help_text="Where it will be used, so that you know later which one to revoke.")
    agent = forms.ChoiceField()
    scopes = forms.MultipleChoiceField(
        label="What it may do",
        widget=forms.CheckboxSelectMultiple,
        initial=keys.DEFAULT_SCOPES,
        choices=explained((scope, f"{_SCOPES[scope][0]} ({scope})", _SCOPES[scope][1]) for scope in keys.SCOPES),
        help_text="An agent needs the first three. No key can confirm a payment route or lift a protection.",
    )

    def __init__(self, data: Context | None, person: Person, agent_id: UUID | None) -> None:
        super().__init__(data, initial={"agent": agent_id})
        choices = [(str(each.id), each.name) for each in person.agents.values() if keys.may_issue(person, each.id)]
        offer(self, "agent", choices + [(_ALL, "All agents, and any made later")] * person.is_admin)


def key_rows(person: Person, found: list[ApiKey]) -> list[Context]:
    makers = User.objects.filter(id__any=[key.created_by for key in found if key.created_by]).in_bulk()
    return [
        {
            "key": key,
            "agent": person.agents.get(key.agent_id) if key.agent_id else None,
            "maker": makers.get(key.created_by),
            "scopes": [words for scope, (words, _) in _SCOPES.items() if scope in key.scopes],
        }
        for key in found
    ]


def shown_once(
    request: HttpRequest, person: Person, make: Callable[[], tuple[Agent | None, str]], may_report: bool = True
) -> str | HttpResponse:
    """The key is in the answer to the form and nowhere else, so there is no redirect."""
    try:
        agent, token = make()
    except Conflict as sent_again:
        return done(request, str(sent_again), "keys")
    return show(request, person, "admin/key_made.html", {"agent": agent, "token": token, "may_report": may_report})


@require_safe
@page
def key_list(request: HttpRequest, person: Person) -> HttpResponse:
    require_some_agent(person)
    are_revoked = "revoked" in request.GET
    found = page_of(request, keys.keys_of(person).filter(revoked_at__isnull=not are_revoked))
    context = {"page": found, "rows": key_rows(person, found.rows), "are_revoked": are_revoked}
    return show(request, person, "admin/keys.html", context | {"may_issue": _may_issue_any(person)})


@takes_forms
@page
def new_key(request: HttpRequest, person: Person) -> HttpResponse:
    if asked := Listing.read(request.GET)["agent"]:
        keys.require_may_issue(person, asked)
    if not _may_issue_any(person):
        raise Forbidden("Making a key needs the change and curate rights on an agent. Ask an admin.")
    person.require_fresh_sign_in()

    def make(values: Context) -> tuple[Agent | None, str]:
        agent = None if values["agent"] == _ALL else person.agents[UUID(values["agent"])]
        wanted = {name: values[name] for name in ("label", "scopes", "request_id")}
        return agent, keys.issue_key(actor=person, agent_id=agent.id if agent else None, **wanted)

    def act(values: Context) -> str | HttpResponse:
        return shown_once(request, person, lambda: make(values), "agents:write" in values["scopes"])

    form = KeyForm.of(request, person=person, agent_id=asked)
    return ask(request, person, form, act, title="Make a key", button="Make the key", back=way_back("Keys", "keys"))


@takes_forms
@page
def revoke_key(request: HttpRequest, person: Person, key_id: UUID) -> HttpResponse:
    key = keys.access_key(person, key_id)

    def act(values: Context) -> str:
        keys.revoke_key(actor=person, key_id=key.id)
        return done(request, f"{key.label} is revoked.", "keys")

    notes = ["Its next call will be refused. What it has reported stays. This cannot be undone."]
    words = {"title": f"Revoke {key.label}?", "notes": notes, "button": "Revoke the key", "is_final": True}
    return ask(request, person, Form.of(request), act, back=way_back("Keys", "keys"), **words)


def _may_issue_any(person: Person) -> bool:
    return person.is_admin or any(keys.may_issue(person, each) for each in person.agents)
