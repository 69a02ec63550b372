from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


def private_replies(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        request.get_host()  # refuses a name that a web page has pointed at loopback
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        response["Cache-Control"] = "no-store"
        # Without it the server sends chunks, which costs a client a second read.
        response["Content-Length"] = len(response.content)
        return response

    return middleware
