from uuid import uuid4

from hypothesis import given
from hypothesis import strategies as st

from curation.library.diff import ROWS_ON_A_PAGE
from curation.library.lineage import UNITS_ON_A_PAGE
from documents.comparison import hunks_of
from tests.curation.library.pages import found, profile, url_of
from tests.markup import form_in, text_of
from tests.people import code, ok, value_of
from tests.steps import ASHGROVE, crm

UNITS = st.lists(st.sampled_from("abcdefghij"), max_size=12)


def in_use(agent):
    return {each["attribute"]["name"]: value_of(each["current"]) for each in agent.claims() if each["current"]}


def amended(agent, *gone, **headers):
    agent.upload("a.md", profile("Gate: 4", *gone))
    return url_of(agent, agent.upload("a.md", profile("Gate: 4", "Bell: 1"), **headers), "vanished")


def ticked(member, url):
    page = member.get(url)
    action, fields = form_in(page, "Retire")
    return action, fields | {"claim": found(page, "//input[@name='claim']/@value")}


@given(UNITS, UNITS)
def test_the_hunks_turn_the_old_text_into_the_new(old, new):
    patched = list(old)
    for removed, added in reversed(list(hunks_of(old, new))):
        patched[removed.start : removed.stop] = new[added.start : added.stop]
    assert (patched, list(hunks_of(old, old))) == (new, [])


def test_the_diff_signs_each_change_and_names_the_claims_affected(agent, curator):
    same = [f"Bay {name}: 1" for name in ("north", "south", "east")]
    first = agent.upload("a.md", profile("Gate: 4", *same, "Depot: Perth"))
    assert "This is the first version" in text_of(curator.get(url_of(agent, first, "changes")))
    agent.upload("a.md", profile("Gate: 5", *same), relation="replaces", complete_scopes=ASHGROVE)
    page = curator.get(url_of(agent, first, "changes"))
    assert (found(page, "//del"), found(page, "//ins")) == (["Gate: 4", "Depot: Perth"], ["Gate: 5"])
    assert (found(page, "//p/b"), found(page, "//ins/strong")) == (["−", "+", "−"], ["5"])
    affected = [each.removeprefix(f"{ASHGROVE} ") for each in found(page, "//*[@class='notes']")]
    assert affected == ["gate: 4 Ended", "gate: 5", "depot: Perth Ended"]
    assert f"It replaces version 1 It covers {ASHGROVE} in full" in text_of(page)
    assert "south" not in text_of(page)


