from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_POST

from claims.notices import digests
from curation.administration.kit import done
from curation.pages import Context, page, see_other
from hyperstruck.access import Person


def digest_panel(person: Person) -> Context | None:
    is_taken = digests.takes_digest(person)
    if not (is_taken or digests.may_take_digest(person)):
        return None
    return {"is_taken": is_taken, "hour": settings.DIGEST_HOUR, "sends_mail": settings.SENDS_MAIL}


@require_POST
@page
def choose_digest(request: HttpRequest, person: Person) -> HttpResponse:
    is_wanted = request.POST.get("digest") == "on"
    digests.choose_digest(actor=person, is_wanted=is_wanted, now=timezone.now())
    return see_other(done(request, f"Your daily digest is {'on' if is_wanted else 'off'}.", "account"))
