"""Erasure."""

from tests.curation.table.api import READ
from tests.erasure.asking import withdraw

A = "agents/<agent_id>"
ERASERS = "200 403 403 404 403 200 404 404 401"
OWN_ERASERS = "200 403 403 200 403 200 200 200 401"


def receipt(agent, curator):
    agent.upload("withdrawn", "Dock: 4")
    return {"receipt_id": withdraw(agent, "withdrawn")["erasure_id"]}


# The admin goes first, so those who may erase after that get the same receipt. Deleting an agent takes a fresh sign-in.
ROUTES = {
    f"{A}/entities/<entity_id>/erasure": ({}, ERASERS),
    f"{A}/sources/withdrawal": ({"source": "declared:crm"}, ERASERS),
    f"{A}/erasure": ({}, "403 403 403 404 403 403 404 404 401"),
    f"{A}/retention": (None, READ),
    "org/end-users/erasure": ({"user_id": "a"}, OWN_ERASERS),
    "org/erasures": (None, OWN_ERASERS),
    "org/erasures/<receipt_id>": (None, "200 404 404 404 403 200 404 404 401", receipt),
}
PAGES = {}
