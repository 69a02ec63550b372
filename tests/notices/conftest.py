import socket
from datetime import timedelta
from types import SimpleNamespace

import httpcore2
import pytest
from django.utils import timezone

from claims import tasks
from claims.notices import addresses
from tests.notices.servers import MailServer, Receiver


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """No name is looked up, and only a receiver that the test started is connected to, whatever the product allows."""
    seen, really_connect = SimpleNamespace(names={}, dialled=[], ports=set()), httpcore2.AnyIOBackend.connect_tcp

    def look_up(host):
        if host in seen.names:
            return seen.names[host]() if callable(seen.names[host]) else seen.names[host]
        return [socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)[0][4][0]]

    async def connect(backend, host, port, *more, **named):
        seen.dialled.append(host)
        if host != "127.0.0.1" or port not in seen.ports:
            raise httpcore2.ConnectError
        return await really_connect(backend, host, port, *more, **named)

    monkeypatch.setattr(addresses, "look_up", look_up)
    monkeypatch.setattr(httpcore2.AnyIOBackend, "connect_tcp", connect)
    return seen


@pytest.fixture
def listen(network, settings, request):
    def start(tls=None):
        receiver = Receiver(tls)
        request.addfinalizer(receiver.stop)
        network.ports.add(receiver.server_port)
        return receiver

    settings.WEBHOOK_HOSTS = ["127.0.0.1"]
    return start


@pytest.fixture
def receiver(listen):
    return listen()


@pytest.fixture
def smtp(settings, monkeypatch):
    server = MailServer()
    monkeypatch.setattr("django.core.mail.utils.DNS_NAME._fqdn", "localhost", raising=False)
    settings.EMAIL_BACKEND, settings.SENDS_MAIL = "django.core.mail.backends.smtp.EmailBackend", True
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    settings.LINK_URL = "https://memory.example.com"
    yield server
    server.stop()


@pytest.fixture
def beat(only_ours, monkeypatch, caplog):
    """Lets some time pass, and makes a round of this organization."""

    def make_round(**passing):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**passing))
        only_ours(tasks.notify)
        assert not [each for each in caplog.records if each.name == "claims.notices.rounds"]

    return make_round
