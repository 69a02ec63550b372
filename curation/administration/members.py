from uuid import UUID

from allauth.mfa.models import Authenticator
from django import forms
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from curation.administration.kit import ask, done, explained, way_back
from curation.forms import Form, Listing, offer
from curation.pages import Context, page, see_other, show, takes_forms
from curation.paging import page_of
from hyperstruck import grants, members
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, Refusal
from hyperstruck.invitations import open_invitations
from hyperstruck.models import Membership, Role, Space
from hyperstruck.organizations import access_member, members_of, roles_given_by
from hyperstruck.second_factor import has_second_factor

_ROLES = {
    Role.VIEWER: "Reads what is in use, for the agents granted. Sees no held claims and no personal values.",
    Role.CURATOR: "Decides on claims for the agents granted. Can be given more rights, or made a steward.",
    Role.ADMIN: "Does everything with every agent, and manages keys and every member but owners.",
    Role.OWNER: "Is an admin who also makes and changes owners.",
}


class RoleForm(Form):
    role = forms.TypedChoiceField(coerce=Role, widget=forms.RadioSelect)

    def __init__(self, data: Context | None, person: Person, initial: Context) -> None:
        super().__init__(data, initial=initial)
        given = roles_given_by(person.membership)
        offer(self, "role", explained((role, role.label, about) for role, about in _ROLES.items() if role in given))


class RemovalForm(Form):
    keys = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=explained(
            [
                ("revoke", "Revoke them", "Programs that use them stop until they have new keys."),
                ("keep", "Keep them", "Anyone who copied one can still use it."),
            ]
        ),
    )


@require_safe
@page
def member_list(request: HttpRequest, person: Person) -> HttpResponse:
    found = members_of(person).annotate(has_second_factor=Exists(Authenticator.objects.filter(user=OuterRef("user"))))
    if words := Listing.read(request.GET)["q"]:
        found = found.filter(Q(user__email__icontains=words) | Q(user__name__icontains=words))
    context = {"page": page_of(request, found), "q": words, "invitations": open_invitations(person)}
    return show(request, person, "admin/members.html", context | {"now": timezone.now()})


@require_safe
@page
def member_page(request: HttpRequest, person: Person, user_id: UUID) -> HttpResponse:
    member = access_member(person, user_id)
    rows, _ = _access_rows(person, member)
    context = {
        "member": member,
        "about_role": _ROLES[Role(member.role)],
        "rows": [row for row in rows if row["held"]],
        "may_touch": members.may_touch(person, member),
        "has_second_factor": has_second_factor(member.user),
        "why_not_reset": members.why_not_reset(person, member),
    }
    return show(request, person, "admin/member.html", context)


@takes_forms
@page
def change_role(request: HttpRequest, person: Person, user_id: UUID) -> HttpResponse:
    member = members.member_to_change(person, user_id)

    def act(values: Context) -> str:
        members.change_role(actor=person, user_id=user_id, role=values["role"])
        message = f"The role of {member.user} is now {values['role']}."
        return (
            done(request, message, "account")
            if member.user == person.user
            else done(request, message, "member", user_id)
        )

    form = RoleForm.of(request, person=person, initial={"role": member.role})
    notes = [
        "Grants and open invitations that the new role does not allow are withdrawn. Keys that they made go on working."
    ]
    words = {"title": f"Change the role of {member.user}", "notes": notes, "button": "Change the role"}
    return ask(request, person, form, act, back=way_back(member.user, "member", user_id), **words)


@takes_forms
@page
def member_access(request: HttpRequest, person: Person, user_id: UUID) -> HttpResponse:
    member = members.member_to_change(person, user_id)
    error, status = "", 200
    if request.method == "POST":
        try:
            wanted, revision = _ticked(request), request.POST.get("revision", "")
            grants.set_grants(actor=person, user_id=user_id, wanted=wanted, revision=revision)
            return see_other(done(request, f"The access of {member.user} is saved.", "member", user_id))
        except Conflict as conflict:
            error, status = str(conflict), conflict.status
    rows, revision = _access_rows(person, member)
    rights = [right.value for right in grants.grantable(member.role, Space())]
    context = {"member": member, "rows": rows, "rights": rights, "revision": revision, "error": error}
    return show(request, person, "admin/access.html", context, status)


@takes_forms
@page
def remove_member(request: HttpRequest, person: Person, user_id: UUID) -> HttpResponse:
    member = members.member_to_change(person, user_id)
    labels = list(members.keys_made_by(person, user_id).values_list("label", flat=True))
    form = (RemovalForm if labels else Form).of(request)
    if labels:
        form.fields["keys"].label = f"The keys that they made: {', '.join(labels)}"

    def act(values: Context) -> str:
        members.remove_member(actor=person, user_id=user_id, revokes_keys=values.get("keys") == "revoke")
        return done(request, f"{member.user} is removed.", "account" if member.user == person.user else "members")

    notes = ["They lose access at once, with their grants and the invitations that they made. Their decisions stay."]
    words = {"title": f"Remove {member.user}?", "notes": notes, "button": "Remove the member", "is_final": True}
    return ask(request, person, form, act, back=way_back(member.user, "member", user_id), **words)


@takes_forms
@page
def reset_second_factor(request: HttpRequest, person: Person, user_id: UUID) -> HttpResponse:
    member = members.member_to_change(person, user_id)

    def act(values: Context) -> str:
        members.reset_second_factor(actor=person, user_id=user_id)
        return done(request, f"The second factor of {member.user} is reset.", "member", user_id)

    notes = [
        "Their app’s codes and their recovery codes stop working. Whoever has their password can then set up another.",
        "Make sure that the request is theirs: ask in person, or call a number that you already have.",
    ]
    words = {"title": f"Reset the second factor of {member.user}?", "button": "Reset it", "is_final": True}
    back = way_back(member.user, "member", user_id)
    return ask(request, person, Form.of(request), act, back=back, notes=notes, **words)


def _access_rows(person: Person, member: Membership) -> tuple[list[Context], str]:
    places = grants.places_of(person)
    held = grants.grants_on(places, member.user_id)[member.user_id]
    rows = [
        {
            "id": str(place_id),
            "name": place.name,
            "is_space": isinstance(place, Space),
            "held": grants.in_order(held.get(place_id, ())),
            "grantable": grants.in_order(grants.grantable(member.role, place)),
        }
        for place_id, place in places.items()
    ]
    return rows, grants.revision_of(held)


def _ticked(request: HttpRequest) -> grants.Grants:
    wanted: grants.Grants = {}
    for right in Right:
        try:
            for place_id in request.POST.getlist(right):
                wanted.setdefault(UUID(place_id), set()).add(right)
        except ValueError:
            raise Refusal(f"{right}: Enter the id of a space or an agent.") from None
    return wanted
