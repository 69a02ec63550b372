"""Confirming a payment route by a call-back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from claims.actions.routes import MOST_MISMATCHES
from hyperstruck.models import AuditEvent, Role
from tests.markup import form_in, text_of
from tests.people import PASSWORD, Member, ok
from tests.steps import ASHGROVE, crm, erp, step

OLD, NEW = ("062-000", "55104410"), ("733-100", "90218765")
IBAN = "DE89370400440532013000"


def account(route, **more):
    return {"bsb": route[0], "account_number": route[1], **more}


def mail(result, company=ASHGROVE):
    return step("read_inbox", {"company": company}, result, "company", source_id="a@x.example", channel="email")


def page_of(member, route):
    return member.follow("/queue/routes/", f"Check Ends {route[1][-4:]}")


def call(route, **more):
    said = {"answered_by": "Ann Lee", "called_at": f"{timezone.now():%Y-%m-%dT%H:%M}", "number_from": "The contract"}
    return said | {"bank_code": route[0], "number": route[1]} | more


def confirm(member, route, heard=None, **more):
    return member.submit(page_of(member, route), "Confirm", **call(heard or route, **more))


def may_pay(agent, route, entity=ASHGROVE):
    return agent.check("payment route", " ".join(route), entity)


@pytest.fixture
def changed(agent, steward):
    """A confirmed route, and an outsider's mail with another."""
    agent.run(crm({"phone": "03 5550 0142"}))
    agent.run(erp(account(OLD)))
    confirm(steward, OLD, called="elsewhere")
    agent.run(mail(account(NEW, phone="03 5550 0666")))


def test_typing_what_was_heard_confirms_an_outsiders_route_and_ends_the_last(agent, steward, changed):
    assert (may_pay(agent, OLD), may_pay(agent, NEW)) == (True, False)
    contact = agent.line("phone")["current"]["id"]
    reply = confirm(steward, NEW, ("733 100", " 9021-8765 "), called=contact, note="They said 9021 8765")
    assert "Confirmed Ends 8765" in steward.read(reply.url)
    assert (may_pay(agent, OLD), may_pay(agent, NEW)) == (False, True)
    history = steward.read("/queue/decided/")
    assert "Ann Lee answered on 25 November 2026" in history
    assert "on the phone on record. They said Ends 8765" in history


def test_the_page_shows_the_difference_and_an_earlier_number_but_no_details(steward, changed):
    said = steward.read(page_of(steward, NEW))
    assert "Bank code Hidden Different Account Ends 4410 Ends 8765 Different" in said
    assert "03 5550 0142 (phone)" in said
    assert "03 5550 0666 (" not in said
    assert "Recently changed" in said
    for page in (said, steward.read("/queue/routes/")):
        assert not any(detail in page for detail in (*OLD, *NEW))


def test_a_number_that_came_with_the_route_or_after_it_is_not_offered(agent, steward):
    agent.run(erp(account(OLD, phone="03 5550 0142")))
    agent.run(crm({"mobile": "0491 570 156"}))
    said = steward.read(page_of(steward, OLD))
    assert ("No phone number was on record" in said, "This is the first route" in said) == (True, True)
    reply = confirm(steward, OLD, number_from="")
    assert (reply.status_code, may_pay(agent, OLD)) == (422, False)


def test_a_long_known_number_is_not_flagged_and_stays_on_offer_when_a_forger_replaces_it(agent, steward, monkeypatch):
    now = timezone.now
    with monkeypatch.context() as earlier:
        earlier.setattr(timezone, "now", lambda: now() - timedelta(days=200))
        agent.run(crm({"phone": "03 5550 0142"}))
    agent.run(crm({"phone": "03 5550 0666"}))
    agent.run(mail(account(NEW)))
    old, new = steward.read(page_of(steward, NEW)).split("03 5550 0666")[:2]
    assert ("On record since 9 May 2026, from crm. It has since been replaced." in old, "Recently" in old) == (
        True,
        False,
    )
    assert "Recently changed" in new


