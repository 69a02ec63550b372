import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from celery.signals import celeryd_init, setup_logging, task_postrun, worker_init, worker_process_init, worker_ready
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from hyperstruck import embedding, health, tidying, turns
from hyperstruck.boundaries import require_boundaries
from hyperstruck.celery import app
from hyperstruck.errors import CannotStart
from hyperstruck.gate import connect_through_gate
from hyperstruck.logs import log_what_python_would_print
from hyperstruck.memory import settle_memory

_NICENESS = 10


@app.task
def work(organization_id: str) -> None:
    turns.answer_bell(UUID(organization_id))


@app.task
def sweep() -> None:
    health.record_heartbeat()
    turns.ring_for_waiting_jobs()


@app.task
def tidy() -> None:
    tidying.tidy()


@celeryd_init.connect
@setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    """With a receiver for `setup_logging`, Celery adds no handlers of its own."""
    log_what_python_would_print()


@task_postrun.connect
def return_connection(**_: Any) -> None:
    connection.close()  # the pool keeps it, unless it is broken


@worker_ready.connect
def sweep_at_once(**_: Any) -> None:
    sweep.delay()


@worker_init.connect
def check_before_working(**_: Any) -> None:
    try:
        require_boundaries()
    except CannotStart as refusal:
        raise SystemExit(str(refusal)) from None  # Celery would log an ordinary error and go on
    connect_through_gate()
    # Before the fork, so that the processes share them. The parser waits for a sentence, since many agents send none.
    for handler in settings.JOB_HANDLERS.values():
        import_string(handler)
    embedding.warm_up()
    settle_memory()


@worker_process_init.connect
def give_way_to_recall(**_: Any) -> None:
    """Linux weighs sessions against each other first, so one that is the worker's alone is lowered too."""
    os.nice(_NICENESS)
    with suppress(OSError):
        if os.getsid(0) == os.getppid():
            Path("/proc/self/autogroup").write_text(str(_NICENESS))
