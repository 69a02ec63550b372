import logging
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)


def send(to: str, subject: str, template: str, context: dict[str, Any]) -> bool:
    """Whether the mail server took it. It is not queued, since a mail holds a link that must not be stored."""
    if not settings.SENDS_MAIL:
        return False
    headers = {"Auto-Submitted": "auto-generated"}  # so that no out-of-office reply comes back
    try:
        one_line = " ".join(subject.split())
        return bool(EmailMessage(one_line, render_to_string(template, context), to=[to], headers=headers).send())
    except (OSError, ValueError):  # the second is for an address that cannot be written in a header
        logger.exception("A mail could not be sent.")
        return False
