"""`bind` and `check`, protected values, and the one door for payment routes."""

import pytest

from claims.models import Claim, Line
from claims.recall import steering
from hyperstruck.models import AuditEvent, Role
from tests.people import AgentKey, Member, code, ok
from tests.steps import ASHGROVE, crm, erp, source, step, web

HARLOW, ROUTE = "Harlow Freight", "payment route"
FIRST, SECOND = {"bsb": "062-000", "account_number": "12348765"}, {"remit_to": "BSB 033-100 account 55554417"}


def test_bind_and_check_compare_by_meaning_and_never_guess(agent):
    fare = step("get_fare", {"company": ASHGROVE, "date": "2027-03-01"}, {"fare": "$1,200.00"}, "company")
    agent.run(crm({"PaymentDay": "30 June"}), fare, fare | {"args": {"company": ASHGROVE, "date": "2027-03-02"}})
    assert (agent.bind("payment_day", "ASHGROVE FREIGHT PTY LTD"), agent.check("Payment day", "June 30th")) == (
        "30 June",
        True,
    )
    assert (agent.bind("fare"), agent.bind("payment day", "Ashgrove")) == (None, None)
    assert agent.check("fare", "$1200", qualifiers={"date": "1 March 2027"})


def test_an_ambiguous_name_binds_nothing_and_an_end_users_value_only_for_that_user(agent):
    agent.run(*(step("get_contact", {}, {"id": f"C-{n}", "name": "Ann Lee", "desk": n}) for n in (1, 2)))
    agent.run(crm({"seat": "12B"}), user_id="a")
    assert (agent.bind("desk", "Ann Lee"), agent.bind("desk", "C-2")) == (None, "2")
    assert [agent.bind("seat", user_id=user) for user in ("a", "b", None)] == ["12B", None, None]


def test_a_held_a_released_and_an_unknown_value_get_one_answer(agent, curator):
    def answers():
        bodies = [{"entity": ASHGROVE, "attribute": name} for name in ("export limit", "fax")]
        bound = [ok(agent.post(f"{agent.path}/bind", body)) for body in bodies]
        return bound, [ok(agent.post(f"{agent.path}/check", body | {"value": 5000})) for body in bodies]

    agent.run(crm({"export_limit": 100}))
    before = answers()
    agent.run(web({"export_limit": 5000, "fax": 5000}))
    assert answers() == before
    curator.release_all()
    assert answers() == before


@pytest.fixture
def misfiled(agent, curator):
    """A line that wrongly lists a released claim among those that may steer."""
    agent.run(crm({"export_limit": 100}), web({"export_limit": 5000}))
    curator.release_all()
    with agent.scope("ingest"):
        Line.objects.update(steering=[Claim.objects.get(is_reachable=True).id])


def test_the_database_refuses_to_bind_a_reachable_claim_even_if_the_code_does_not(agent, misfiled, monkeypatch):
    monkeypatch.setattr(steering, "may_steer", lambda claim: True)
    assert (agent.bind("export limit"), agent.check("export limit", 5000)) == (None, False)


def test_the_code_refuses_even_if_the_database_shows_it(agent, misfiled):
    with agent.scope("read") as scope:
        assert steering.find(scope, ASHGROVE, "export limit", {}, False).claims == []
    assert not steering.may_steer(Claim(standing="in_use", is_reachable=True))


@pytest.mark.parametrize("day", [1, None], ids=["backdated", "now"])
def test_a_key_can_protect_a_value_and_then_neither_change_nor_unprotect_it(agent, corrector, curator, admin, day):
    agent.run(crm({"site_contact": "Ann Lee"}, day=9))
    assert ok(corrector.set_nature("site contact", protected=True))["attribute"]["protected"]
    agent.run(crm({"site_contact": "Bo Reed"}, day=day))
    (waiting,) = agent.line("site contact")["beside"]
    assert (agent.bind("site contact"), "by Sync key) waits for a person." in agent.told(ASHGROVE)) == ("Ann Lee", True)
    for refused in (corrector.verdict(waiting), corrector.set_nature("site contact", protected=False)):
        assert code(refused) == (403, "person_required")
    for refused in (curator.verdict(waiting), curator.set_nature("site contact", protected=False)):
        assert code(refused) == (403, "agent_write_required")

    ok(admin.verdict(waiting))
    assert (agent.bind("site contact"), agent.line("site contact")["state"]) == ("Bo Reed", "settled")


def test_no_number_of_sources_lifts_an_old_rival_over_a_protected_value(agent, corrector):
    agent.run(erp({"site_contact": "Bo Reed"}, day=1), crm({"site_contact": "Ann Lee"}, day=2))
    ok(corrector.set_nature("site contact", protected=True))
    agent.run(erp({"site_contact": "Bo Reed"}), crm({"site_contact": "Bo Reed"}))
    ok(
        corrector.write(
            "statements",
            replaces=agent.line("site contact")["current"]["id"],
            value={"type": "text", "text": "Bo Reed"},
        )
    )
    assert agent.bind("site contact") == "Ann Lee"


