"""An admin's actions on webhooks."""

import asyncio
import os
from base64 import b64encode
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from claims.models import Delivery, Webhook
from claims.notices.addresses import permitted_addresses, target_of
from claims.notices.events import DECISION_MADE, ERASURE_FINISHED, TEST
from claims.notices.topics import TOPICS
from hyperstruck import audit, vault
from hyperstruck.access import Person
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.ids import derived_id
from hyperstruck.models import AuditEvent
from hyperstruck.organizations import administering, as_admin
from hyperstruck.scope import scoped

EVENTS = (*(topic.event for topic in TOPICS), DECISION_MADE, ERASURE_FINISHED)
MOST_WEBHOOKS = 10
_LOOK_UP_SECONDS = 5
# One for the installation, and never destroyed: a restore can bring back a webhook that was removed.
_KEY_NAME = vault.key_name("accounts", derived_id("webhooks"))


def webhooks_of(actor: Person) -> list[tuple[Webhook, Delivery | None]]:
    """Each with its latest delivery."""
    actor.require_admin()
    with scoped(administering(actor.organization_id)):
        return [(each, _deliveries(each).first()) for each in _own(actor).order_by("created_at")]


def access_webhook(actor: Person, webhook_id: UUID) -> Webhook:
    actor.require_admin()
    with scoped(administering(actor.organization_id)):
        if not (webhook := _own(actor).filter(id=webhook_id).first()):
            raise NotFound("There is no such webhook.")
    return webhook


def deliveries_of(webhook: Webhook, *, only_failing: bool) -> QuerySet[Delivery]:
    return _deliveries(webhook).exclude(failure="") if only_failing else _deliveries(webhook)


def add_webhook(
    *, actor: Person, url: str, events: Collection[str], request_id: UUID, now: datetime
) -> tuple[Webhook, str]:
    """Returns it with its secret, which is shown this once."""
    actor.require_admin()
    actor.require_fresh_sign_in()
    if not events or not set(events) <= set(EVENTS):
        raise Refusal(f"Choose one or more of these events: {', '.join(EVENTS)}.")
    try:
        asyncio.run(asyncio.wait_for(permitted_addresses(target_of(url), settings.WEBHOOK_HOSTS), _LOOK_UP_SECONDS))
    except TimeoutError:
        raise Refusal("Its host’s name could not be found in time.") from None
    with as_admin(actor):
        own = {"id": derived_id("webhook", actor.user.id, request_id), "organization_id": actor.organization_id}
        if _own(actor).filter(id=own["id"]).exists():
            raise _shown_before()
        if _own(actor).count() >= MOST_WEBHOOKS:
            raise Refusal(f"An organization can have {MOST_WEBHOOKS} webhooks. Remove one first.")
        webhook = Webhook(url=url, events=[each for each in EVENTS if each in events], created_at=now, **own)
        audit.record(actor, "webhook_added", webhook.id)
        return webhook, _save_with_new_secret(webhook)


def replace_secret(*, actor: Person, webhook_id: UUID, request_id: UUID) -> str:
    """Once for each request, or reloading the page would void the secret that was just copied from it."""
    with as_admin(actor):
        webhook = access_webhook(actor, webhook_id)
        actor.require_fresh_sign_in()
        marks = {"organization_id": actor.organization_id, "actor_id": actor.user.id, "subject_id": webhook.id}
        event_id = derived_id("webhook secret", webhook.id, request_id)
        if not AuditEvent.objects.get_or_create(id=event_id, defaults=marks | {"kind": "webhook_secret_replaced"})[1]:
            raise _shown_before()
        return _save_with_new_secret(webhook)


def send_test(*, actor: Person, webhook_id: UUID, now: datetime) -> None:
    with as_admin(actor):
        webhook = access_webhook(actor, webhook_id)
        Delivery.objects.filter(webhook=webhook, event=TEST, due_at__isnull=False).delete()
        marks = {"event": TEST, "data": {"webhook_id": str(webhook.id)}, "created_at": now, "due_at": now}
        Delivery.objects.create(organization_id=actor.organization_id, webhook=webhook, **marks)
        audit.record(actor, "webhook_tested", webhook.id)


def remove_webhook(*, actor: Person, webhook_id: UUID) -> None:
    with as_admin(actor):
        webhook = access_webhook(actor, webhook_id)
        _own(actor).select_for_update().get(id=webhook.id)  # so that no event is added from here on
        Delivery.objects.filter(webhook=webhook).delete()
        audit.record(actor, "webhook_removed", webhook.id)
        webhook.delete()


def secret_of(webhook: Webhook) -> bytes:
    return vault.fetch_key(_KEY_NAME).open(bytes(webhook.sealed_secret), name=str(webhook.id))


def _save_with_new_secret(webhook: Webhook) -> str:
    secret = os.urandom(32)
    webhook.sealed_secret = vault.make_key(_KEY_NAME).seal(secret, name=str(webhook.id))
    webhook.save()
    return f"whsec_{b64encode(secret).decode()}"


def _own(actor: Person) -> QuerySet[Webhook]:
    return Webhook.objects.filter(organization_id=actor.organization_id)


def _deliveries(webhook: Webhook) -> QuerySet[Delivery]:
    return Delivery.objects.filter(webhook=webhook).order_by("-created_at", "id")


def _shown_before() -> Conflict:
    return Conflict("That form has made its secret, which cannot be shown again. If it is lost, replace it.")
