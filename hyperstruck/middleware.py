from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, JsonResponse

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


def at_public_address(get_response: View) -> View:
    """Links, redirects and the check of a form's origin then follow the setting, whichever Host the proxy sends."""
    if not settings.PUBLIC_URL:
        raise MiddlewareNotUsed
    scheme, _, host = settings.PUBLIC_URL.partition("://")

    def middleware(request: HttpRequest) -> HttpResponse:
        request.get_host()
        request.META["HTTP_HOST"] = host
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", scheme)
        return get_response(request)

    return middleware


def private_replies(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        request.get_host()  # refuses a name that a web page has pointed at loopback
        if "\0" in request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""):  # PostgreSQL cannot even compare it
            del request.COOKIES[settings.SESSION_COOKIE_NAME]
        response = get_response(request)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = JsonResponse(
                {"detail": f"This address takes {allowed}."}, status=405, headers={"Allow": allowed}
            )
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        response["Cache-Control"] = "no-store"
        if not response.streaming:  # without it the server sends chunks, which costs a client a second read
            response["Content-Length"] = len(response.content)
        return response

    return middleware