def test_two_accounts_that_end_alike_get_a_warning_and_appear_oldest_first(agent, steward, changed):
    agent.run(mail(account(("062-000", "77774410")), ASHGROVE) | {"name": "read_mail"})
    said = steward.read(page_of(steward, OLD))
    assert "different accounts that end in the same four characters" in said
    assert "Bank code Hidden Same" in said


@pytest.mark.parametrize("heard", [("733-100", "90218766"), ("733-101", "90218765"), ("733-100", "8765"), OLD])
def test_a_mismatch_confirms_nothing_repeats_no_digit_and_is_audited(agent, steward, changed, heard):
    reply = confirm(steward, NEW, heard, called="elsewhere")
    assert (reply.status_code, "Nothing was confirmed" in reply.text, "Ann Lee" in reply.text) == (422, True, True)
    assert not any(f'"{each}"' in reply.text for each in heard)
    assert (may_pay(agent, OLD), may_pay(agent, NEW)) == (True, False)
    with agent.scope("curate"):
        assert AuditEvent.objects.filter(kind="route_mismatch", actor_id=steward.user.id).count() == 1


def test_after_too_many_mismatches_even_the_right_details_wait(agent, steward, admin):
    agent.run(mail(account(NEW)))
    for _ in range(MOST_MISMATCHES):
        confirm(steward, NEW, OLD)
    assert (confirm(admin, NEW).status_code, may_pay(agent, NEW)) == (429, False)


def test_could_not_verify_needs_nothing_filled_in_and_its_undo_leaves_the_confirmed_route_alone(
    agent, steward, changed
):
    reply = steward.submit(page_of(steward, NEW), "Could not verify", note="The mail said 90218765")
    assert (agent.line("payment route")["state"], may_pay(agent, OLD)) == ("settled", True)
    steward.submit(reply.url, "Undo u")
    assert (agent.line("payment route")["state"], may_pay(agent, OLD)) == ("conflicting", True)
    assert "The mail said Ends 8765" in steward.read("/queue/decided/")


def test_undoing_a_confirmation_leaves_no_route_to_pay(agent, steward, changed):
    steward.submit(confirm(steward, NEW, called="elsewhere").url, "Undo u")
    assert (may_pay(agent, OLD), may_pay(agent, NEW)) == (False, False)
    confirm(steward, NEW, called="elsewhere")
    assert may_pay(agent, NEW)


@pytest.mark.parametrize("is_released", [False, True])
def test_a_route_for_a_payee_that_only_an_outsider_named_can_be_confirmed(agent, steward, is_released):
    agent.run(mail({"iban": IBAN, "city": "Leeds"}, "Kelmere Packaging"))
    if is_released:
        steward.release_all()
    url = page_of(steward, ("", IBAN))
    assert "Bank code, as" not in steward.read(url)
    reply = steward.submit(url, "Confirm", **call(("", "de89 3704 0044 0532 0130 00")))
    assert reply.status_code == 303, text_of(reply)
    assert may_pay(agent, (IBAN,), "Kelmere Packaging")
    assert "Leeds" not in agent.told("Kelmere Packaging")


def test_a_route_that_a_verdict_let_in_passes_check_only_after_a_call_back(agent, steward):
    agent.run(crm({"city": "Perth"}), mail(account(NEW)))
    waiting = agent.line("payment route")["beside"][0]
    ok(steward.verdict(waiting))
    assert not may_pay(agent, NEW)
    steward.submit(steward.follow(f"/evidence/{agent.id}/{waiting['id']}/", "Check route"), "Confirm", **call(NEW))
    assert may_pay(agent, NEW)


