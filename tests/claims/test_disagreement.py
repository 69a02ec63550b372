"""Each state and each kind of conflict, from real input, and how each is settled."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection

from hyperstruck.models import Role
from tests.people import Member, code, ok, value_of
from tests.steps import ASHGROVE, crm, erp, source, step, wms

CONFLICTS = {
    "two_values_one_key": (
        ["Ashgrove Freight's coverage is 4.", "Ashgrove Freight's coverage is 4 sites."],
        "Two documents give different values for coverage, and neither replaces the other.",
    ),
    "protected_change": (
        ["Ashgrove Freight's payee is Ann Lee.", "Ashgrove Freight's payee is Bo Reed."],
        "A document changed payee, which is protected. "
        "The change waits for your decision before it replaces the value in use.",
    ),
    "partial_change": (
        ["Ashgrove Freight's delivery window is 9 to 5.", "Ashgrove Freight's delivery window now starts at 10."],
        "A document changed part of delivery window and left the rest unsaid.",
    ),
    "cross_key_undecided": (
        ["Ashgrove Freight's delivery contact is Ann Lee.", "Ashgrove Freight's site contact is now Bo Reed."],
        "A later statement on site contact may replace delivery contact.",
    ),
    "same_value_change_stated": (
        ["Ashgrove Freight's invoice terms are net 30.", "Ashgrove Freight's invoice terms have changed to net 30."],
        "A document says invoice terms changed, but the value reads the same.",
    ),
    "readers_disagree": (
        ["Ashgrove Freight's clinic day is Monday. Ashgrove Freight's clinic day is Friday."],
        "The documents that mention clinic day don't agree on what it says.",
    ),
}


def conflicts(caller):
    return [entry["conflict"] for entry in caller.to_decide(kind="conflict")]


def values(line):
    return [value_of(each) for each in filter(None, [line["current"], *line["beside"]])]


@pytest.mark.parametrize("outcome", ["stands", "both"])
@pytest.mark.parametrize("kind", CONFLICTS)
def test_each_conflict_says_why_is_settled_by_a_verdict_and_returns_with_an_undo(agent, admin, kind, outcome):
    documents, sentence = CONFLICTS[kind]
    for number, words in enumerate(documents):
        agent.upload(f"note-{number}", words)
    before = conflicts(agent)
    line = before[0]
    assert (line["state"], line["conflict_kind"], line["reason_sentence"]) == ("conflicting", kind, sentence)
    assert (agent.bind(line["attribute"]["name"]) is None) == (kind != "protected_change")

    settled = ok(admin.verdict(line["current"], outcome))
    assert (conflicts(agent), len(settled["claims"]), len(settled["verdict_ids"])) == ([], len(before), len(before))
    assert code(admin.verdict(line["current"], outcome)) == (409, "nothing_to_settle")

    ok(admin.undo(settled))
    assert sorted((e["id"], e["conflict_kind"], values(e)) for e in conflicts(agent)) == sorted(
        (e["id"], e["conflict_kind"], values(e)) for e in before
    )


def test_a_question_across_two_lines_names_the_other_and_ends_with_either_claim(agent, corrector):
    for number, words in enumerate(CONFLICTS["cross_key_undecided"][0]):
        agent.upload(f"note-{number}", words)
    site, delivery = agent.line("site contact"), agent.line("delivery contact")
    assert (site["conflicts_with"]["id"], delivery["conflicts_with"]["attribute"]["name"]) == (
        delivery["id"],
        "site contact",
    )

    settled = ok(corrector.verdict(site["current"]))
    assert (agent.bind("site contact"), agent.line("delivery contact")["state"]) == ("Bo Reed", "ended")
    ok(corrector.undo(settled))
    agent.upload("note-0", "Ashgrove Freight's delivery contact is Cy Dunn.")
    assert (conflicts(agent), agent.bind("site contact")) == ([], "Bo Reed")


def test_of_two_sources_the_newer_leads_even_if_the_older_arrives_last(agent):
    agent.run(crm({"port": "Hull"}, day=30))
    agent.run(erp({"port": "Leith"}, day=28))
    line = agent.line("port", detail="cited")
    assert (line["state"], values(line), line["beside"][0]["label"]) == (
        "settled",
        ["Hull", "Leith"],
        "Also on record, 28 October 2026",
    )


def test_an_established_value_yields_only_to_more_sources(agent):
    agent.run(crm({"export_limit": 100}), erp({"export_limit": 100}))
    agent.run(*(wms({"export_limit": 900}) for _ in range(50)))
    agent.run(source("fourth")({"export_limit": 900}))
    assert agent.bind("export limit") == "100"
    agent.run(source("fifth")({"export_limit": 900}))
    assert agent.bind("export limit") == "900"


@pytest.fixture
def torn(agent):
    agent.run(crm({"port": "Hull"}), erp({"port": "Hull"}))
    agent.run(crm({"port": "Leith"}))
    return agent.line("port")


def test_both_stand_until_a_value_arrives_that_the_verdict_did_not_consider(agent, curator, torn):
    curator.user.name = "Mei Tanaka"
    curator.user.save()
    ok(curator.verdict(torn["current"], "both"))
    agent.run(erp({"port": "Hull"}))
    assert "Both stand, as Mei Tanaka settled on 25 November 2026" in agent.told(ASHGROVE)
    assert (agent.bind("port"), agent.check("port", "hull"), agent.check("port", "Leith")) == (None, True, True)
    agent.run(wms({"port": "Dover"}))
    assert "Both stand" not in agent.told(ASHGROVE)


def test_the_loser_of_a_verdict_was_wrong_and_does_not_lead_by_being_said_again(agent, corrector, torn):
    ok(corrector.verdict(torn["beside"][0]))
    assert [(value_of(e), e["ended_because"]) for e in agent.line("port", detail="full")["history"]] == [
        ("Leith", "wrong")
    ]
    assert code(corrector.verdict(torn["current"])) == (409, "not_current")
    agent.run(crm({"port": "Leith"}))
    assert (agent.line("port")["state"], agent.bind("port")) == ("settled", "Hull")


def test_a_verdict_is_made_once_and_not_on_a_line_that_has_moved_on(agent, corrector, torn):
    assert code(agent.verdict(torn["current"])) == (403, "missing_scope")
    assert code(corrector.verdict(torn["current"], revision=torn["revision"] - 1)) == (409, "stale")
    same = {"request_id": str(uuid4()), "revision": torn["revision"]}
    first, again = (ok(corrector.verdict(torn["current"], **same)) for _ in range(2))
    assert first == again
    assert code(corrector.verdict(torn["current"], "both", **same)) == (422, "request_id_reused")
    ok(corrector.undo(first))
    assert code(corrector.undo(first)) == (409, "already_undone")


def test_of_two_verdicts_at_once_one_is_made(org, agent, curator, torn):
    def decide(person, statement):
        try:
            return person.verdict(statement).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        statuses = pool.map(decide, [curator, Member(org, Role.CURATOR, agent)], [torn["current"], torn["beside"][0]])
    assert (sorted(statuses), len(values(agent.line("port")))) == ([200, 409], 1)


def test_to_decide_pages_conflicts_and_look_alikes_together(agent, torn):
    agent.run(crm({"port": "Hull"}, "Ashgrove Frieght"))
    first = ok(agent.get(f"{agent.path}/to-decide", limit=1))
    second = ok(agent.get(f"{agent.path}/to-decide", limit=1, cursor=first["cursor"]))
    kinds = [page["entries"][0]["kind"] for page in (first, second)]
    assert (kinds, first["total"], second["cursor"]) == (["duplicate", "conflict"], 2, None)
    assert agent.to_decide(order="oldest")[0]["kind"] == "conflict"


def test_a_status_that_follows_its_source_gets_one_proposal_and_confirming_refiles_it(agent, curator):
    for said in [crm({"status": "open"}), erp({"status": "closed"})] * 3:
        agent.run(said)
    (proposal,) = curator.proposals()
    assert (proposal["attribute_key"], proposal["proposed_qualifier"], proposal["canonical_name"]) == (
        "status",
        "source",
        ASHGROVE,
    )
    assert (values(agent.line("status")), agent.bind("status")) == (["closed", "open"], None)

    path = f"claims/split-proposals/{proposal['proposal_id']}/resolve"
    confirmed = ok(curator.write(path, status="confirmed"))
    assert code(curator.write(path, status="rejected")) == (409, "already_resolved")
    agent.run(crm({"status": "paused"}))
    assert [agent.bind("status", qualifiers={"source": each}) for each in ("crm", "erp")] == ["paused", "closed"]
    assert (curator.proposals(), len(agent.claims())) == ([], 2)

    ok(curator.undo(confirmed))
    assert (len(curator.proposals()), len(agent.claims())) == (1, 1)


def test_a_value_that_follows_an_argument_is_split_by_it(agent, curator):
    def status_at(region, status):
        return step("get_company", {"company": ASHGROVE, "view": region}, {"status": status}, "company")

    for said in [status_at("north", "open"), status_at("south", "closed")] * 2:
        agent.run(said)
    (proposal,) = curator.proposals()
    assert (proposal["classification"], proposal["proposed_qualifier"]) == ("argument", "view")
    ok(curator.write(f"claims/split-proposals/{proposal['proposal_id']}/resolve", status="confirmed"))
    assert agent.bind("status", qualifiers={"view": "North"}) == "open"


def test_a_dismissed_proposal_is_remembered_and_a_reading_makes_none(agent, curator):
    def flip():
        for number in (1, 2, 1, 2):
            agent.run(crm({"stage": number, "balance": number}))

    flip()
    (proposal,) = curator.proposals()
    path = f"claims/split-proposals/{proposal['proposal_id']}/resolve"
    assert (proposal["proposed_qualifier"], curator.write(path, status="confirmed").status_code) == (None, 422)
    ok(curator.write(path, status="rejected"))
    flip()
    assert (curator.proposals(), agent.bind("stage"), agent.bind("balance")) == ([], "2", "2")


def test_what_the_agent_concluded_is_reported_to_curators_and_changes_nothing_for_it(agent, curator):
    agent.run(crm({"port": "Hull"}))
    before = agent.claims(detail="full"), agent.resolve(ASHGROVE)
    said = "Ashgrove Freight's export limit is 900. Ashgrove Freight's port is Leith. Kelmere's port is Dover."
    assert agent.run(outcome={"is_success": True, "final_output": said})["claim_count"] == 0
    line = curator.line("export limit")
    assert (line["state"], line["current"], line["beside"][0]["is_reported"]) == ("reported", None, True)
    assert (agent.claims(detail="full"), agent.resolve(ASHGROVE), curator.queue()) == (*before, [])


def test_a_time_with_its_day_stands_behind_the_bare_time_and_is_still_another_value(agent):
    said = ["7:30 pm", "7:30pm", "7:10 p.m.", "7:10pm on 1 Dec", "19:10 (estimated)", "not before 7:30 pm"]
    agent.run(*(source(f"site {number}")({"departure": time}) for number, time in enumerate(said)))
    assert (agent.bind("departure"), len(values(agent.line("departure", detail="cited")))) == ("7:10 p.m.", 5)
