"""What every signed-in page shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect, push_url

from curation.errors import error_page
from hyperstruck.access import Person, Right, signed_in_person
from hyperstruck.errors import Refusal


def page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Hands the view the signed-in person, and shows a refusal as a page."""

    @wraps(view)
    def signed_in(request: HttpRequest, **ids: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            to_login = redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
            return HttpResponseClientRedirect(to_login.url) if _is_htmx(request) else to_login
        try:
            response = view(request, signed_in_person(request), **ids)
        except Refusal as refusal:
            response = error_page(request, refusal.status, str(refusal))
        patch_vary_headers(response, ["HX-Request"])
        return response

    return signed_in


def show(
    request: HttpRequest, person: Person, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    shared = {"person": person, "is_curator": bool(person.agents_with(Right.CURATE))}
    response = render(request, template, shared | context, status=status)
    return push_url(response, request.get_full_path()) if _is_htmx(request) and request.method == "GET" else response


def see_other(url: str) -> HttpResponse:
    return HttpResponseRedirect(url, status=303)


def _is_htmx(request: HttpRequest) -> bool:
    return bool(request.htmx)  # type: ignore[attr-defined]
