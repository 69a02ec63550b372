"""Against a real receiver, which verifies with the Standard Webhooks library."""

import ssl
import time
from datetime import UTC, datetime
from threading import Event

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from standardwebhooks import WebhookVerificationError

from claims.models import Delivery, Webhook
from claims.notices import deliveries, webhooks
from claims.runs import run_id_of
from documents.citation import document_id
from hyperstruck import jobs
from tests.curation import scenes
from tests.markup import form_in, text_of
from tests.notices.servers import secret_in
from tests.people import ok
from tests.steps import crm, web


def by_type(receiver):
    events = receiver.take()
    assert len({each["type"] for each in events}) == len(events)
    return {each["type"]: each["data"] for each in events}


def test_each_event_is_sent_once_and_carries_only_ids(org, agent, curator, admin, receiver, beat, monkeypatch):
    receiver.subscribe(admin, *webhooks.EVENTS)
    route, held = scenes.route(agent, curator), scenes.held(agent, curator)
    for scene in (scenes.look_alikes, scenes.unfiled):
        scene(agent, curator)
    ok(agent.put("broken", b"%PDF-1.7 Leeds", type="pdf"), 202)
    agent.work()
    agent.report(crm({"city": "Leeds"}), run_id="Leeds")
    jobs.Job.objects.filter(agent_id=agent.id, state="queued").update(attempts=jobs.MOST_ATTEMPTS)
    agent.work()
    beat()
    events, ours = by_type(receiver), {"organization_id": str(org.id), "agent_id": str(agent.id)}
    assert events.pop("routes.waiting") == ours | {"claim_ids": [route["claim_id"]]}
    assert events.pop("held.waiting") == ours | {"claim_ids": [held["item_id"]]}
    assert events.pop("run.failed") == ours | {"run_ids": [str(run_id_of(agent.id, "Leeds"))]}
    assert events.pop("upload.failed") == ours | {"document_ids": [str(document_id(agent.id, "broken", ""))]}
    assert {name: set(data) - set(ours) for name, data in events.items()} == {
        "look_alikes.waiting": {"duplicate_ids"},
        "unfiled.waiting": {"attribute_ids"},
    }

    decided = ok(curator.decide(curator.queue()[0], "reject", note="Leeds is wrong"))
    receipt = ok(admin.post(f"{agent.path}/erasure", b""))
    beat()
    who = {"request_id": decided["request_id"], "actor_id": str(curator.user.id)}
    assert by_type(receiver) == {
        "decision.made": ours | who | {"kind": "reject", "subject_ids": [held["item_id"]]},
        "erasure.finished": {"organization_id": str(org.id), "kind": "agent", "erasure_ids": [receipt["id"]]},
    }


def test_many_items_share_events_and_only_the_chosen_events_come(agent, curator, admin, receiver, beat, monkeypatch):
    monkeypatch.setattr("claims.notices.events.MOST_IDS", 2)
    receiver.subscribe(admin, "held.waiting")
    agent.run(web({"city": "Leeds", "port": "Leith", "dock": 4}))
    scenes.route(agent, curator)
    beat()
    assert sorted(len(each["data"]["claim_ids"]) for each in receiver.take()) == [1, 2]
    beat(minutes=1)
    assert receiver.take() == []


def test_a_failure_is_retried_with_one_id_then_shown_as_failed_then_removed(agent, admin, receiver, beat, monkeypatch):
    monkeypatch.setattr(deliveries, "WAITS", deliveries.WAITS[:2])
    page = receiver.subscribe(admin, "held.waiting")
    receiver.answers["/hook"] = 307
    agent.run(web({"city": "Leeds"}))
    tries = [(beat(seconds=wait), len(receiver.requests))[1] for wait in (0, 20, 20, 100, 30, 9000)]
    assert tries == [1, 1, 2, 2, 3, 3]
    assert len({(path, headers["webhook-id"], body) for path, headers, body in receiver.requests}) == 1
    assert "Failed It answered 307, and redirects are not followed" in admin.read(page, failing=1)

    agent.run(web({"port": "Leith"}))
    beat()
    receiver.answers.clear()
    beat(minutes=1)
    assert "Delivered" in admin.read(page) and "Delivered" not in admin.read(page, failing=1)
    beat(days=15)
    with agent.scope("curate"):
        assert not Delivery.objects.exists()


