from typing import Any

import orjson
from django.core.management import BaseCommand
from django.db import transaction
from django.utils import timezone

from claims.runs import accept_run
from curation.demo import AGENT, demo_reports
from hyperstruck import jobs
from hyperstruck.home import secret
from hyperstruck.keys import create_key
from hyperstruck.models import ApiKey, Organization
from hyperstruck.organizations import create_organization, ensure_agent
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

ORGANIZATION, OWNER = "Demo", "demo@example.com"


class Command(BaseCommand):
    help = "Adds an organization with invented runs, once, and prints how to sign in and an API key."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        password = secret("demo_password")[:20]
        with transaction.atomic():
            organization = _demo_organization(password)
            # Only a key's hash is kept, so each start has to make another to show.
            token = create_key(organization=organization, label="Demo", agent_name=AGENT)
            key = ApiKey.objects.filter(organization=organization, label="Demo").latest("created_at")
            agent_id = ensure_agent(organization_id=organization.id, name=AGENT).id
            _report_runs(Scope(organization.id, (agent_id,), Purpose.INGEST), key)
        jobs.work(agent_id, seconds=60)  # here and now, so that the queue is full at the first sign-in
        self.stdout.write(f"  Email:    {OWNER}\n  Password: {password}\n  API key:  {token}  (agent {AGENT})")


def _demo_organization(password: str) -> Organization:
    # The name alone is not enough: invented claims must not land in a real organization called Demo.
    ours = Organization.objects.filter(name=ORGANIZATION, membership__user__email=OWNER).first()
    return ours or create_organization(name=ORGANIZATION, owner_email=OWNER, password=password)


def _report_runs(scope: Scope, key: ApiKey) -> None:
    with scoped(scope):
        for report in demo_reports(timezone.now()):
            accept_run(
                scope=scope,
                run_id=report["episode"]["run_id"],
                closing="observed_at",
                body=orjson.dumps(report),
                used_claims_well=None,
                actor=(key.id, f"{key.label} key"),
                now=timezone.now(),
            )
