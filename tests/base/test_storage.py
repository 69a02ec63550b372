"""A folder and an S3 bucket keep the same promises. The bucket is moto's, on the loopback."""

import os
import subprocess
import sys
import threading
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from werkzeug import Response

from documents import blobs
from hyperstruck import buckets, vault
from hyperstruck.errors import CannotStart
from hyperstruck.key_store import Label, write_label
from hyperstruck.storage import read, store_at

CALLS = {
    "save": lambda store: store.save("a/key", ContentFile(b"x")),
    "open": lambda store: store.open("a/key"),
    "exists": lambda store: store.exists("a/key"),
    "delete": lambda store: store.delete("a/key"),
    "replace": lambda store: store.replace("a/key", b"y"),
    "names": lambda store: list(store.names()),
    "written_at": lambda store: store.written_at("a/key"),
}


def refusal(status, code):
    return Response(f"<Error><Code>{code}</Code></Error>", status, content_type="application/xml")


def broken_stream(environ, start_response):
    start_response("200 OK", [("Content-Length", "100")])
    return [b"half"]


@pytest.fixture(params=["folder", "bucket"])
def stores(request, settings, tmp_path, s3):
    place = tmp_path if request.param == "folder" else f"s3://memory/{uuid4()}"
    settings.STORAGES = {"default": store_at(f"{place}/blobs"), "keys": store_at(f"{place}/keys")}
    write_label(storages["keys"], Label(installation=uuid4(), master_keys=[vault.master_key().fingerprint]))


def store(place="s3://memory/keys"):
    return storages.create_storage(store_at(place))


def assert_outage(call, *args):
    with pytest.raises(OSError) as raised:
        call(*args)
    assert not isinstance(raised.value, FileNotFoundError)


def test_a_key_in_use_is_never_replaced(stores):
    assert vault.make_key("jobs/ab/cd") == vault.make_key("jobs/ab/cd") == vault.fetch_key("jobs/ab/cd")
    assert storages["keys"].save("jobs/ab/cd", ContentFile(b"later")) == "jobs/ab/cd"
    assert (storages["keys"].exists("jobs/ab/cd"), storages["keys"].exists("jobs/ab/c")) == (True, False)


def test_a_store_lists_its_own_files_and_replaces_them(stores):
    for name in ("a/b/one", "a/two", "ab/three"):
        storages["default"].replace(name, b"first")
    storages["default"].replace("a/two", b"second")
    assert sorted(storages["default"].names()) == ["a/b/one", "a/two", "ab/three"]
    assert (sorted(storages["default"].names("a/")), list(storages["default"].names("z/"))) == (
        ["a/b/one", "a/two"],
        [],
    )
    assert read(storages["default"], "a/two") == b"second"


def test_a_document_is_readable_until_its_key_is_destroyed_however_often(stores):
    document_id, content = uuid4(), os.urandom(2_000_000)
    with blobs.writing({document_id: [content]}, new=[document_id]):
        assert blobs.read(document_id, blobs.sha256_of(content)) == content
    assert blobs.read(document_id, blobs.sha256_of(content)) == content
    for _ in range(2):
        vault.destroy_key(vault.key_name("documents", document_id))
    with pytest.raises(FileNotFoundError):
        blobs.read(document_id, blobs.sha256_of(content))


@pytest.mark.parametrize(("place", "key"), [("s3://memory", "a/b"), ("s3://memory/one/two/", "one/two/a/b")])
def test_an_object_is_kept_under_the_prefix(s3, place, key):
    store(place).save("a/b", ContentFile(b"kept"))
    assert s3.client.get_object(Bucket="memory", Key=key)["Body"].read() == b"kept"


def test_each_call_is_one_request(s3):
    bucket = store()
    for call in CALLS.values():
        call(bucket)
    assert s3.methods == ["PUT", "GET", "GET", "DELETE", "PUT", "GET", "GET"]


def test_a_missing_bucket_does_not_pass_for_an_erased_key(s3):
    bucket = store("s3://no-such-bucket/keys")
    for call in CALLS.values():
        assert_outage(call, bucket)


@pytest.mark.parametrize(
    "fault", [(403, "AccessDenied"), (404, ""), (409, "ConditionalRequestConflict"), (503, "SlowDown")]
)
def test_a_refusal_is_an_outage(s3, fault):
    bucket, s3.fault = store(), refusal(*fault)
    for call in CALLS.values():
        assert_outage(call, bucket)


def test_a_stream_that_breaks_is_an_outage(s3):
    s3.fault = broken_stream
    assert_outage(CALLS["open"], store())


def test_a_server_that_never_answers_is_an_outage(s3, monkeypatch):
    over = threading.Event()
    s3.fault = lambda *request: over.wait() and broken_stream(*request)
    monkeypatch.setattr(buckets, "_CONFIG", buckets._CONFIG.merge(type(buckets._CONFIG)(read_timeout=0.05)))
    assert_outage(CALLS["save"], store())
    over.set()


def test_missing_credentials_and_a_bad_endpoint_are_outages(s3, monkeypatch):
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert_outage(CALLS["open"], store())
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
    monkeypatch.setenv("AWS_ENDPOINT_URL", "not a url")
    assert_outage(CALLS["open"], store())


@pytest.mark.parametrize(
    "place",
    ["", "keys", "s3://", "s3:/memory", "s3://Memory", "s3://memory/../x", "s3://me:secret@memory", "gs://b", __file__],
)
def test_a_bad_place_stops_the_start(place):
    with pytest.raises(CannotStart) as raised:
        store_at(place)
    assert "secret" not in str(raised.value)


def test_settings_do_not_load_boto3():
    code = "import sys, hyperstruck.storage as s; s.store_at('s3://memory'); sys.exit('boto3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
