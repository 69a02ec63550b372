import pytest

from hyperstruck.models import Role
from tests.people import Member


@pytest.fixture
def owner(org, agent):
    """The only one."""
    org.membership_set.filter(role=Role.OWNER).delete()
    return Member(org, Role.OWNER, agent).sign_in()


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.SENDS_MAIL = True
    return mailoutbox
