"""Rows in each of these tables, for tests that walk them all. Nothing is ever sent for them."""

from django.utils import timezone

from claims.models import Delivery, Mailbox, Webhook
from claims.notices.topics import HELD
from claims.queues import held_claims


def idle_webhook(agent):
    """It has neither an address nor a secret."""
    with agent.scope("curate"):
        return Webhook.objects.create(organization=agent.org, url="", events=[], created_at=timezone.now())


def fill_notices(agent, curator):
    webhook = idle_webhook(agent)
    with agent.scope("curate") as scope:
        Delivery.objects.create(organization=agent.org, webhook=webhook, data={}, created_at=timezone.now())
        Mailbox.objects.get_or_create(organization=agent.org, user_id=curator.user.id)
        HELD.notice(scope, agent.id, held_claims().first().id, is_silent=True).save()
