import pytest
from django.db import connections

from hyperstruck.keys import SCOPES
from tests.erasure.search import Search
from tests.people import AgentKey


@pytest.fixture
def search(org, caplog):
    yield Search(org, caplog)
    connections["admin"].close()


@pytest.fixture
def eraser(org, agent):
    """The agent's key, with every scope."""
    return AgentKey(org, agent.name, SCOPES)
