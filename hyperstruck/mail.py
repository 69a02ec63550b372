import logging
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)


def send(to: str, subject: str, template: str, context: dict[str, Any]) -> bool:
    """Whether the mail server took it. It is not queued, since a mail holds a link that must not be stored."""
    if not settings.SENDS_MAIL:
        return False
    try:
        return bool(send_mail(subject, render_to_string(template, context), None, [to]))
    except OSError:
        logger.exception("A mail could not be sent.")
        return False
