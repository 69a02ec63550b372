"""One JSON object for each line. A record is taken to quote users' data unless it is known not to."""

import logging
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import wraps
from typing import Any
from uuid import UUID

import orjson

# Their messages hold data only in the arguments. Others log an error's own words.
_WITH_PLAIN_MESSAGES = {
    *("hyperstruck", "documents", "claims", "curation"),
    *("celery", "kombu", "multiprocessing", "psycopg", "_granian"),
}

logger = logging.getLogger(__name__)


class NoValues(logging.Formatter):
    """Gives an error's type and place, a request's URL pattern, and of a message's arguments the ids and numbers."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": _message(record),
            **_request(record),
            **getattr(record, "fields", {}),
        }
        if record.name == "celery.app.trace" and isinstance(record.args, Mapping):
            line |= {"message": "A task failed.", "task": record.args.get("name")}
        if record.exc_info and (kind := record.exc_info[0]):
            line["error"] = f"{kind.__module__}.{kind.__name__}"
            frames = traceback.walk_tb(record.exc_info[2])
            line["trace"] = [f"{frame.f_code.co_filename}:{at} {frame.f_code.co_name}" for frame, at in frames]
        return orjson.dumps(line, default=_shown, option=orjson.OPT_UTC_Z).decode()


def _message(record: logging.LogRecord) -> str:
    if record.name == "django.request":
        return "A request failed."
    if record.name == "py.warnings" and (place := re.match(r"[^\n:]+:\d+: \w+", record.getMessage())):
        return place[0]
    if str(record.name).partition(".")[0] not in _WITH_PLAIN_MESSAGES or not isinstance(record.msg, str):
        return f"Logged at {record.pathname}:{record.lineno}."
    # The web server puts a traceback under its first line.
    message, args = record.msg.strip().partition("\n")[0], record.args or ()
    try:
        if isinstance(args, Mapping):
            return message % {name: _shown(each) for name, each in args.items()}
        return message % tuple(map(_shown, args))
    except (TypeError, ValueError, KeyError):  # or logging itself would print the arguments
        return message


def _shown(argument: object) -> object:
    if isinstance(argument, BaseException):
        return type(argument).__name__
    return argument if isinstance(argument, int | float | UUID) else "?"


def _request(record: logging.LogRecord) -> dict[str, Any]:
    match = getattr(getattr(record, "request", None), "resolver_match", None)
    found = {"route": match and f"/{match.route}", "status": getattr(record, "status_code", None)}
    return {name: value for name, value in found.items() if value}


class WorthLogging(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        """Django logs every 5xx reply, and each poll of /healthz while starting is one."""
        return record.name != "django.request" or bool(record.exc_info)


def log_what_python_would_print() -> None:
    """For a server's process: warnings and uncaught errors come with their messages."""

    def uncaught(*error: Any) -> None:
        logger.critical("An error was not caught.", exc_info=error[:3])

    logging.captureWarnings(True)
    sys.excepthook = uncaught
    threading.excepthook = lambda error: uncaught(*error)


def telling_of_jobs(run: Callable[..., None]) -> Callable[..., None]:
    """One line for the jobs of one transaction, which are one agent's and of one kind."""

    @wraps(run)
    def told(*jobs: Any) -> None:
        began, first = time.monotonic(), jobs[0]
        run(*jobs)
        fields = {"jobs": [job.id for job in jobs], "kind": first.kind, "seconds": round(time.monotonic() - began, 4)}
        fields |= {"organization": first.organization_id, "agent": first.agent_id, "attempt": first.attempts}
        logger.info("Jobs finished.", extra={"fields": fields})

    return told
