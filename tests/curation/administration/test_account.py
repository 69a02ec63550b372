import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session

from hyperstruck.errors import CannotStart
from hyperstruck.settings import accounts
from tests.curation.administration.steps import (
    a_visitor,
    an_address,
    asks_to_sign_in_again,
    code_from,
    events,
    grow_stale,
    is_let_in,
    link_in_mail,
    send,
    set_up_second_factor,
    sign_in,
    spaces,
    text_at,
)
from tests.markup import link_in, text_of
from tests.people import PASSWORD, code

OTHER = "another long phrase"


def require(admin, rule="required"):
    return admin.submit("/admin/organization/second-factor/", rule=rule)


def with_code(email, typed):
    visitor = sign_in(email)
    send(visitor, visitor.answer.url, code=typed)
    return visitor


def test_a_password_change_needs_the_old_one_and_ends_other_sessions(org, curator):
    here = sign_in(curator.user.email)
    assert send(here, "/accounts/password/", password="a guess", new_password=OTHER).status_code == 422
    send(here, "/accounts/password/", password=PASSWORD, new_password=OTHER)
    assert [is_let_in(each) for each in (here, curator.client, sign_in(curator.user.email, OTHER))] == [1, 0, 1]
    assert [len(events(org, kind)) for kind in ("sign_in_failed", "password_changed", "signed_in")] == [1, 1, 2]


def test_a_mailed_reset_works_once_tells_nobody_who_has_an_account_and_keeps_the_second_factor(admin, outbox):
    secret, visitor = set_up_second_factor(admin.client)[0], a_visitor()
    page = link_in(visitor.get("/accounts/login/"), "Forgot")
    assert len({send(visitor, page, email=each).url for each in (an_address(), admin.user.email)}) == 1
    (link,) = map(link_in_mail, outbox)
    saved = send(visitor, visitor.get(link).url, password1=OTHER, password2=OTHER)
    assert "is changed" in text_of(visitor.get(saved.url))
    assert "has been used" in text_of(a_visitor().get(link))
    again = sign_in(admin.user.email, OTHER)
    assert not any(map(is_let_in, (visitor, again, admin.client)))
    send(again, again.answer.url, code=code_from(secret, 1))
    assert is_let_in(again)


def test_a_second_factor_is_sealed_and_each_code_works_once(org, curator):
    client, email = sign_in(curator.user.email), curator.user.email
    assert send(client, "/accounts/second-factor/", code="000").status_code == 422
    pending = Session.objects.get(pk=client.session.session_key).get_decoded()
    secret, codes = set_up_second_factor(client)
    stored = str([pending, list(Authenticator.objects.filter(user=curator.user).values())])
    assert not [each for each in (secret.replace(" ", ""), *codes) if each in stored]

    typed = code_from(secret, 1)
    assert [is_let_in(with_code(email, each)) for each in (typed, typed, codes[0], codes[0])] == [1, 0, 1, 0]
    assert "9 recovery codes left" in text_of(client.get("/accounts/"))
    renewed = text_at(send(client, "/accounts/second-factor/codes/"), "codes").split()
    assert [is_let_in(with_code(email, each)) for each in (codes[1], renewed[1])] == [False, True]
    assert len(events(org, "recovery_code_used")) == 2


def test_guessing_codes_is_stopped(admin):
    secret, visitor = set_up_second_factor(admin.client)[0], sign_in(admin.user.email)
    for guess in ("1", "2", "3", "4", "5", code_from(secret, 1)):
        answer = send(visitor, visitor.answer.url, code=guess)
    assert "Too many" in text_of(answer)


def test_a_required_second_factor_guards_pages_and_the_api_but_not_keys(agent, admin, curator):
    assert "your own second factor first" in text_of(require(admin))
    set_up_second_factor(admin.client)
    require(admin)
    earlier, client = sign_in(curator.user.email), sign_in(curator.user.email)
    assert client.get("/help/").url == "/accounts/second-factor/?next=%2Fhelp%2F"
    assert code(client.get("/agents")) == (403, "second_factor_required")
    assert agent.get("/agents").status_code == 200

    secret, _ = set_up_second_factor(client)
    assert (is_let_in(client), client.get("/agents").status_code) == (True, 200)
    # A session that has shown only the password can neither get in nor take the factor away.
    for url in ("/help/", "/accounts/second-factor/remove/", "/accounts/second-factor/codes/"):
        assert "Type your code" in text_of(earlier.get(url, follow=True))
    assert send(earlier, "/accounts/reauthenticate/code/?next=/help/", code=code_from(secret, 1)).url == "/help/"
    assert is_let_in(earlier)

    send(client, "/accounts/second-factor/remove/")
    set_up_second_factor(client)
    assert (is_let_in(client), is_let_in(earlier)) == (True, False)
    require(admin, "optional")
    assert is_let_in(earlier)


def test_sensitive_acts_need_a_sign_in_from_the_last_five_minutes(org, agent, admin, curator):
    set_up_second_factor(admin.client)
    grow_stale(admin.client)
    member, space = f"/admin/members/{curator.user.id}", f"/admin/spaces/{spaces(org)['General'].id}"
    urls = [f"{member}/{part}/" for part in ("role", "access", "remove", "second-factor")]
    urls += ["/admin/agents/new/", "/admin/keys/new/", "/admin/invitations/new/", f"/admin/agents/{agent.id}/move/"]
    urls += [f"{space}/stewards/", f"{space}/stewards/{curator.user.id}/remove/", "/admin/audit/export/"]
    urls += ["/admin/organization/second-factor/", "/accounts/second-factor/remove/", "/accounts/second-factor/codes/"]
    assert [url for url in urls if not asks_to_sign_in_again(admin.client.post(url, {"file_type": "csv"}))] == []
    assert admin.submit(admin.get(urls[0]).url, password=PASSWORD).url == urls[0]
    assert admin.get(urls[0]).status_code == 200
    assert [each.detail for each in events(org, "signed_in_again")] == ["a password"]


def test_a_sign_in_leads_back_only_to_this_server(admin):
    asked = ("http://[", "//elsewhere.example", "http://localhost:1/", "http://testserver/admin/")
    assert [admin.get("/accounts/login/", next=each).url for each in asked] == ["/", "/", "/", asked[-1]]


def test_settings_that_cannot_work_stop_the_start():
    mail = accounts.mail_settings("smtp+tls://mei:secret@mail.example.com:587", "memory@example.com")
    assert (mail["EMAIL_HOST"], mail["EMAIL_PORT"], mail["EMAIL_USE_TLS"]) == ("mail.example.com", 587, True)
    for url, sender in (("mail.example.com", "memory@example.com"), ("smtp://mail.example.com", "")):
        with pytest.raises(CannotStart, match="HYPERSTRUCK_EMAIL_FROM"):
            accounts.mail_settings(url, sender)
    for issuer, secret, cause in (("https://id.example.com", "", "all three"), ("http://id.example.com", "s", "https")):
        with pytest.raises(CannotStart, match=cause):
            accounts.oidc_providers(issuer=issuer, client_id="c", client_secret=secret, name="")
