"""Which deliveries are due, and what becomes of each after an attempt."""

import random
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from cryptography.exceptions import InvalidTag
from django.db.models import Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone

from claims.models import Delivery, Webhook
from claims.notices.events import TEST
from claims.notices.webhooks import secret_of
from hyperstruck.organizations import administering
from hyperstruck.rows import as_json
from hyperstruck.scope import scoped

WAITS = [timedelta(minutes=each) for each in (0.5, 2, 10, 30, 120, 300, 600, 600)]
GIVEN_UP_AFTER, KEPT = timedelta(days=3), timedelta(days=14)
_MOST_WEBHOOKS, _MOST_EACH = 200, 200  # in one round
_NO_SECRET = "Its secret cannot be decrypted. Replace the secret."
_NOT_TRIED = "It was not tried in time: earlier events kept failing, or no worker ran."


def clear_old(webhook: Webhook, now: datetime) -> None:
    own = Delivery.objects.filter(webhook=webhook)
    own.filter(created_at__lt=now - KEPT).delete()
    stale = own.filter(due_at__isnull=False, created_at__lt=now - GIVEN_UP_AFTER)
    stale.update(due_at=None, failure=Coalesce(NullIf("failure", Value("")), Value(_NOT_TRIED)))


def has_due(webhook: Webhook, now: datetime) -> bool:
    return Delivery.objects.filter(webhook=webhook, due_at__lte=now).exists()


def deliver(webhooks: Sequence[Webhook]) -> None:
    """An outcome is stored after the attempt, so a crash may repeat an event but loses none."""
    from claims.notices.wire import Batch, post_all  # an installation without webhooks never loads the client

    tried, batches, failures = defaultdict[UUID, list[Delivery]](list), [], {}
    for chosen in random.sample(webhooks, min(len(webhooks), _MOST_WEBHOOKS)):
        if not (due := _due(chosen)):
            continue
        webhook = due[0].webhook  # as it is now
        tried[webhook.organization_id] += due
        try:
            batches.append(Batch(webhook.url, secret_of(webhook), {each.id: _body(each) for each in due}))
        except (InvalidTag, FileNotFoundError):
            failures[due[0].id] = _NO_SECRET
    failures |= post_all(batches)
    for organization_id, due in tried.items():
        _record(organization_id, [(each, failures[each.id]) for each in due if each.id in failures])


def _due(webhook: Webhook) -> list[Delivery]:
    with scoped(administering(webhook.organization_id)):
        due = Delivery.objects.filter(webhook=webhook, due_at__lte=timezone.now()).select_related("webhook")
        return list(due.order_by("due_at")[:_MOST_EACH])


def _body(delivery: Delivery) -> bytes:
    data = {"organization_id": delivery.organization_id} | delivery.data
    return as_json({"type": delivery.event, "timestamp": delivery.created_at, "data": data}).encode()


def _record(organization_id: UUID, outcomes: list[tuple[Delivery, str]]) -> None:
    with scoped(administering(organization_id)):
        for delivery, failure in outcomes:
            is_retried = failure and delivery.event != TEST and delivery.attempts < len(WAITS)
            due_at = timezone.now() + WAITS[delivery.attempts] if is_retried else None
            Delivery.objects.filter(id=delivery.id).update(
                attempts=delivery.attempts + 1, failure=failure, due_at=due_at
            )
