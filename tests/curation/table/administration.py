"""Administration and signing in."""

from hyperstruck.models import ApiKey
from tests.curation.table.rows import ADMINS, EVERYONE, STEWARDS, Row, posting

# For a URL that names nothing, so the outsider gets their own organization's.
ANY_ADMIN = "200 403 403 403 403 200 302 302"
ANY_CHANGER = "200 200 403 403 403 200 302 302"


def a_key(agent, curator):
    return {"key_id": ApiKey.objects.get(agent_id=agent.id).id}


def form(statuses, *scenes, status=422):
    return Row(statuses, posting(statuses, status), scenes)


PAGES = {
    "admin/": Row(ANY_CHANGER),
    "admin/agents/new/": form(ANY_ADMIN),
    "admin/agents/<uuid:agent_id>/": form(STEWARDS),
    "admin/agents/<uuid:agent_id>/move/": form(ADMINS),
    "admin/keys/": Row(ANY_CHANGER),
    "admin/keys/new/": form(ANY_CHANGER),
    "admin/keys/<uuid:key_id>/revoke/": form("200 200 404 404 404 404 302 302", a_key, status=303),
    "accounts/login/": Row("302 302 302 302 302 302 200 200"),
    "accounts/logout/": Row(EVERYONE),
    "accounts/inactive/": Row("200 200 200 200 200 200 200 200"),
    "accounts/reauthenticate/": Row(EVERYONE),
}
