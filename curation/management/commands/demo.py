from dataclasses import replace
from typing import Any

from django.core.management import BaseCommand
from django.db import transaction
from django.utils import timezone

from claims.actions.desk import Actor
from curation.demo.story import AGENT
from curation.demo.telling import tell_story
from hyperstruck.access import person_of
from hyperstruck.home import secret
from hyperstruck.keys import create_key
from hyperstruck.models import ApiKey, Organization
from hyperstruck.organizations import create_organization, ensure_agent

ORGANIZATION, OWNER = "Demo", "demo@example.com"


class Command(BaseCommand):
    help = "Adds an organization with invented runs, once, and prints how to sign in and an API key."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        password = secret("demo_password")[:20]
        is_new = not Organization.objects.filter(name=ORGANIZATION).exists()
        with transaction.atomic():
            organization = _demo_organization(password)
            # Only a key's hash is kept, so each start has to make another to show.
            token = create_key(organization=organization, label="Demo", agent_name=AGENT)
            key = ApiKey.objects.filter(organization=organization, label="Demo").latest("created_at")
            agent_id = ensure_agent(organization_id=organization.id, name=AGENT).id
        # Here and now, so that the queues are full at the first sign-in.
        if is_new:
            owner = person_of(organization.membership_set.get(user__email=OWNER))
            tell_story(
                Actor.of(replace(owner, has_just_signed_in=True), agent_id),
                (key.id, f"{key.label} key"),
                timezone.now(),
            )
        self.stdout.write(f"  Email:    {OWNER}\n  Password: {password}\n  API key:  {token}  (agent {AGENT})")


def _demo_organization(password: str) -> Organization:
    # The name alone is not enough: invented claims must not land in a real organization called Demo.
    ours = Organization.objects.filter(name=ORGANIZATION, membership__user__email=OWNER).first()
    return ours or create_organization(name=ORGANIZATION, owner_email=OWNER, password=password)