def test_a_long_diff_and_a_large_graph_come_in_pages(agent, curator):
    names = [f"Bay {chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(ROWS_ON_A_PAGE + 5)]
    agent.upload("a.md", profile("Gate: 4"))
    document = agent.upload("a.md", profile("Gate: 4", *(f"{name}: 1" for name in names)))
    added = [found(curator.get(url_of(agent, document, "changes"), page=n), "//ins") for n in (1, 2, 3)]
    assert (sum(added, []), added[2]) == ([f"{name}: 1" for name in names], [])  # noqa: RUF017
    drawn = [found(curator.get(url_of(agent, document, "lineage"), page=n), "//details/ul/li/ul/li/a") for n in (1, 5)]
    assert (len(drawn[0]), drawn[1][-2:]) == (UNITS_ON_A_PAGE, [f"{names[-1]}: 1", "Gate: 4"])


def test_lineage_draws_versions_sentences_claims_successors_and_runs(agent, curator):
    agent.upload("a.md", profile("Gate: 4"))
    assert "gate: 4" in agent.told(f"Visit {ASHGROVE}")
    agent.run(crm({"city": "Perth"}), run_id="next")
    page = curator.get(url_of(agent, agent.upload("a.md", profile("Gate: 5")), "lineage"))
    new = ["Version 2 Current", "Gate: 5", f"{ASHGROVE} gate: 5"]
    old = ["Version 1", "Gate: 4", f"{ASHGROVE} gate: 4 Ended", "Told to 1 run next", "Replaced by gate: 5"]
    for drawing in ("wide", "tall"):
        assert found(page, f"//svg[@class='{drawing}']/foreignobject") == new + old
        assert found(page, f"//svg[@class='{drawing}']/svg/path/@d")[0].count("M") == 6
    assert found(page, "//details/ul/li/ul/li/a") == ["Gate: 5", "Gate: 4"]


def test_retiring_is_recorded_once_ends_only_this_documents_support_and_can_be_undone(agent, curator):
    url = amended(agent, "Depot: Perth", "Bay: 7")
    agent.run(crm({"bay": 7}))
    assert (found(curator.get(url), "//*[@checked]"), curator.submit(url, "Retire").status_code) == ([], 422)
    action, fields = ticked(curator, url)
    first, again = (curator.client.post(action, fields | {"note": "Closed"}) for _ in range(2))
    assert (first.status_code, again.url) == (303, first.url)
    page = curator.client.get(first.url)
    undoing = form_in(page, "Undo")
    assert "Retired 2 claims" in text_of(page)
    assert (in_use(agent), "Nothing has vanished" in text_of(curator.get(url))) == (
        {"gate": 4, "bell": 1, "bay": 7},
        True,
    )
    assert "Perth" not in agent.told(f"Visit {ASHGROVE}")

    assert curator.client.post(*undoing).url == url
    assert (in_use(agent)["depot"], len(ticked(curator, url)[1]["claim"])) == ("Perth", 2)
    agent.upload("a.md", profile("Gate: 4"), relation="replaces", complete_scopes=ASHGROVE)
    assert in_use(agent) == {"gate": 4, "bay": 7}


def test_what_another_sentence_still_says_or_a_new_value_replaced_has_not_vanished(agent, curator):
    agent.upload("a.md", profile("Gate: 4", "Depot: Perth", "Bay: 7"))
    agent.run(crm({"bay": 7}))
    document = agent.upload("a.md", profile("Gate: 4", f"\n{ASHGROVE}'s depot is Perth.\n", "Bay: 8"))
    assert "Nothing has vanished" in text_of(curator.get(url_of(agent, document, "vanished")))


def test_retiring_answers_409_if_the_line_or_the_document_moved_on(agent, curator):
    url = amended(agent, "Depot: Perth")
    for move_on, why in (
        (lambda: agent.run(crm({"depot": "Leith"})), "has changed since you saw"),
        (lambda: agent.upload("a.md", profile("Gate: 4", "Bell: 2")), "Another version has been read"),
    ):
        action, fields = ticked(curator, url)
        move_on()
        reply = curator.client.post(action, fields | {"note": "Closed in May"})
        assert (reply.status_code, why in text_of(reply), found(reply, "//textarea")) == (409, True, ["Closed in May"])
        assert len(ticked(curator, url)[1]["claim"]) == 1
    action, fields = ticked(curator, url)
    assert curator.client.post(action, fields).status_code == 303
    assert curator.client.post(action, fields | {"request_id": uuid4()}).status_code == 409
    agent.upload("a.md", profile("Gate: 4", "Bell: 3"))
    assert code(curator.undo({"request_id": fields["request_id"][0]})) == (409, "stale")


def test_retiring_is_no_way_round_a_protected_value_or_a_route(agent, curator, steward):
    url = amended(agent, "Delivery address: 12 Quay Street", "Depot: Perth", "BSB: 062-000", "Account: 55104410")
    action, fields = ticked(steward, url)
    assert (len(fields["claim"]), len(found(steward.get(url), "//*[@class='barred']"))) == (1, 2)
    barred = found(steward.get(url), "//li[p[@class='barred']]//@href")
    for claim_id in (each.split("/")[-2] for each in barred):
        (line,) = [each for each in steward.claims(detail="full") if claim_id in str(each)]
        forged = fields | {"claim": [*fields["claim"], f"{claim_id}:{line['revision']}"]}
        assert steward.client.post(action, forged).status_code == 422
    assert {"delivery address", "depot"} <= set(in_use(agent))

    assert curator.client.post(action, fields).status_code == 303
    ok(steward.set_nature("depot", protected=True))
    retired = {"request_id": fields["request_id"][0]}
    assert (code(curator.undo(retired)), steward.undo(retired).status_code) == ((403, "agent_write_required"), 200)


def test_a_value_whose_change_is_held_is_decided_there(agent, curator):
    agent.upload("a.md", "| Supplier | Depot | Credit limit |\n|---|---|---|\n| Harlow Freight | Perth | $100 |")
    document = agent.upload(
        "a.md", "| Supplier | Depot | Credit limit |\n|---|---|---|\n| Harlow Freight | Perth | $900 |"
    )
    affected = found(curator.get(url_of(agent, document, "changes")), "//*[@class='notes']")
    assert affected == ["Harlow Freight credit limit: $100 Still stands", "Harlow Freight credit limit: $900 Held"]
    page = curator.get(url_of(agent, document, "vanished"))
    assert ("A change to this value is held" in text_of(page), found(page, "//input[@name='claim']")) == (True, [])


def test_what_an_outsiders_version_leaves_out_cannot_be_retired(agent, curator):
    page = curator.get(amended(agent, "Depot: Perth", channel="email"))
    assert ("An outsider could have written" in text_of(page), found(page, "//input[@name='claim']")) == (True, [])
