import logging

from django.utils import timezone

from claims.erasure import retention, steps
from claims.notices import rounds
from claims.upkeep import due_lines
from hyperstruck import jobs
from hyperstruck.celery import app
from hyperstruck.models import Organization
from hyperstruck.organizations import agents_named
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

logger = logging.getLogger(__name__)


@app.task
def age() -> None:
    """With no scope there are no rows, so it asks each agent in turn whether a line's time has come."""
    for agent in agents_named(None, None):
        with scoped(Scope(agent.organization_id, (agent.id,), Purpose.CURATE)) as scope:
            if due_lines(scope, timezone.now()).exists():
                jobs.request(scope, "supersession")


@app.task
def finish_erasures() -> None:
    """Those that a crash or an outage cut short. One that keeps failing holds up no other organization's."""
    for organization_id in Organization.objects.values_list("id", flat=True):
        try:
            steps.finish_abandoned(organization_id)
        except Exception:
            logger.exception("An erasure of organization %s could not be finished.", organization_id)


@app.task
def expire() -> None:
    with jobs.holding("expire") as is_ours:  # with a second beat, two at once would leave an empty receipt
        for agent in agents_named(None, None) if is_ours else ():
            try:
                retention.sweep(agent)
            except Exception:
                logger.exception("The retention period of agent %s could not be applied.", agent.id)


@app.task
def notify() -> None:
    rounds.make_round()
