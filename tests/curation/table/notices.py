"""Webhooks, the digest and an agent's export."""

from tests.curation.table.administration import ANY_ADMIN, EVERYONE, OUR_ADMIN, form
from tests.curation.table.rows import NO_GET, Row, posting
from tests.notices.rows import idle_webhook

WEBHOOK = "admin/webhooks/<uuid:webhook_id>/"


def a_webhook(agent, curator):
    return {"webhook_id": idle_webhook(agent).id}


PAGES = {
    "admin/webhooks/": Row(ANY_ADMIN),
    "admin/webhooks/new/": form(ANY_ADMIN),
    WEBHOOK: Row(OUR_ADMIN, scenes=(a_webhook,)),
    f"{WEBHOOK}test/": Row(NO_GET, posting(OUR_ADMIN, 303), (a_webhook,)),
    f"{WEBHOOK}secret/": form(OUR_ADMIN, a_webhook),
    f"{WEBHOOK}remove/": form(OUR_ADMIN, a_webhook, status=303),
    # The curator has not just signed in.
    "admin/agents/<uuid:agent_id>/export/": Row(NO_GET, "200 200 302 403 404 404 302 302"),
    "accounts/digest/": Row(NO_GET, posting(EVERYONE, 303)),
}
