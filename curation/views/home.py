from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from curation.pages import page, see_other, show
from hyperstruck.access import Person, Right


@require_safe
@page
def home(request: HttpRequest, person: Person) -> HttpResponse:
    return see_other(reverse("queue" if person.agents_with(Right.CURATE) else "entities"))


@require_safe
@page
def help_page(request: HttpRequest, person: Person) -> HttpResponse:
    return show(request, person, "help.html", {})


@require_POST
@page
def switch_organization(request: HttpRequest, person: Person) -> HttpResponse:
    # Only a preference: it is matched against the person's memberships on every request.
    request.session["organization"] = request.POST.get("organization", "")[:36]
    return see_other(reverse("home"))
