"""Django takes a body that was cut short for a whole one, and a chunked one for an empty one."""

from collections.abc import Iterable
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson
from django.conf import settings


def with_whole_bodies(application: WSGIApplication) -> WSGIApplication:
    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        declared, most = int(environ.get("CONTENT_LENGTH") or 0), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        is_chunked = "HTTP_TRANSFER_ENCODING" in environ
        # The server does not say whether the last chunk came. JSON and multipart show it; a bare file cannot.
        if is_chunked and environ["REQUEST_METHOD"] == "PUT" and "multipart/" not in environ.get("CONTENT_TYPE", ""):
            return _refuse(start_response, "411 Length Required", "Send a file with its Content-Length.")
        if 0 < declared <= most or is_chunked:
            body = environ["wsgi.input"].read(declared or most + 1)
            if len(body) < declared:
                return _refuse(start_response, "400 Bad Request", "The body ended early. Nothing was stored.")
            environ |= {"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        return application(environ, start_response)

    return serve


def _refuse(start_response: StartResponse, status: str, detail: str) -> list[bytes]:
    start_response(status, [("Content-Type", "application/json")])
    return [orjson.dumps({"detail": detail})]
