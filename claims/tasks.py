import logging

from claims import upkeep
from claims.erasure import retention, steps
from claims.notices import rounds
from hyperstruck import jobs
from hyperstruck.celery import app

logger = logging.getLogger(__name__)


@app.task
def age() -> None:
    upkeep.request_settling()


@app.task
def finish_erasures() -> None:
    """Those that a crash or an outage cut short. One that keeps failing holds up no other organization's."""
    for organization_id in steps.organizations_with_unfinished():
        try:
            steps.finish_abandoned(organization_id)
        except Exception:
            logger.exception("An erasure of organization %s could not be finished.", organization_id)


@app.task
def expire() -> None:
    with jobs.holding("expire") as is_ours:  # with a second beat, two at once would leave an empty receipt
        for agent in retention.agents_with_a_period() if is_ours else ():
            try:
                retention.sweep(agent)
            except Exception:
                logger.exception("The retention period of agent %s could not be applied.", agent.id)


@app.task
def notify() -> None:
    rounds.make_round()
