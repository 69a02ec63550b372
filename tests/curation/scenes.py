"""Things to decide on. Each returns the ids that a route needs."""

from tests.people import ok
from tests.steps import ASHGROVE, crm, erp

TWIN = "Ashgrove Frieght"


def conflict(agent, curator):
    agent.upload("clinic", f"{ASHGROVE}'s clinic town is Perth. {ASHGROVE}'s clinic town is Leith.")
    return {"rival_id": agent.line("clinic town")["beside"][0]["id"]}


def look_alikes(agent, curator):
    agent.run(crm({"gate": 2}, TWIN))
    (entry,) = agent.to_decide(kind="duplicate")
    (twin,) = [each for each in agent.entities() if each["name"] == TWIN]
    return {"duplicate_id": entry["duplicate"]["id"], "twin_id": twin["id"]}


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
    return {"claim_id": row["claim_id"], "home_id": row["likely_homes"][0]["id"]}


def proposal(agent, curator):
    for said in [crm({"status": "open"}, "Perth Mills"), erp({"status": "closed"}, "Perth Mills")] * 3:
        agent.run(said)
    return {"proposal_id": curator.proposals()[0]["proposal_id"]}
