"""Erasure."""

from tests.curation.table.api import READ
from tests.curation.table.rows import ADMINS, Row, posting
from tests.erasure.asking import withdraw

A = "agents/<agent_id>"
ERASERS = "200 403 403 404 403 200 404 404 401"
OWN_ERASERS = "200 403 403 200 403 200 200 200 401"


def document(agent, curator):
    return {"document_id": agent.upload("d", "Dock: 4")["id"]}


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
E = "erasure/<uuid:agent_id>"
# Of pages that name no agent. The outsider is shown their own organization's.
OWN_ADMINS = "200 403 403 403 403 200 302 302"
ONLY_OWNERS = "403 403 403 403 403 403 302 302"
PAGES = {
    "erasure/": Row(OWN_ADMINS),
    "erasure/receipts/<uuid:receipt_id>/": Row("200 404 404 404 404 404 302 302", scenes=(receipt,)),
    "erasure/end-user/": Row(OWN_ADMINS, posting(OWN_ADMINS)),
    "erasure/organization/": Row(ONLY_OWNERS, ONLY_OWNERS),
    f"{E}/": Row(ADMINS, posting(ADMINS)),
    f"{E}/entities/<uuid:entity_id>/": Row(ADMINS, posting(ADMINS)),
    f"{E}/documents/<uuid:document_id>/": Row(ADMINS, posting(ADMINS), (document,)),
    f"{E}/source/": Row(ADMINS, posting(ADMINS), query="source=declared:crm"),
    f"{E}/retention/": Row(ADMINS, posting(ADMINS)),
}