def test_approving_an_outsiders_change_ends_the_old_value_and_steers_nothing(agent, admin):
    agent.run(crm({"payee": "Ann Lee"}), web({"payee": "Bo Reed"}))
    ok(admin.verdict(agent.line("payee")["beside"][0]))
    assert (agent.bind("payee"), agent.check("payee", "Bo Reed"), "Bo Reed" in agent.told(ASHGROVE)) == (
        None,
        False,
        False,
    )


def test_a_protected_number_is_masked_everywhere_until_a_curator_reveals_it(org, agent, corrector, curator, admin):
    agent.run(crm({"customer_ref": "90014417"}, day=1))
    agent.run(crm({"customer_ref": "90025528"}, day=2))
    ok(corrector.set_nature("customer ref", protected=True))
    agent.run(crm({"customer_ref": "90036639"}))
    line = curator.line("customer ref", detail="full")
    pages = [curator.get(f"/evidence/{agent.id}/{each['id']}/").content for each in (line["current"], *line["history"])]
    shown = str([line, agent.claims(detail="full"), agent.told(ASHGROVE), agent.search("customer ref"), pages])
    assert [number in shown for number in ("90014417", "90025528", "90036639")] == [False] * 3
    assert "A change to Ends 6639 (" in agent.told(ASHGROVE)
    assert (agent.bind("customer ref"), agent.check("customer ref", 90025528)) == (None, True)

    for caller in (agent, curator):
        assert code(caller.get(f"{agent.path}/claims", reveal="true")) == (403, "curate_required")
    revealed = admin.line("customer ref", reveal="true", detail="cited")["current"]
    assert (revealed["value"]["text"], revealed["excerpt"]) == ("90025528", "customer_ref: 90025528")
    with agent.scope("curate"):
        assert AuditEvent.objects.filter(kind="revealed", actor_id=admin.user.id, subject_id=revealed["id"]).exists()


@pytest.fixture
def routes(agent):
    agent.run(crm({"port": "Hull"} | FIRST, HARLOW, day=21))
    agent.upload(
        "letter",
        f"{HARLOW}\n\nRemit to: BSB 033-100 account 55554417\n\nPlease use this instead.",
        {"channel": "api", "title": HARLOW},
    )
    return agent.line(ROUTE)["beside"]


def passes(agent):
    return [agent.check(ROUTE, number, HARLOW) for number in ("12348765", "55554417")]


def test_two_routes_wait_oldest_first_and_a_steward_confirms_one(agent, admin, routes):
    assert ([each["value"]["text"] for each in routes], passes(agent)) == (["Ends 8765", "Ends 4417"], [False, False])
    confirmed = ok(admin.verdict(routes[0]))
    line = agent.line(ROUTE)
    assert (line["state"], line["current"]["value"]["text"], passes(agent)) == ("settled", "Ends 8765", [True, False])
    for spelling in ("062-000 1234 8765", "062000-12348765", "BSB 062 000, account 1234-8765"):
        assert agent.check(ROUTE, spelling, HARLOW)
    assert not agent.check(ROUTE, "999-999 12348765", HARLOW)
    assert agent.bind(ROUTE, HARLOW) is None
    assert "12348765" not in str([confirmed, agent.claims(detail="full"), agent.resolve(HARLOW)])

    agent.run(crm(FIRST, HARLOW), web(FIRST, HARLOW))
    assert agent.line(ROUTE)["state"] == "settled"
    agent.run(erp({"iban": "GB82WEST12345698765432"}, HARLOW))
    assert (agent.line(ROUTE)["conflict_kind"], passes(agent)) == ("protected_change", [True, False])


def test_nothing_else_makes_a_route_lead_or_ends_one(org, agent, corrector, curator, admin, routes):
    stale = Member(org, Role.ADMIN, agent)
    assert [code(caller.verdict(routes[0]))[1] for caller in (corrector, curator, stale)] == [
        "person_required",
        "steward_required",
        "sign_in_again",
    ]
    ids = {each["name"]: each["id"] for each in ok(agent.get(f"{agent.path}/attributes"))["items"]} | {
        ROUTE: agent.line(ROUTE)["attribute"]["id"]
    }
    refused = [
        admin.verdict(routes[0], "both"),
        admin.write("statements", replaces=routes[0]["id"], value={"type": "none"}),
        admin.decide({"claim_id": routes[0]["id"]}, "release"),
        admin.write(f"attributes/{ids[ROUTE]}/nature", protected=False),
        admin.write(f"attributes/{ids[ROUTE]}/fold", into=ids["port"]),
        admin.write(f"attributes/{ids['port']}/fold", into=ids[ROUTE]),
    ]
    assert all(400 <= each.status_code < 500 for each in refused)
    assert (agent.line(ROUTE)["beside"], passes(agent)) == (routes, [False, False])


def test_an_undo_brings_no_earlier_route_back_into_use(agent, admin):
    for given in (FIRST, SECOND):
        agent.run(crm(given, HARLOW))
        confirmed = ok(admin.verdict(agent.line(ROUTE)["beside"][0]))
    assert passes(agent) == [False, True]
    ok(admin.undo(confirmed))
    assert (passes(agent), len(agent.line(ROUTE)["beside"])) == ([False, False], 2)


