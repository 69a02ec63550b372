from uuid import UUID

from allauth.core import ratelimit
from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from curation.administration.kit import IdChoice, ask, done, open_page, password_field, way_back
from curation.administration.members import RoleForm
from curation.forms import Form, offer
from curation.pages import Context, page, see_other, show, show_form, takes_forms
from hyperstruck import invitations
from hyperstruck.access import Person
from hyperstruck.accounts import sign_in_new_account
from hyperstruck.errors import Refusal, TooMany
from hyperstruck.models import Membership, User
from hyperstruck.spaces import spaces_of


class InvitationForm(RoleForm):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "off"}))
    space = IdChoice(
        label="Space to start in",
        required=False,
        help_text="A curator can curate its agents, and a viewer can view them. Admins and owners need none.",
    )
    field_order = ["email", "role", "space"]


class NewAccountForm(Form):
    name = forms.CharField(label="Your name", max_length=200, widget=forms.TextInput({"autocomplete": "name"}))
    password = password_field("Choose a password")


@takes_forms
@page
def invite(request: HttpRequest, person: Person) -> HttpResponse:
    spaces = spaces_of(person)
    person.require_fresh_sign_in()
    form = InvitationForm.of(request, person=person, initial={"space": spaces[0].id})
    offer(form, "space", [*((each.id, each.name) for each in spaces), ("", "None yet")])

    def act(values: Context) -> HttpResponse:
        wanted = {"email": values["email"], "role": values["role"], "space_id": values["space"]}
        invitation, token = invitations.invite(actor=person, **wanted)
        url = _url_of(request, token)
        context = {"invitation": invitation, "url": url, "is_mailed": invitations.mail_invitation(invitation, url)}
        return show(request, person, "admin/invited.html", context | {"sends_mail": settings.SENDS_MAIL})

    notes = [f"They get a link that works once, for {invitations.DAYS} days."]
    words = {"title": "Invite someone", "notes": notes, "button": "Make the invitation"}
    return ask(request, person, form, act, back=way_back("Members", "members"), **words)


@require_POST
@page
def revoke_invitation(request: HttpRequest, person: Person, invitation_id: UUID) -> HttpResponse:
    invitation = invitations.revoke_invitation(actor=person, invitation_id=invitation_id)
    return see_other(done(request, f"The invitation of {invitation.email} is revoked.", "members"))


@takes_forms
@open_page
def invitation_page(request: HttpRequest, token: str) -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    if user and invitations.was_accepted_by(token, user):
        return see_other(reverse("home"))
    link = invitations.follow(token, request.GET.get("proof", ""))
    step = _step_of(link, user)

    def act(values: Context) -> str:
        if user:
            return _welcome(request, invitations.accept(link, user))
        if step == "open_the_mail":
            return _mail_again(request, link, token)
        membership = invitations.accept_with_new_account(link, name=values["name"], password=values["password"])
        sign_in_new_account(request, membership.user)
        return _welcome(request, membership)

    # Nothing but a sign-in opens an account that exists.
    form = Form() if step == "sign_in" else (NewAccountForm if step == "make_account" else Form).of(request)
    return show_form(request, None, "account/invitation.html", form, act, {"invitation": link.invitation, "step": step})


def _step_of(link: invitations.Link, user: User | None) -> str:
    if user:
        return "join" if user.email == link.invitation.email else "sign_out"
    if link.has_account:
        return "sign_in"
    return "make_account" if link.may_make_account else "open_the_mail"


def _welcome(request: HttpRequest, membership: Membership) -> str:
    request.session["organization"] = str(membership.organization_id)
    return done(request, f"You have joined {membership.organization.name}.", "home")


def _mail_again(request: HttpRequest, link: invitations.Link, token: str) -> str:
    if not ratelimit.consume(request, action="reset_password", key=link.invitation.email):
        raise TooMany("It has been sent several times. Wait a minute.")
    if not invitations.mail_invitation(link.invitation, _url_of(request, token)):
        raise Refusal("The mail server did not take it. Tell whoever invited you.")
    messages.success(request, "It is on its way.")
    return request.path


def _url_of(request: HttpRequest, token: str) -> str:
    return request.build_absolute_uri(reverse("invitation", args=[token]))
