from django.utils import timezone

from claims.upkeep import due_lines
from hyperstruck import jobs
from hyperstruck.celery import app
from hyperstruck.organizations import agents_named
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped


@app.task
def age() -> None:
    """With no scope there are no rows, so it asks each agent in turn whether a line's time has come."""
    for agent in agents_named(None, None):
        with scoped(Scope(agent.organization_id, (agent.id,), Purpose.CURATE)) as scope:
            if due_lines(scope, timezone.now()).exists():
                jobs.request(scope, "supersession")
