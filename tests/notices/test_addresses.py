"""The resolver and the connector are stubs here: see `network`."""

import asyncio

import pytest

from claims.notices.addresses import permitted_addresses, target_of
from hyperstruck.errors import CannotStart, Refusal
from hyperstruck.settings.notices import digest_hour, webhook_hosts
from tests.markup import text_of

PUBLIC = "93.184.215.14"
NOT_PUBLIC = """
127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0 0.0.0.0 10.0.0.5 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
192.0.0.8 192.0.2.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 [::] [::1] [::ffff:127.0.0.1] [::ffff:a00:5]
[::10.0.0.5] [::ffff:0:a00:5] [64:ff9b::a00:5] [2002:a00:5::] [2001::1] [2001:db8::1] [fe80::1] [fec0::1] [fd00::1]
[ff0e::1] inside.example mixed.example
"""


def judged(url, *allowed):
    try:
        return str(asyncio.run(permitted_addresses(target_of(url), allowed))[0])
    except Refusal as refusal:
        return str(refusal)


def test_only_public_addresses_pass_however_they_are_spelled(network):
    network.names = {"inside.example": ["10.0.0.5"], "mixed.example": [PUBLIC, "::1"], "out.example": [PUBLIC]}
    assert [host for host in NOT_PUBLIC.split() if "not a public address" not in judged(f"https://{host}/")] == []
    assert judged("https://OUT.example:8443/a?b") == judged(f"https://[::ffff:{PUBLIC}]") == PUBLIC
    assert judged("https://[2606:2800::1]/") == "2606:2800::1"
    assert "must begin with https://" in judged("http://out.example/")
    assert "could not be found" in judged("https://nowhere.example/")


def test_the_operator_allows_a_name_or_a_network_and_nothing_beside_it(network):
    network.names = {"inside.example": ["10.0.0.5"], "a.inside.example": ["10.0.0.5"]}
    assert judged("http://inside.example/", "inside.example") == "10.0.0.5"
    assert judged("http://inside.example/", "fd00::/8", "10.0.0.0/24") == "10.0.0.5"
    assert "not a public" in judged("https://a.inside.example/", "inside.example", "10.0.1.0/24")
    assert webhook_hosts("Inside.example, 10.0.0.0/24 ::1") == ["inside.example", "10.0.0.0/24", "::1"]
    for read, text in ((webhook_hosts, "https://a.example"), (webhook_hosts, "10.0.0.1/8"), (digest_hour, "24")):
        with pytest.raises(CannotStart):
            read(text)


def test_an_address_that_is_not_plain_is_refused():
    odd = ["", "a.example", "ftp://a.example", "https://", "https://u:p@a.example", "https://a.example:99999"]
    odd += ["https://a.example/\r\nX: y", "https://a..example", "https://[::1", "https://[fe80::1%25lo]/"]
    for url in [*odd, "https://é.example", "https://a.example\\@b.example", f"https://a.example/{'a' * 2000}"]:
        with pytest.raises(Refusal):
            target_of(url)


def test_it_is_checked_on_saving_and_at_each_delivery_and_only_that_address_is_dialled(admin, network, receiver, beat):
    refused = admin.submit("/admin/webhooks/new/", "Add", address="https://10.0.0.5/", events=["run.failed"])
    assert refused.status_code == 422 and "not a public address" in text_of(refused)

    network.names["moves.example"] = iter([[PUBLIC], [PUBLIC], ["10.0.0.5"]]).__next__
    page = receiver.subscribe(admin, "run.failed", origin="https://moves.example")
    for said in ("No connection could be made", "not a public address"):
        admin.submit(page, "Send a test")
        beat()
        assert said in admin.read(page) and network.dialled == [PUBLIC]