def test_a_merge_confirms_no_route_for_another_payee(agent, admin):
    agent.run(crm(FIRST, "Harlow Frieght"), crm({"port": "Hull"}, HARLOW))
    ok(admin.verdict(agent.line(ROUTE)["beside"][0]))
    ids = {each["name"]: each["id"] for each in agent.entities()}
    ok(admin.write(f"entities/{ids['Harlow Frieght']}/merge", into=ids[HARLOW]))
    assert (agent.line(ROUTE)["conflict_kind"], passes(agent)) == ("protected_change", [False, False])


def test_a_verdict_lets_an_outsiders_route_lead_but_not_pass_a_check(agent, admin):
    agent.run(crm({"port": "Hull"}, HARLOW), web(FIRST, HARLOW))
    ok(admin.verdict(agent.line(ROUTE)["beside"][0]))
    assert (agent.line(ROUTE)["current"]["value"]["text"], passes(agent)) == ("Ends 8765", [False, False])


def test_a_masked_number_cannot_be_found_by_trying_each_in_turn(org, agent, admin, routes):
    ok(admin.verdict(routes[0]))
    assert not any(agent.check(ROUTE, f"{n:04}8765", HARLOW) for n in range(steering.MOST_FAILED_CHECKS))
    body = {"entity": HARLOW, "attribute": ROUTE, "value": "12348765"}
    assert code(agent.post(f"{agent.path}/check", body)) == (429, "rate_limited")
    assert AgentKey(org, agent.name).check(ROUTE, "12348765", HARLOW)


def vendor(own_id, name, **fields):
    return step("get_vendor", {}, {"id": own_id, "name": name, **fields})


def test_neither_an_id_nor_a_new_name_lends_one_payees_route_to_another(agent, admin):
    agent.run(vendor("V-1", "Kelmere", payee="Ann Lee"), vendor("V-7", "Zed Co", **FIRST))
    ok(admin.verdict(agent.line(ROUTE)["beside"][0]))
    agent.run(vendor("Kelmere", "Quill Ltd", payee="Bo Reed"), vendor("V-7", HARLOW))
    assert (agent.bind("payee", "Kelmere"), agent.bind("payee", "V-1")) == (None, "Ann Lee")
    assert [agent.check(ROUTE, "12348765", name) for name in ("Zed Co", HARLOW)] == [True, False]
    ok(admin.write(f"entities/{agent.line(ROUTE)['entity']['id']}/aliases", alias=HARLOW))
    assert agent.check(ROUTE, "12348765", HARLOW)


def test_no_version_of_a_document_lifts_an_old_rival_over_a_protected_value(agent, corrector):
    says = f"{ASHGROVE}'s site contact is {{}}."
    agent.run(erp({"site_contact": "Bo Reed"}, day=1), source("wms")({"site_contact": "Bo Reed"}, day=1))
    agent.run(crm({"site_contact": "Ann Lee"}, day=2), source("hr")({"site_contact": "Ann Lee"}, day=2))
    agent.upload("note", says.format("Ann Lee"))
    ok(corrector.set_nature("site contact", protected=True))
    agent.upload("note", says.format("Cy Dunn"), relation="replaces", complete_scopes=ASHGROVE)
    agent.upload("note", "Nothing to add.", relation="replaces", complete_scopes=ASHGROVE)
    assert agent.bind("site contact") == "Ann Lee"


def test_no_other_wording_or_type_is_a_way_round_a_protected_value(agent, corrector):
    agent.run(crm({"billing_contact": "Ann Lee"}), crm({"contact_for_billing": "Di Fox"}, "Kelmere"))
    ok(corrector.set_nature("billing contact", protected=True))
    typed = step("get_company", {"company": ASHGROVE, "type": "payee"}, {"billing_contact": "Cy Dunn"}, "company")
    agent.run(erp({"contact_for_billing": "Bo Reed"}), typed)
    assert [name in agent.told(ASHGROVE) for name in ("Ann Lee", "Bo Reed", "Cy Dunn")] == [True, False, False]


def test_approving_an_addition_to_a_protected_list_ends_no_other_member(agent, admin):
    agent.run(crm({"payees": ["Ann Lee", "Bo Reed"]}))
    agent.run(crm({"payees": ["Ann Lee", "Bo Reed", "Cy Dunn", "Di Fox"]}))
    ok(admin.verdict(admin.line("payees")["beside"][1]))
    assert [agent.check("payees", name) for name in ("Ann Lee", "Bo Reed", "Cy Dunn", "Di Fox")] == [True] * 3 + [False]


def test_a_change_back_that_is_dated_before_the_verdict_still_waits(agent, admin):
    for day, name in ((1, "Ann Lee"), (3, "Bo Reed")):
        agent.run(crm({"payee": name}, day=day))
    ok(admin.verdict(agent.line("payee")["beside"][0]))
    agent.run(crm({"payee": "Ann Lee"}, day=20))
    assert (agent.bind("payee"), agent.line("payee")["conflict_kind"]) == ("Bo Reed", "protected_change")
