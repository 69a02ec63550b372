from collections import Counter
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from curation.administration.agents import holders_of
from curation.administration.kit import IdChoice, ask, done, name_field, way_back
from curation.forms import Form, offer
from curation.pages import Context, page, see_other, show, show_form, takes_forms
from curation.paging import page_of
from hyperstruck import grants, spaces
from hyperstruck.access import Person, Right
from hyperstruck.models import Role
from hyperstruck.organizations import members_of


class NameForm(Form):
    name = name_field()


class SpaceForm(NameForm):
    becomes_default = forms.BooleanField(
        label="Make it the default space",
        required=False,
        help_text="An agent that a key or a command makes goes into the default space.",
    )


class StewardForm(Form):
    curator = IdChoice()


@require_safe
@page
def space_list(request: HttpRequest, person: Person) -> HttpResponse:
    found = page_of(request, spaces.spaces_of(person))
    sizes = Counter(agent.space_id for agent in person.agents.values())
    held = grants.grants_on([space.id for space in found.rows])
    users = [member.user for member in members_of(person).filter(user__any=list(held))]
    rows = [
        (space, sizes[space.id], [user for user in users if Right.STEWARD in held[user.id].get(space.id, ())])
        for space in found.rows
    ]
    return show(request, person, "admin/spaces.html", {"page": found, "rows": rows})


@takes_forms
@page
def new_space(request: HttpRequest, person: Person) -> HttpResponse:
    person.require_admin()

    def act(values: Context) -> str:
        space = spaces.make_space(actor=person, name=values["name"])
        return done(request, f"{space.name} is made.", "space", space.id)

    notes = ["A space groups the agents that the same people look after, such as Finance or Support."]
    words = {"title": "Make a space", "notes": notes, "button": "Make the space"}
    return ask(request, person, NameForm.of(request), act, back=way_back("Spaces", "spaces"), **words)


@takes_forms
@page
def space_page(request: HttpRequest, person: Person, space_id: UUID) -> HttpResponse:
    space = spaces.access_space(person, space_id)

    def act(values: Context) -> str:
        spaces.change_space(actor=person, space_id=space_id, **values)
        return done(request, "The space is saved.", "space", space_id)

    holders = holders_of(person, [space_id])
    context = {
        "space": space,
        "agents": [agent for agent in person.agents.values() if agent.space_id == space_id],
        "holders": holders,
        "stewards": [each["user"] for each in holders if Right.STEWARD in each["rights"]],
    }
    form = (NameForm if space.is_default else SpaceForm).of(request, initial={"name": space.name})
    return show_form(request, person, "admin/space.html", form, act, context)


@takes_forms
@page
def add_steward(request: HttpRequest, person: Person, space_id: UUID) -> HttpResponse:
    space = spaces.access_space(person, space_id)
    person.require_fresh_sign_in()
    form, curators = StewardForm.of(request), members_of(person).filter(role=Role.CURATOR)
    offer(form, "curator", [("", "Choose one"), *((each.user_id, each.user.email) for each in curators)])

    def act(values: Context) -> str:
        grants.set_steward(actor=person, space_id=space_id, user_id=values["curator"], is_steward=True)
        return done(request, "The steward is added.", "space", space_id)

    notes = ["A steward curates and changes the space’s agents, and confirms their payment routes."]
    notes += [] if curators else ["Only a curator can be one, and there is none yet. Invite one under Members."]
    words = {"title": f"Add a steward of {space.name}", "notes": notes, "button": "Add the steward"}
    return ask(request, person, form, act, back=way_back(space.name, "space", space_id), **words)


@require_POST
@page
def remove_steward(request: HttpRequest, person: Person, space_id: UUID, user_id: UUID) -> HttpResponse:
    grants.set_steward(actor=person, space_id=space_id, user_id=user_id, is_steward=False)
    return see_other(done(request, "They are no longer a steward. Their other grants stay.", "space", space_id))


@takes_forms
@page
def remove_space(request: HttpRequest, person: Person, space_id: UUID) -> HttpResponse:
    space = spaces.access_space(person, space_id)

    def act(values: Context) -> str:
        spaces.remove_space(actor=person, space_id=space_id)
        return done(request, f"{space.name} is removed.", "spaces")

    notes = ["Its grants and its stewards’ rights go with it."]
    words = {"title": f"Remove {space.name}?", "notes": notes, "button": "Remove the space", "is_final": True}
    return ask(request, person, Form.of(request), act, back=way_back(space.name, "space", space_id), **words)
