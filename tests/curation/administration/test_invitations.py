import socket

import pytest
from django.core.management import call_command
from django.utils import timezone

from hyperstruck import invitations
from hyperstruck.errors import Conflict, Forbidden, NotFound
from hyperstruck.models import Invitation, Role, User
from tests.curation.administration.steps import (
    a_visitor,
    an_address,
    events,
    invite,
    is_let_in,
    link_in_mail,
    send,
    set_up_second_factor,
    sign_in,
)
from tests.markup import link_in, text_of
from tests.people import PASSWORD, Member, new_organization

NEW = {"name": "Omar Haddad", "password": "another long phrase"}


def followed(link):
    return invitations.follow(link.split("/")[-2], "")


@pytest.fixture
def outsider(agent):
    return Member(new_organization(), Role.ADMIN, agent).sign_in()


def test_a_link_is_stored_hashed_and_makes_one_member_once(org, agent, admin):
    email, visitor = an_address(), a_visitor()
    link = invite(admin, email.upper())
    assert link.split("/")[-2] not in str([list(Invitation.objects.values()), dict(admin.client.session)])
    assert "too common" in text_of(send(visitor, link, **NEW | {"password": "password1"}))
    held = followed(link)
    send(visitor, link, **NEW)
    assert visitor.get("/org/claims/quarantine").status_code == 200
    assert is_let_in(sign_in(email, NEW["password"]))
    assert (a_visitor().get(link).status_code, visitor.get(link).status_code) == (404, 303)
    with pytest.raises(NotFound):
        invitations.accept(held, User.objects.get(email=email))
    assert [each.detail for each in events(org, "invitation_accepted")] == ["curator"]


def test_a_link_stops_when_revoked_or_expired_and_a_reload_does_not_replace_it(org, admin):
    email = an_address()
    link = invite(admin, email)
    assert admin.submit("/admin/invitations/new/", email=email, role="viewer").status_code == 409
    assert a_visitor().get(link).status_code == 200
    admin.submit("/admin/members/", "Revoke")
    second = invite(admin, email)
    Invitation.objects.filter(email=email).update(expires_at=timezone.now())
    assert "Expired" in text_of(admin.get("/admin/members/"))
    assert [a_visitor().get(each).status_code for each in (link, second)] == [404, 404]
    assert a_visitor().get(invite(admin, email)).status_code == 200
    assert "already a member" in text_of(admin.submit("/admin/invitations/new/", email=admin.user.email, role="admin"))


def test_a_link_never_opens_an_account_that_exists(org, admin, outsider):
    link, visitor = invite(admin, outsider.user.email), a_visitor()
    visitor.post(link, NEW)
    assert not is_let_in(visitor)
    assert admin.client.post(link).status_code == 403
    with pytest.raises(Conflict):
        invitations.accept_with_new_account(followed(link), **NEW)
    assert not org.membership_set.filter(user=outsider.user).exists()

    back = send(visitor, link_in(visitor.get(link), "Sign in"), login=outsider.user.email, password=PASSWORD).url
    send(visitor, back, "Join")
    assert f"Curator of {org.name}" in text_of(visitor.get("/help/"))


def test_with_mail_only_the_mailed_link_makes_an_account(admin, outbox):
    email = an_address()
    link = invite(admin, email)
    for tried in (link, f"{link}?proof=é"):
        a_visitor().post(tried, NEW)
    with pytest.raises(Forbidden):
        invitations.accept_with_new_account(followed(link), **NEW)
    assert not User.objects.filter(email=email).exists()
    assert [message.to for message in outbox] == [[email]] * 3
    send(a_visitor(), link_in_mail(outbox[0]), **NEW)
    assert User.objects.get(email=email).is_email_proven


def test_an_invitation_outlives_a_mail_server_that_is_away(admin, outbox, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        made = admin.submit("/admin/invitations/new/", email=an_address(), role="viewer")
    assert "did not take the invitation" in text_of(made)
    assert "Works until" in text_of(admin.get("/admin/members/"))


def test_an_account_made_from_a_copied_link_gets_nothing_meant_for_the_address(org, admin, outsider, monkeypatch):
    email, squatter = an_address(), a_visitor()
    send(squatter, invite(outsider, email), **NEW)
    squatter = sign_in(email, NEW["password"])
    set_up_second_factor(squatter)
    invite(admin, email)
    assert org.name not in text_of(squatter.get("/accounts/"))

    monkeypatch.setenv("HYPERSTRUCK_PASSWORD", PASSWORD)
    call_command("addmember", email, f"--org={org.name}", "--role=admin")
    assert [is_let_in(each) for each in (squatter, sign_in(email, NEW["password"]))] == [False, False]
    assert is_let_in(sign_in(email))


def test_a_removed_member_cannot_return_by_a_link_from_before(org, admin, outsider):
    link = invite(admin, outsider.user.email)
    call_command("addmember", outsider.user.email, f"--org={org.name}", "--role=viewer")
    admin.submit(f"/admin/members/{outsider.user.id}/remove/")
    assert outsider.client.post(link).status_code == 404
