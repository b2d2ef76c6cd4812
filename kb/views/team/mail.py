"""Mailing a link to an address that a visitor typed."""

import logging

from allauth.core import ratelimit
from django.conf import settings
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string

from kb.errors import InvalidInput

logger = logging.getLogger(__name__)


def sends_mail() -> bool:
    return bool(settings.EMAIL_HOST)


def limit_mail_to(request: HttpRequest, address: str) -> None:
    if not ratelimit.consume(request, action="send_link", key=address.lower()):
        raise InvalidInput("Several links have been sent already. Use one, or try again later.")


def send_message(address: str, subject: str, template: str, context: dict[str, object]) -> None:
    try:
        send_mail(subject, render_to_string(template, context), None, [address])
    except (OSError, ValueError) as error:
        # Only its type, since a mail server's answer can repeat the address or the message.
        logger.error("Could not send mail (%s). Check LOREWELL_SMTP_URL.", type(error).__name__)
        raise InvalidInput(
            "The site could not send the message. Try again, or tell a site admin."
        ) from None
