"""Every page against every role, another organization and an anonymous visitor."""

from uuid import uuid4

import pytest
from django.test import Client
from django.urls import URLResolver
from guardian.models import UserObjectPermission

from curation.urls import urlpatterns
from hyperstruck.models import Role
from tests.curation.table import PAGES, filled
from tests.curation.table.rows import PEOPLE
from tests.people import Member, new_organization
from tests.steps import crm, web


def patterns(urls, prefix=""):
    for url in urls:
        whole = f"{prefix}{url.pattern}"
        yield from patterns(url.url_patterns, whole) if isinstance(url, URLResolver) else [whole]


@pytest.fixture
def clients(org, agent, admin, steward, curator, viewer):
    stranger, outsider = Member(org, Role.CURATOR, agent), Member(new_organization(), Role.ADMIN, agent).sign_in()
    UserObjectPermission.objects.filter(user=stranger.user).delete()
    members = [admin, steward, curator, viewer, stranger, outsider, agent]
    return dict(zip(PEOPLE, [*(each.client for each in members), Client()], strict=True))


def test_no_row_is_left_over():
    assert set(PAGES) <= set(patterns(urlpatterns))


@pytest.mark.parametrize("pattern", list(patterns(urlpatterns)))
def test_who_may_use_each_page(org, agent, curator, clients, pattern):
    row = PAGES[pattern]
    agent.run(crm({"city": "Perth"}), web({"city": "Leeds"}), run_id="r")
    city = agent.line("city")
    ids = curator.queue()[0] | {"line_id": city["id"], "statement_id": city["current"]["id"], "request_id": uuid4()}
    ids |= {"attribute_id": city["attribute"]["id"]}
    for scene in row.scenes:
        ids |= scene(agent, curator)
    url = filled(f"/{pattern}?{row.query}", ids)

    for method, expected in (("get", row.get), ("post", row.post)):
        # Those who may least go first, in case an empty form is enough to change something.
        replies = {name: getattr(clients[name], method)(url) for name in reversed(PEOPLE) if expected}
        assert " ".join(str(replies[name].status_code) for name in PEOPLE if expected) == (expected or ""), method
        for name, reply in replies.items():
            content = reply.getvalue()
            assert b"Perth" not in content or name in ("admin", "steward", "curator", "viewer")
            assert b"Leeds" not in content or name in ("admin", "steward", "curator")
            assert reply["Cache-Control"] == "no-store"
            assert reply.status_code != 405 or row.post is not None
    if row.post is None:
        assert clients["admin"].post(url).status_code == 405 or pattern.startswith("accounts/")
