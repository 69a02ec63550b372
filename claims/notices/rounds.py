"""Beat's round of every organization: see what is new, post the events, send the mail."""

import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from claims.models import Webhook
from claims.notices import alerts, deliveries, digests
from claims.notices.watch import watch
from hyperstruck import jobs
from hyperstruck.organizations import scopes_where
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

MAIL_SECONDS = 10.0  # after which a round begins no more mail
Letter = tuple[Callable[[Scope, UUID, datetime], None], Scope, UUID]

_ANY_ASKED_OR_WAITS = """
SELECT $2 WHERE EXISTS (SELECT FROM claims_webhook WHERE organization_id = $1)
    OR EXISTS (SELECT FROM claims_mailbox WHERE organization_id = $1 AND digest_after <= $3)
    OR EXISTS (SELECT FROM claims_notice WHERE organization_id = $1)
    OR EXISTS (SELECT FROM unnest($2) each_agent,
        LATERAL (SELECT FROM claims_line WHERE agent_id = each_agent AND is_waiting LIMIT 1) line)
"""

logger = logging.getLogger(__name__)


def make_round() -> None:
    """One at a time in the installation: nothing is sent twice, and slow receivers hold one worker at most."""
    with jobs.holding("notices") as is_ours:
        if not is_ours:
            return
        webhooks: list[Webhook] = []
        letters: list[Letter] = []
        for scope in scopes_where(Purpose.CURATE, _ANY_ASKED_OR_WAITS):
            with _alone(f"The queues of organization {scope.organization_id}"):
                due, owed = _visit(scope, timezone.now())
                webhooks += due
                letters += owed
        if webhooks:
            with _alone("Webhooks"):
                deliveries.deliver(webhooks)
        _send(letters)


def _visit(scope: Scope, now: datetime) -> tuple[list[Webhook], list[Letter]]:
    with scoped(scope):
        fetch("SELECT set_config('lock_timeout', '2s', true)")  # deleting an agent can hold its rows for minutes
        webhooks = list(Webhook.objects.filter(organization_id=scope.organization_id))
        watch(scope, {event for webhook in webhooks for event in webhook.events})
        for webhook in webhooks:
            deliveries.clear_old(webhook, now)
        return [each for each in webhooks if deliveries.has_due(each, timezone.now())], _owed(scope, now)


def _owed(scope: Scope, now: datetime) -> list[Letter]:
    if not settings.SENDS_MAIL:
        return []
    kinds = ((alerts.owed_an_alert, alerts.send_alert), (digests.owed_a_digest, digests.send_digest))
    return [(send, scope, user_id) for owed, send in kinds for user_id in owed(scope, now)]


def _send(letters: list[Letter]) -> None:
    """Alerts first, and otherwise in no fixed order, so that slow addresses cannot use up every round."""
    until = time.monotonic() + MAIL_SECONDS
    for send, scope, user_id in sorted(letters, key=lambda each: (each[0] is digests.send_digest, random.random())):
        with _alone(f"Mail to user {user_id}"):
            send(scope, user_id, timezone.now())
        if time.monotonic() > until:
            return


@contextmanager
def _alone(what: str) -> Iterator[None]:
    """What keeps failing holds up nothing else."""
    try:
        yield
    except Exception:
        logger.exception(f"{what} failed, and will be tried again.")  # as an argument, the log would hide it
