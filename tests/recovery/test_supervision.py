import signal
import sys
from functools import partial

import pytest

from hyperstruck.errors import CannotStart
from hyperstruck.launcher.processes import running
from hyperstruck.launcher.supervision import MOST_DEATHS, WITHIN_SECONDS, Service


@pytest.fixture
def service():
    with Service(partial(running, "sleeper", [sys.executable, "-c", "import time; time.sleep(60)"])) as service:
        yield service


def kill_and_revive(service, at):
    service.child.process.send_signal(signal.SIGKILL)
    service.child.process.wait()
    service.keep_alive(at)
    service.keep_alive(at + 30)
    assert service.child.process.poll() is None


def test_a_child_that_dies_now_and_then_is_always_started_again(service):
    for death in range(2 * MOST_DEATHS):
        kill_and_revive(service, death * WITHIN_SECONDS / 2)


def test_a_child_that_keeps_dying_stops_the_service_and_names_its_log(service):
    for death in range(MOST_DEATHS - 1):
        kill_and_revive(service, death)
    with pytest.raises(CannotStart, match=r"sleeper process stopped 6 times.*sleeper\.log"):
        kill_and_revive(service, MOST_DEATHS)
