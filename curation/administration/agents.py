from collections import Counter
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from curation.administration.keys import key_rows, shown_once
from curation.administration.kit import IdChoice, Once, ask, done, explained, name_field, require_some_agent, way_back
from curation.forms import Form, offer
from curation.pages import Context, page, show, show_form, takes_forms
from curation.paging import page_of
from hyperstruck import agents, grants, keys
from hyperstruck.access import Person, Right
from hyperstruck.models import Space
from hyperstruck.organizations import members_of
from hyperstruck.spaces import spaces_of

_MOST_KEYS_SHOWN = 25
_REACHABLE = (
    ("hold", "Hold them", "Each waits in the queue until a person releases it."),
    ("look_up", "Let the agent look them up", "They are reference material at once. They still never steer a run."),
)


class InSpace(Form):
    space = IdChoice(help_text="Its stewards, and everyone with a grant on it, get the agent too.")

    def __init__(self, data: Context | None, spaces: list[Space], space_id: UUID) -> None:
        super().__init__(data, initial={"space": space_id})
        offer(self, "space", [(each.id, each.name) for each in spaces])


class AgentForm(Once, InSpace):
    name = name_field(help_text="Your code sends it as agent_name, such as accounts-payable.")
    field_order = ["name", "space"]


class SettingsForm(Form):
    name = name_field(help_text="Callers send it as agent_name, so change it in their code at the same time.")
    reachable_claims = forms.ChoiceField(
        label="Claims that anyone could have written",
        help_text="Such as those from the web or from incoming mail. A change applies to claims that arrive after it.",
        widget=forms.RadioSelect,
        choices=explained(_REACHABLE),
    )


@require_safe
@page
def agent_list(request: HttpRequest, person: Person) -> HttpResponse:
    require_some_agent(person)
    found = page_of(request, [person.agents[each] for each in person.agents_with(Right.CHANGE)])
    live = Counter(keys.keys_of(person).filter(revoked_at=None).values_list("agent_id", flat=True))
    rows = [(agent, live[agent.id]) for agent in found.rows]
    return show(request, person, "admin/agents.html", {"page": found, "rows": rows})


@takes_forms
@page
def new_agent(request: HttpRequest, person: Person) -> HttpResponse:
    spaces = spaces_of(person)
    person.require_fresh_sign_in()
    form = AgentForm.of(request, spaces=spaces, space_id=spaces[0].id)
    if len(spaces) == 1:
        form.fields["space"].widget = forms.HiddenInput()

    def act(values: Context) -> str | HttpResponse:
        wanted = {"name": values["name"], "space_id": values["space"], "request_id": values["request_id"]}
        return shown_once(request, person, lambda: agents.make_agent(actor=person, **wanted))

    notes = ["Each agent has a memory of its own. Its first key is made with it, and is on the next page."]
    words = {"title": "Make an agent", "notes": notes, "button": "Make the agent and its key"}
    return ask(request, person, form, act, back=way_back("Agents", "agents"), **words)


@takes_forms
@page
def agent_settings(request: HttpRequest, person: Person, agent_id: UUID) -> HttpResponse:
    agent = agents.access_agent(person, agent_id)

    def act(values: Context) -> str:
        looks_up = values["reachable_claims"] == "look_up"
        agents.change_agent(actor=person, agent_id=agent_id, name=values["name"], looks_up=looks_up)
        return done(request, "The settings are saved.", "agent_settings", agent_id)

    initial = {"name": agent.name, "reachable_claims": "look_up" if agent.looks_up else "hold"}
    live = list(keys.keys_of(person).filter(agent_id=agent_id, revoked_at=None)[: _MOST_KEYS_SHOWN + 1])
    context = {
        "agent": agent,
        "rows": key_rows(person, live[:_MOST_KEYS_SHOWN]),
        "has_more_keys": len(live) > _MOST_KEYS_SHOWN,
        "may_issue": keys.may_issue(person, agent_id),
        "may_export": person.may(Right.CURATE, agent_id),
        "may_erase": person.may(Right.ERASE, agent_id),
        "holders": holders_of(person, [agent.id, agent.space_id]) if person.is_admin else [],
    }
    return show_form(request, person, "admin/agent.html", SettingsForm.of(request, initial=initial), act, context)


@takes_forms
@page
def move_agent(request: HttpRequest, person: Person, agent_id: UUID) -> HttpResponse:
    agent = agents.access_agent(person, agent_id)
    form = InSpace.of(request, spaces=spaces_of(person), space_id=agent.space_id)
    person.require_fresh_sign_in()

    def act(values: Context) -> str:
        agents.move_agent(actor=person, agent_id=agent_id, space_id=values["space"])
        return done(request, f"{agent.name} is moved.", "agent_settings", agent_id)

    notes = [f"People who reach it only through {agent.space.name} lose it. Its claims, keys and own grants stay."]
    words = {"title": f"Move {agent.name}", "notes": notes, "button": "Move the agent"}
    return ask(request, person, form, act, back=way_back(agent.name, "agent_settings", agent_id), **words)


def holders_of(person: Person, place_ids: list[UUID]) -> list[Context]:
    """The members who have a grant on any of the places."""
    held = grants.grants_on(place_ids)
    return [
        {"user": member.user, "rights": grants.in_order(set().union(*held[member.user_id].values()))}
        for member in members_of(person).filter(user__any=list(held))
    ]
