"""What the administration tests do and look at."""

import re
import time
from uuid import uuid4

from allauth.account.authentication import AUTHENTICATION_METHODS_SESSION_KEY
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client
from lxml import html

from hyperstruck.models import AuditEvent, Space
from hyperstruck.organizations import administering
from hyperstruck.scope import scoped
from tests.markup import form_in
from tests.people import PASSWORD

MARKUP = '<img src=x onerror="alert(1)">'


def an_address():
    return f"{uuid4().hex}@example.com"


def a_visitor():
    """Wrong passwords are counted by address, and one test's must not lock out another."""
    return Client(REMOTE_ADDR=".".join(["127", *map(str, uuid4().bytes[:3])]))


def sign_in(email, password=PASSWORD):
    visitor = a_visitor()
    visitor.answer = visitor.post("/accounts/login/", {"login": email, "password": password})
    return visitor


def is_let_in(client):
    return client.get("/help/").status_code == 200


def code_from(secret, step=0):
    """A code works once, so a second use takes the next `step`."""
    return format_hotp_value(hotp_value(secret.replace(" ", ""), int(time.time()) // 30 + step))


def set_up_second_factor(client):
    secret = text_at(client.get("/accounts/second-factor/"), "secret")
    return secret, text_at(send(client, "/accounts/second-factor/", code=code_from(secret)), "codes").split()


def invite(admin, email, **values):
    return text_at(admin.submit("/admin/invitations/new/", **{"email": email, "role": "curator"} | values), "link")


def link_in_mail(message):
    return re.search(r"http://\S+", message.body)[0]


def send(client, url, button=None, **values):
    action, fields = form_in(client.get(url), button)
    return client.post(action or url, fields | values)


def events(org, kind):
    with scoped(administering(org.id)):
        return list(AuditEvent.objects.filter(kind=kind).order_by("at"))


def spaces(org):
    with scoped(administering(org.id)):
        return {space.name: space for space in Space.objects.all()}


def token_in(response):
    return re.search(r"hsk_\w+", response.text)[0]


def with_key(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


def text_at(response, element_id):
    return html.fromstring(response.text).get_element_by_id(element_id).text_content()


def grow_stale(client):
    """As if six minutes had passed since the sign-in."""
    session = client.session
    for record in session[AUTHENTICATION_METHODS_SESSION_KEY]:
        record["at"] -= 360
    session.save()


def asks_to_sign_in_again(response):
    return response.status_code == 302 and response.url.startswith("/accounts/reauthenticate/")
