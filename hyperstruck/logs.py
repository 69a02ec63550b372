import logging
import traceback
from typing import Any


class NoValues(logging.Formatter):
    """Logs where an error arose and its type. Its message, and a request's path, can quote users' data."""

    def format(self, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None)
        if match := getattr(request, "resolver_match", None):
            record.msg, record.args = "%s at /%s", (getattr(record, "status_code", 500), match.route)
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return f"{''.join(traceback.format_tb(trace))}{kind.__module__}.{kind.__name__}"


def is_worth_logging(record: logging.LogRecord) -> bool:
    """Django logs every 5xx reply, and each poll of /healthz while starting is one."""
    return record.name != "django.request" or bool(record.exc_info)
