"""Beat only sends tasks by name. It loads the settings and none of the apps, which would triple its memory."""

import logging.config
from typing import Any

from celery import Celery
from celery.signals import beat_init, setup_logging

from hyperstruck import settings
from hyperstruck.logs import log_what_python_would_print

app = Celery("hyperstruck", fixups=[])
app.config_from_object(settings, namespace="CELERY")


@setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    logging.config.dictConfig(settings.LOGGING)
    log_what_python_would_print()


@beat_init.connect
def sweep_at_once(**_: Any) -> None:
    app.send_task("hyperstruck.tasks.sweep")
