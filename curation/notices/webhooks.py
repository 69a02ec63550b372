from collections.abc import Callable
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from claims.models import Webhook
from claims.notices import webhooks
from claims.notices.addresses import LONGEST_URL
from claims.notices.deliveries import KEPT
from claims.notices.events import DECISION_MADE, ERASURE_FINISHED
from claims.notices.topics import GUARDED, QUEUED, RUN_FAILED, UPLOAD_FAILED
from curation.administration.kit import Once, ask, done, explained, way_back
from curation.forms import Form
from curation.pages import Context, page, see_other, show, takes_forms
from curation.paging import page_of
from hyperstruck.access import Person
from hyperstruck.errors import Conflict
from hyperstruck.organizations import administering
from hyperstruck.scope import scoped

_WHEN = {topic.event: f"{topic.many.capitalize()} begin to wait." for topic in QUEUED} | {
    RUN_FAILED.event: "A reported run could not be read.",
    UPLOAD_FAILED.event: "A document could not be read.",
    DECISION_MADE: "A person or a key decides something, or undoes it.",
    ERASURE_FINISHED: "An erasure is complete, and has its receipt.",
}


class WebhookForm(Once):
    address = forms.CharField(
        max_length=LONGEST_URL,
        widget=forms.URLInput({"autocomplete": "off"}),
        help_text="A public https address, unless the operator has allowed its host.",
    )
    events = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        initial=[topic.event for topic in GUARDED],
        choices=explained((event, event, _WHEN[event]) for event in webhooks.EVENTS),
        help_text="They cover all of the organization’s agents.",
    )


@require_safe
@page
def webhook_list(request: HttpRequest, person: Person) -> HttpResponse:
    return show(request, person, "notices/webhooks.html", {"rows": webhooks.webhooks_of(person)})


@require_safe
@page
def webhook_page(request: HttpRequest, person: Person, webhook_id: UUID) -> HttpResponse:
    webhook, only_failing = webhooks.access_webhook(person, webhook_id), "failing" in request.GET
    with scoped(administering(person.organization_id)):
        found = page_of(request, webhooks.deliveries_of(webhook, only_failing=only_failing))
    context = {"webhook": webhook, "page": found, "only_failing": only_failing, "days_kept": KEPT.days}
    return show(request, person, "notices/webhook.html", context)


@takes_forms
@page
def new_webhook(request: HttpRequest, person: Person) -> HttpResponse:
    person.require_admin()
    person.require_fresh_sign_in()

    def act(values: Context) -> str | HttpResponse:
        wanted = {"url": values["address"], "events": values["events"], "request_id": values["request_id"]}
        return _shown_once(request, person, lambda: webhooks.add_webhook(actor=person, now=timezone.now(), **wanted))

    words = {"title": "Add a webhook", "button": "Add the webhook", "back": way_back("Webhooks", "webhooks")}
    return ask(request, person, WebhookForm.of(request), act, **words)


@require_POST
@page
def send_test(request: HttpRequest, person: Person, webhook_id: UUID) -> HttpResponse:
    webhooks.send_test(actor=person, webhook_id=webhook_id, now=timezone.now())
    return see_other(done(request, "A test is queued. Reload in 15 seconds to see how it went.", "webhook", webhook_id))


@takes_forms
@page
def replace_secret(request: HttpRequest, person: Person, webhook_id: UUID) -> HttpResponse:
    webhook = webhooks.access_webhook(person, webhook_id)
    person.require_fresh_sign_in()

    def act(values: Context) -> str | HttpResponse:
        asked = {"actor": person, "webhook_id": webhook_id, "request_id": values["request_id"]}
        return _shown_once(request, person, lambda: (webhook, webhooks.replace_secret(**asked)))

    notes = ["The old one stops signing at once. What your receiver refuses until it has the new one is sent again."]
    words = {"title": "Replace the secret?", "notes": notes, "button": "Replace the secret", "is_final": True}
    return ask(request, person, Once.of(request), act, back=way_back(webhook.url, "webhook", webhook_id), **words)


@takes_forms
@page
def remove_webhook(request: HttpRequest, person: Person, webhook_id: UUID) -> HttpResponse:
    webhook = webhooks.access_webhook(person, webhook_id)

    def act(values: Context) -> str:
        webhooks.remove_webhook(actor=person, webhook_id=webhook_id)
        return done(request, "The webhook is removed.", "webhooks")

    notes = ["Its deliveries go with it, including those that have not been sent. This cannot be undone."]
    words = {"title": "Remove the webhook?", "notes": notes, "button": "Remove the webhook", "is_final": True}
    return ask(request, person, Form.of(request), act, back=way_back(webhook.url, "webhook", webhook_id), **words)


def _shown_once(request: HttpRequest, person: Person, make: Callable[[], tuple[Webhook, str]]) -> str | HttpResponse:
    try:
        webhook, secret = make()
    except Conflict as sent_again:
        return done(request, str(sent_again), "webhooks")
    return show(request, person, "notices/secret.html", {"webhook": webhook, "secret": secret})
