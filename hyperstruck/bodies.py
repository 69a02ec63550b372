"""A request's body is whole and within its limit, or nothing parses it."""

import re
from collections.abc import Iterable
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

MOST_IN_A_SMALL_BODY = 1024 * 1024
# Django decodes a request with whichever codec one of these names, and fails on those that are not for text.
_ANY_PARAMETER_BUT_BOUNDARY = re.compile(r"(?i);(?!\s*boundary=)[^;]*")


class BodyLimits(MiddlewareMixin):
    """Django would read a form with files to its end, however long, before the view could refuse it."""

    def process_view(self, request: HttpRequest, *_: object) -> None:
        assert request.resolver_match
        is_large = request.method == "PUT" or request.resolver_match.url_name in settings.URLS_WITH_LARGE_BODIES
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE if is_large else MOST_IN_A_SMALL_BODY
        if size_of_body(request) > most:
            raise RequestDataTooBig(f"The request is over the limit of {most >> 20} MiB. Nothing was stored.")


def size_of_body(request: HttpRequest) -> int:
    return int(request.META.get("CONTENT_LENGTH") or 0)


def with_whole_bodies(application: WSGIApplication) -> WSGIApplication:
    """Django takes a body that was cut short for a whole one, and a chunked one for an empty one."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        declared, most = int(environ.get("CONTENT_LENGTH") or 0), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        environ["CONTENT_TYPE"] = _ANY_PARAMETER_BUT_BOUNDARY.sub("", environ.get("CONTENT_TYPE", ""))
        is_chunked = "HTTP_TRANSFER_ENCODING" in environ
        # The server does not say whether the last chunk came. JSON and multipart show it; a bare file cannot.
        if is_chunked and environ["REQUEST_METHOD"] == "PUT" and "multipart/" not in environ["CONTENT_TYPE"]:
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
