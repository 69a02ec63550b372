from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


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
        # Without it the server sends chunks, which costs a client a second read.
        response["Content-Length"] = len(response.content)
        return response

    return middleware