def test_slow_and_endless_replies_are_cut_off_and_delay_no_other(admin, receiver, beat, monkeypatch):
    monkeypatch.setattr("claims.notices.wire.DEADLINE_SECONDS", 1.5)
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.2:9")
    is_dripping, reads = Event(), []

    def drip(reply):
        reply.write(b"HTTP/1.1 200 OK\r\nX: ")
        is_dripping.set()
        for _ in range(100):
            time.sleep(0.05)
            reply.write(b"x")

    def endless(reply):
        is_dripping.wait(5)  # so this one is answered only if both are under way at once
        reply.write(b"HTTP/1.1 200 OK\r\n\r\n")
        for at in range(100):
            reply.write(b"x" * 2**20)
            reads.append(at)

    receiver.answers = {"/drip": drip, "/endless": endless, "/odd": lambda reply: reply.write(b"Leeds\r\n\r\n")}
    pages = [receiver.subscribe(admin, "run.failed", path=path) for path in receiver.answers]
    for page in pages:
        admin.submit(page, "Send a test")
    beat()
    dripped, unending, odd = map(admin.read, pages)
    assert "did not answer within" in dripped and "Delivered" in unending and len(reads) < 50
    assert "not HTTP" in odd and "Leeds" not in odd


def test_the_secret_is_shown_once_sealed_and_replaced_once_and_all_is_audited(agent, admin, receiver, beat):
    page = receiver.subscribe(admin, "run.failed")
    action, form = form_in(admin.get(f"{page}secret/"), "Replace")
    new, again = (admin.client.post(action or f"{page}secret/", form, follow=True) for _ in range(2))
    assert "cannot be shown again" in text_of(again) and "whsec_" not in again.text + admin.read(page)
    with agent.scope("curate"):
        stored = Webhook.objects.get()
    assert webhooks.secret_of(stored) not in bytes(stored.sealed_secret)

    admin.submit(page, "Send a test")
    beat()
    sent = list(receiver.requests)
    with pytest.raises(WebhookVerificationError):
        receiver.take()
    receiver.requests, receiver.secrets["/hook"] = sent, secret_in(new)
    assert by_type(receiver)["webhook.test"]["webhook_id"] == str(stored.id)

    admin.submit(page, "Send a test")
    admin.submit(f"{page}remove/", "Remove")
    beat()
    assert receiver.take() == [] and admin.get(page).status_code == 404
    trail = admin.read("/admin/audit/")
    assert all(f"{deed} a webhook" in trail for deed in ("added", "replaced", "tested", "removed"))


def test_there_is_a_limit_to_their_number(admin, receiver, monkeypatch):
    monkeypatch.setattr(webhooks, "MOST_WEBHOOKS", 1)
    receiver.subscribe(admin, "run.failed")
    refused = admin.submit("/admin/webhooks/new/", "Add", address="http://127.0.0.1/", events=["run.failed"])
    assert "Remove one first" in text_of(refused)


def test_the_certificate_must_be_for_the_name(admin, listen, network, beat, tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=hooks.example")
    years = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, *years)
    signed = unsigned.add_extension(x509.SubjectAlternativeName([x509.DNSName("hooks.example")]), False)
    pem, both = serialization.Encoding.PEM, tmp_path / "hooks.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    both.write_bytes(signed.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(both)
    monkeypatch.setenv("SSL_CERT_FILE", str(both))

    receiver = listen(tls)
    network.names = {"hooks.example": ["127.0.0.1"], "other.example": ["127.0.0.1"]}
    pages = [receiver.subscribe(admin, "run.failed", path=f"/{n}", origin=f"https://{n}") for n in network.names]
    for page in pages:
        admin.submit(page, "Send a test")
    beat()
    assert [headers["Host"] for _, headers, _ in receiver.requests] == [f"hooks.example:{receiver.server_port}"]
    assert "Check its certificate" in admin.read(pages[1])


def test_a_new_webhook_hears_of_no_earlier_refusal(agent, admin, receiver, beat):
    for doc_id in ("before", "after"):
        if doc_id == "after":
            receiver.subscribe(admin, "upload.failed")
        ok(agent.put(doc_id, b"%PDF-1.7 Leeds", type="pdf"), 202)
        agent.work()
    beat()
    assert by_type(receiver)["upload.failed"]["document_ids"] == [str(document_id(agent.id, "after", ""))]
