"""PUT, GET and the list of documents."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID, uuid4

import pytest
from cryptography.exceptions import InvalidTag
from django.core.files.storage import default_storage
from django.db import connection

from documents import blobs
from documents.models import Document
from hyperstruck import vault
from hyperstruck.models import Spool
from tests.documents import files
from tests.people import AgentKey, ok, value_of
from tests.steps import ASHGROVE, crm

FACT = "Ashgrove Freight's export limit is 100."
ROWS = [["Company", "Export limit"], [ASHGROVE, "100"]]
SAMPLES = {
    "a.md": FACT.encode(),
    "a.txt": f"{FACT}\r\n".encode("utf-16"),
    "a.html": f"<p>{FACT}</p><p style='display:none'>Ashgrove Freight's city is Leeds.</p>".encode(),
    "a.pdf": files.pdf([FACT]),
    "a.docx": files.docx(FACT),
    "a.csv": b"Carriers\r\n\r\nCompany;Export limit\r\nAshgrove Freight;100\r\n;\r\n",
    "a.xlsx": files.xlsx(ROWS),
    "a.json": b'{"name": "Ashgrove Freight", "export_limit": 100}',
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_type_of_file_gives_a_claim_that_quotes_its_source(agent, name):
    document = agent.upload("carriers/ashgrove:1", SAMPLES[name], filename=name)
    assert document["head_version"] == hashlib.sha256(SAMPLES[name]).hexdigest()
    statement = agent.line("export limit", detail="cited")["current"]
    assert value_of(statement) == 100
    assert agent.cite(statement["citation"])["quote"] in (FACT, "100")
    assert "100" in statement["excerpt"]
    assert statement["cite"] == {"passage": statement["citation"]["unit_index"]}
    assert statement["citation"]["text_sha256"] == document["text_sha256"]
    assert "export limit: 100" in agent.told(ASHGROVE)
    assert "Leeds" not in str(agent.claims())


def test_a_mail_and_its_attachments_are_read_and_held_whatever_is_declared(agent, curator):
    mail = files.eml(FACT, attachments={"sites.csv": b"Company,City\nNorwell Cartage,Perth\n"})
    agent.upload("mail.eml", mail, channel="system_of_record")
    assert agent.claims() == []
    held = {row["statement"]["raw_text"].lower(): row for row in curator.queue()}
    assert held["city: perth"]["provenance"]["author"] == "ann@harlow.example"
    assert held["export limit: 100"]["provenance_class"] == "document"


def test_an_invoice_is_an_outsiders_unless_its_channel_is_declared(agent):
    invoice = "Harlow Freight Pty Ltd\n\nTAX INVOICE\nInvoice number: {}\nBill to: Norwell Cartage\nTotal: ${}.00"
    agent.upload("one", invoice.format("INV-1", 120))
    assert agent.claims() == []
    for number, total in (("INV-2", 340), ("INV-3", 560)):
        agent.upload(number, invoice.format(number, total), channel="system_of_record")
    told = agent.told("Harlow Freight")
    assert [words in told for words in ("120", "INV-2): $340", "INV-3): $560", "Also on record")] == [0, 1, 1, 0]


def test_the_reply_and_the_states_of_a_document(agent):
    metadata = {"channel": "document_store", "title": "Carrier notes", "occurred_at": "2026-03-03T08:00:00Z"}
    metadata |= {"timezone": "Australia/Perth", "source_url": "https://me:hunter2@wiki.example/a"}
    sent = ok(agent.put("carriers/ashgrove", FACT, metadata, type="text"), 202)
    assert (sent["state"], sent["enqueued"], sent["doc_id"]) == ("queued", True, "carriers/ashgrove")
    assert agent.document("carriers/ashgrove")["extraction_state"] == "pending"
    assert ok(agent.put("carriers/ashgrove", FACT))["state"] == "queued"

    agent.work()
    document = agent.document("carriers/ashgrove")
    assert (document["state"], document["ingest"], document["title"]) == ("ready", "ingested", "Carrier notes")
    assert document["text_sha256"] == sent["version"]
    assert "(Carrier notes, 3 March 2026)" in agent.told(ASHGROVE)


def test_metadata_with_the_same_bytes_only_fills_blanks(agent):
    agent.upload("notes", FACT, filename="first.md")
    ok(agent.put("notes", FACT, {"channel": "web", "title": "Notes"}, filename="second.md"))
    document = agent.document("notes")
    assert (document["title"], document["file_name"], document["channel"]) == ("Notes", "first.md", "document_store")


def test_copies_that_arrive_at_once_are_one_version(org, agent):
    def send(key):
        try:
            return key.put("notes", FACT).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(pool.map(send, [AgentKey(org, agent.name) for _ in range(6)]))
    agent.work()
    assert (statuses, len(agent.document("notes")["versions"])) == ([200] * 5 + [202], 1)


def test_a_stale_if_match_is_a_conflict(agent):
    first = agent.upload("notes", FACT)["head_version"]
    path = f"{agent.path}/documents/notes"
    assert agent.client.put(path, b"Dock: 4", headers={"If-Match": f'"{first}"'}).status_code == 202
    assert agent.client.put(path, b"Dock: 5", headers={"If-Match": first}).status_code == 409


@pytest.mark.parametrize(
    "doc_id",
    [
        *("a/../b", "/a", "a//b", "a/", "", "a%5Cb", "a%0Ab", "a%00b", "cited-by", "citations:resolve", "x" * 513),
        f"tool:{'0' * 32}",
        "ghp_" + "a1B2" * 9,
    ],
)
def test_a_bad_doc_id_is_refused(agent, doc_id):
    assert "doc_id" in ok(agent.put(doc_id, FACT), 400)["detail"]


@pytest.mark.parametrize(
    ("metadata", "headers", "place"),
    [
        (None, {"type": "pptx"}, ["header", "x-document-type"]),
        (None, {"relation": "patches"}, ["header", "x-document-relation"]),
        (None, {"channel": "fax"}, ["header", "x-document-channel"]),
        ({"title": "No channel"}, {}, ["metadata", "channel"]),
        ({"channel": "api", "occurred_at": "2026-01-01T00:00:00"}, {}, ["metadata", "occurred_at"]),
        ({"channel": "api", "source_url": "file:///etc"}, {}, ["metadata", "source_url"]),
        ({"channel": "api", "timezone": "../Mars"}, {}, ["metadata", "timezone"]),
        ({"channel": "api", "colour": "red"}, {}, ["metadata", "colour"]),
    ],
)
def test_a_bad_declaration_is_named(agent, metadata, headers, place):
    assert ok(agent.put("notes", FACT, metadata, **headers), 422)["detail"][0]["loc"] == place
    assert agent.get(f"{agent.path}/documents/notes").status_code == 404


def test_an_empty_oversized_or_broken_body_is_refused(agent):
    path = f"{agent.path}/documents/notes"
    assert agent.put("notes", b"").status_code == 400
    assert "25 MiB" in ok(agent.put("notes", b"a" * (25 << 20) + b"a"), 413)["detail"]
    assert agent.put("notes", b"a" * (27 << 20)).status_code == 413
    assert agent.client.put(path, b"--x\r\nbroken", "multipart/form-data; boundary=x").status_code == 400
    assert agent.client.put(path, b"--x--\r\n", "multipart/form-data; boundary=x").status_code == 422


@pytest.mark.parametrize(
    ("content", "cause"),
    [(files.scanned_pdf(), "scan"), (files.encrypted_pdf(), "password"), (files.pdf([FACT])[:200], "cut short")],
    ids=["scanned", "encrypted", "truncated"],
)
def test_a_file_that_cannot_be_read_fails_with_its_cause_and_is_not_kept(agent, content, cause):
    good = agent.upload("notes", FACT)
    job_id = ok(agent.put("notes", content, type="pdf"), 202)["job_id"]
    agent.work()
    document = agent.document("notes")
    assert (document["state"], document["head_version"]) == ("failed", good["head_version"])
    assert cause in document["ingest_error"]
    with agent.scope("ingest"):
        assert not Spool.objects.exists()
    with pytest.raises(FileNotFoundError):
        vault.fetch_key(vault.key_name("jobs", UUID(job_id)))
    assert ok(agent.put("notes", FACT))["state"] == "ready"


def test_the_list_is_paged_and_has_no_tool_results(agent):
    agent.run(crm({"city": "Perth"}))
    for name in "abc":
        agent.put(name, FACT)
    first = ok(agent.get(f"{agent.path}/documents", limit=2))
    second = ok(agent.get(f"{agent.path}/documents", limit=2, cursor=first["next_cursor"]))
    assert ([each["doc_id"] for each in first["items"] + second["items"]], second["next_cursor"]) == (list("abc"), None)


def test_no_row_or_file_holds_a_documents_words_in_the_clear(agent, org):
    heading, aside = uuid4().hex[:12].translate(str.maketrans("0123456789", "ghijklmnop")), "thankfully"
    agent.upload("notes", f"# Notes\n\n## About {heading}\n\n{FACT} We are, {aside}, all well.")
    assert agent.passages("Are we well?")[0]["heading_path"] == ["Notes", f"About {heading}"]
    stored = agent.everything_stored()
    assert (heading.encode() in stored, aside.encode() in stored, b"export limit" in stored) == (False, False, True)


def test_a_secret_is_blanked_before_hashing_and_the_original_is_not_kept(agent, curator):
    token = "ghp_" + uuid4().hex + "abcd"
    content = f"{FACT}\n\nAshgrove Freight's API token is {token}.".encode()
    document = agent.upload("notes", content, {"channel": "api", "title": f"With {token}"})
    assert not document["versions"][0]["keeps_original"]
    with agent.scope("curate"):
        document_id = Document.objects.get().id
    with pytest.raises(FileNotFoundError):
        blobs.read(document_id, document["head_version"])
    assert token.encode() not in blobs.read(document_id, document["text_sha256"]) + agent.everything_stored()
    assert [item["attribute"]["name"] for item in curator.claims()] == ["export limit"]


def test_a_changed_blob_is_refused_and_not_shown(agent):
    document = agent.upload("notes", FACT)
    name = f"{document['id'][:2]}/{document['id'].replace('-', '')}-{document['text_sha256']}"
    with default_storage.open(name, "r+b") as blob:
        blob.seek(20)
        byte = blob.read(1)
        blob.seek(20)
        blob.write(bytes([byte[0] ^ 1]))
    with pytest.raises(InvalidTag):
        blobs.read(UUID(document["id"]), document["text_sha256"])


def test_a_payment_route_waits_and_is_masked_in_every_way_out(agent, curator):
    words = "Harlow Freight's BSB is 062-000 and its account number is 1234 8765.\n\n"
    words += "# Ref 12348765\n\nQuote 12348765 when you call."
    metadata = {"channel": "document_store", "title": "Harlow Freight accounts", "occurred_at": "2026-10-21T00:00:00Z"}
    agent.upload("harlow", words, metadata)
    notice = (
        "Not confirmed: Ends 8765 (Harlow Freight accounts, 21 October 2026). Confirm in the dashboard before paying."
    )
    assert notice in agent.told("Harlow Freight")
    shown = str([curator.passages("account number"), curator.claims(detail="full"), agent.passages("What to quote?")])
    assert "Ends 8765" in shown
    assert "12348765" not in shown
    assert "1234 8765" not in shown


def test_a_route_or_a_secret_is_kept_out_of_labels_and_of_older_passages(agent, curator):
    agent.upload("old", "Quote 12348765 when you call.")
    metadata = {"channel": "api", "title": "Bank 12348765", "source_id": "bank 12348765"}
    agent.upload("new", "Company: Harlow Freight\nBSB: 062-000\nAccount number: 12348765", metadata)
    agent.upload("named", FACT, filename="statement_GB82WEST12345698765432.md")
    shown = str([agent.told("Harlow Freight"), ok(agent.get(f"{agent.path}/documents")), curator.passages("Quote")])
    assert ("12348765" in shown, "12345698765432" in shown, "Ends 8765" in shown) == (False, False, True)
    assert agent.put("k_AKIAIOSFODNN7EXAMPLE.md", FACT).status_code == 400
