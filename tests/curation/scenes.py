"""Things to decide on. Each returns the ids that a route needs."""

from claims.runs import run_id_of
from tests.markup import link_in
from tests.people import ok
from tests.steps import ASHGROVE, crm, erp, web

TWIN = "Ashgrove Frieght"


def conflict(agent, curator):
    agent.upload("clinic", f"{ASHGROVE}'s clinic town is Perth. {ASHGROVE}'s clinic town is Leith.")
    line = agent.line("clinic town")
    return {"rival_id": line["beside"][0]["id"], "item_id": line["id"]}


def look_alikes(agent, curator):
    agent.run(crm({"gate": 2}, TWIN))
    (entry,) = agent.to_decide(kind="duplicate")
    (twin,) = [each for each in agent.entities() if each["name"] == TWIN]
    return {"duplicate_id": entry["duplicate"]["id"], "item_id": entry["duplicate"]["id"], "twin_id": twin["id"]}


def merged(agent, curator):
    ids = {each["name"]: each["id"] for each in agent.entities()}
    ok(curator.write(f"entities/{ids[TWIN]}/merge", into=ids[ASHGROVE], note="Both are in Perth"))
    return {}


def synonym(agent, curator):
    agent.run(crm({"city": "Perth", "town": "Perth"}))
    return {"synonym_id": agent.line("town")["attribute"]["id"]}


def unfiled(agent, curator):
    agent.run(crm({"billing_contact": "Ann Lee"}))
    agent.run(erp({"contact_for_billing": "Bo Perth"}))
    (row,) = curator.unfiled()
    return {"claim_id": row["claim_id"], "item_id": row["attribute"]["id"], "home_id": row["likely_homes"][0]["id"]}


def proposal(agent, curator):
    for said in [crm({"status": "open"}, "Perth Mills"), erp({"status": "closed"}, "Perth Mills")] * 3:
        agent.run(said)
    return dict.fromkeys(("proposal_id", "item_id"), curator.proposals()[0]["proposal_id"])


def merged_away(agent, curator):
    (merge,) = [each for each in ok(curator.get(f"{agent.path}/decisions"))["items"] if each["kind"] == "merge"]
    return {"entity_id": merge["subject_id"]}


def held(agent, curator):
    agent.run(web({"region": "Leeds"}))
    return {"item_id": curator.queue()[-1]["claim_id"]}


def quiet(agent, curator):
    agent.run(crm({"notes": "Ring the depot in Leeds before nine, or else the gate will be shut"}))
    return {"item_id": curator.queue(quiet=True)[0]["claim_id"]}


def rejected(agent, curator):
    agent.run(web({"county": "Leeds"}))
    return {"request_id": ok(curator.decide(curator.queue()[-1], "reject"))["request_id"]}


def route(agent, curator):
    agent.run(erp({"bsb": "062-000", "account_number": "55104410"}))
    line = agent.line("payment route")
    return {"item_id": line["id"], "claim_id": line["beside"][0]["id"]}


def protected_change(agent, curator):
    for address in ("1 Quay Street, Perth", "2 Dock Road, Leeds"):
        agent.run(crm({"delivery_address": address}))
    return {"item_id": agent.line("delivery address")["id"]}


def obligation(agent, curator):
    agent.upload("terms", f"{ASHGROVE} must return the Perth pallets by 1 February 2027.")
    return {}


def source(agent, curator):
    return {"source_id": link_in(curator.get("/sources/"), "web_search").split("/")[-2]}


def run(agent, curator):
    agent.resolve(ASHGROVE, run_id="both")
    agent.run(crm({"port": "Perth"}), web({"port": "Leeds"}), run_id="both")
    return {"run_id": run_id_of(agent.id, "both")}


def profile(agent, curator):
    curator.submit(f"/sources/tools/{agent.id}/?tool=get_carrier", "Save", ignored="notes")
    return {}
