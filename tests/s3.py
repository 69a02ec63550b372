"""An S3 server on the loopback: moto's."""

import os
import threading

import boto3
import pytest
from werkzeug.serving import make_server

from hyperstruck import buckets


class S3:
    """Stands before moto, to count requests and to fail on demand."""

    def __init__(self):
        from moto.server import create_backend_app  # slow to import, and few tests need it

        self.moto, self.methods, self.fault = create_backend_app("s3"), [], None

    def __call__(self, environ, start_response):
        self.methods.append(environ["REQUEST_METHOD"])
        return (self.fault or self.moto)(environ, start_response)


@pytest.fixture(scope="module")
def s3_server():
    server = make_server("127.0.0.1", 0, S3(), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
            patch.setenv(name, os.devnull)
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            patch.setenv(name, "dummy")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.port}")
        server.app.client = boto3.Session().client("s3")
        server.app.client.create_bucket(Bucket="memory")
        yield server.app
    server.shutdown()


@pytest.fixture
def s3(s3_server, monkeypatch):
    s3_server.methods, s3_server.fault = [], None
    # botocore pauses before it tries again.
    monkeypatch.setitem(buckets._CONFIG.retries, "total_max_attempts", 1)
    return s3_server
