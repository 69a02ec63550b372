"""Real PostgreSQL, as the application's role, and real Redis.

Tests commit for real and nothing is flushed: each has an organization of its own.
"""

import gc
import shutil
from datetime import UTC, datetime

import pytest
from django.utils import timezone
from hypothesis import settings

from hyperstruck.home import home
from hyperstruck.keys import DEFAULT_SCOPES
from hyperstruck.launcher.downloads import ensure_models
from hyperstruck.launcher.services import serving
from hyperstruck.models import Organization, Role
from tests.people import AgentKey, Member, new_organization
from tests.steps import TODAY

pytest_plugins = ["tests.described", "tests.plans", "tests.s3"]
_LONG = ("test_drill.py", "test_launcher.py", "test_any_sequence.py", "test_page_permissions.py", "test_restore.py")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The long ones start first, so that both workers end together. The browser's share one demo, and so one worker."""

    def rank(item):
        return 0 if "demo" in item.fixturenames else 1 if item.path.name in _LONG else 2

    gc.freeze()  # or each full collection walks every module and test
    items.sort(key=rank)
    for item in items:
        item.add_marker(pytest.mark.xdist_group("browser" if rank(item) == 0 else item.nodeid.split("::")[0]))


def pytest_unconfigure():
    shutil.rmtree(home())


@pytest.fixture(scope="session")
def services(django_db_blocker):
    with django_db_blocker.unblock(), serving():
        ensure_models()
        yield


@pytest.fixture
def org(services, indexed_statements, monkeypatch):
    """Its clock starts on a fixed day, or the dated claims in tests would age as the real one runs."""
    shift, really_now = datetime.now(UTC) - TODAY, timezone.now
    monkeypatch.setattr(timezone, "now", lambda: really_now() - shift)
    return new_organization()


@pytest.fixture
def only_ours(org, monkeypatch):
    """Runs one of beat's tasks on this organization, and not on those that other tests left."""

    def run(task):
        with monkeypatch.context() as patch:
            patch.setattr(Organization.objects, "get_queryset", Organization.objects.filter(id=org.id).all)
            task()

    return run


@pytest.fixture
def agent(org):
    return AgentKey(org, "billing")


@pytest.fixture
def curator(org, agent):
    return Member(org, Role.CURATOR, agent)


@pytest.fixture
def viewer(org, agent):
    return Member(org, Role.VIEWER, agent)


@pytest.fixture
def admin(org, agent):
    return Member(org, Role.ADMIN, agent).sign_in()


@pytest.fixture
def steward(org, agent):
    return Member(org, Role.CURATOR, agent).grant("steward_space", agent).sign_in()


@pytest.fixture
def corrector(org, agent):
    """The agent's key, with the right to correct."""
    return AgentKey(org, agent.name, scopes=[*DEFAULT_SCOPES, "claims:correct"])
