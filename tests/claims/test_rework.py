"""A large change reads and writes no more claims than it must."""

from uuid import uuid4

import pytest

from claims import book
from claims.models import Claim
from tests.erasure.asking import entity_id, withdraw_source
from tests.people import AgentKey, ok
from tests.steps import ASHGROVE, crm, erp

FACTS = {"city": "Perth", "dock": "North", "zone": "East"}


@pytest.fixture
def watch(monkeypatch):
    """From its call on, it lists the attribute of each claim that is loaded, and of each that a book writes."""

    def begin():
        loaded, written, from_db, insert = [], [], Claim.from_db, book.insert

        def load(*row):
            loaded.append((claim := from_db(*row)).attribute)
            return claim

        def write(claims, **options):
            written.extend(claim.attribute for claim in claims)
            return insert(claims, **options)

        monkeypatch.setattr(Claim, "from_db", load)
        monkeypatch.setattr(book, "insert", write)
        return loaded, written

    return begin


def test_a_claim_that_outlives_a_withdrawal_is_loaded_before_and_after_and_written_once(org, watch):
    agent = AgentKey(org, uuid4().hex, scopes=["agents:read", "agents:write", "claims:read", "claims:curate"])
    agent.run(crm(FACTS), erp(FACTS))
    loaded, written = watch()
    withdraw_source(agent, "declared:crm")
    assert (sorted(loaded), sorted(written)) == (sorted([*FACTS] * 2), sorted(FACTS))


def test_a_split_leaves_alone_the_lines_that_only_the_survivor_has(agent, curator, watch):
    agent.run(crm(FACTS), crm({"fleet": "Blue"}, "Kelmere Haulage"))
    small, large = entity_id(agent, "Kelmere Haulage"), entity_id(agent, ASHGROVE)
    ok(curator.write(f"entities/{small}/merge", into=large))
    loaded, written = watch()
    ok(curator.write(f"entities/{small}/split"))
    assert {*loaded, *written} == {"fleet"}
    assert (agent.bind("fleet", "Kelmere Haulage"), agent.bind("fleet"), agent.bind("city")) == ("Blue", None, "Perth")