@pytest.mark.parametrize("button", ["Confirm", "Could not verify"])
def test_an_old_sign_in_decides_nothing_until_the_steward_signs_in_again(org, agent, steward, button):
    agent.run(erp(account(OLD)))
    url, stale = page_of(steward, OLD), Member(org, Role.ADMIN, agent)
    form = form_in(steward.get(url), button)[1] | call(OLD)
    assert "Account, as they said it" not in stale.read(url)
    assert (stale.client.post(url, form).status_code, len(agent.to_decide())) == (422, 1)
    again = stale.follow(url, "Confirm that it is you")
    assert stale.submit(again, "Go on", password=PASSWORD).url == url
    assert (stale.client.post(url, form).status_code, agent.to_decide()) == (303, [])


def test_another_route_that_comes_during_the_call_makes_it_a_409(agent, steward):
    agent.run(erp(account(OLD)))
    url = page_of(steward, OLD)
    _, form = form_in(steward.get(url), "Confirm")
    agent.run(mail(account(NEW)))
    reply = steward.client.post(url, form | call(OLD))
    assert (reply.status_code, "2 routes wait" in reply.text, may_pay(agent, OLD)) == (409, True, False)


@pytest.mark.parametrize("when", ["2026-01-01T10:00", "2026-11-26T10:00"])
def test_a_call_before_the_route_came_or_in_the_future_is_refused(agent, steward, when):
    agent.run(erp(account(OLD)))
    assert (confirm(steward, OLD, called_at=when).status_code, may_pay(agent, OLD)) == (422, False)


def test_no_key_and_no_choice_in_the_queue_confirms_a_route(agent, steward):
    agent.run(erp(account(OLD)))
    line = steward.line("payment route")
    for name in ("routes", "protected", "conflicts"):
        form = {"request_id": line["id"], "revision": line["revision"], "choice": f"{line['beside'][0]['id']} None"}
        assert steward.client.post(f"/queue/{name}/{line['id']}/", form).status_code == 422
    assert steward.get(page_of(steward, OLD)).text.count("data-key") == 1  # help's
    assert not may_pay(agent, OLD)


def test_a_form_for_one_payee_confirms_nothing_for_another_that_it_was_merged_into(agent, curator, steward):
    agent.run(crm({"city": "Perth"}), erp(account(NEW), "Kelmere Packaging"))
    url, ids = page_of(steward, NEW), {each["name"]: each["id"] for each in agent.entities()}
    _, form = form_in(steward.get(url), "Confirm")
    ok(curator.write(f"entities/{ids['Kelmere Packaging']}/merge", into=ids[ASHGROVE]))
    assert (steward.client.post(url, form | call(NEW)).status_code, may_pay(agent, NEW)) == (409, False)


def test_an_earlier_confirmation_cannot_be_undone_while_a_later_one_stands(agent, steward, changed):
    earlier = form_in(steward.get("/queue/decided/"), "Undo: Confirmed Ends 4410")
    confirm(steward, NEW, called="elsewhere")
    assert "Undo : Confirmed Ends 4410" not in steward.read("/queue/decided/")
    revision = steward.line("payment route")["revision"]
    reply = steward.client.post(earlier[0], earlier[1] | {"revision": revision})
    assert (reply.status_code, may_pay(agent, NEW)) == (409, True)


def test_no_number_is_offered_that_came_with_a_refused_route_or_belongs_to_an_end_user(agent, steward):
    agent.run(erp(account(OLD, phone="03 5550 0666")))
    agent.run(crm({"mobile": "0491 570 156"}), user_id="ann")
    steward.submit(page_of(steward, OLD), "Could not verify")
    agent.run(mail(account(NEW)))
    assert "No phone number was on record" in steward.read(page_of(steward, NEW))


def test_a_second_route_does_not_send_its_payee_to_the_back(agent, steward):
    for said in (erp(account(OLD)), erp({"iban": IBAN}, "Kelmere Packaging"), mail(account(NEW))):
        agent.run(said)
    assert f"{ASHGROVE}: payment route" in steward.read("/queue/routes/")
