"""What the administration tests do and look at."""

import re
from uuid import uuid4

from allauth.account.authentication import AUTHENTICATION_METHODS_SESSION_KEY
from django.test import Client
from lxml import html

from hyperstruck.models import AuditEvent, Space
from hyperstruck.organizations import administering
from hyperstruck.scope import scoped
from tests.markup import form_in

MARKUP = '<img src=x onerror="alert(1)">'


def an_address():
    return f"{uuid4().hex}@example.com"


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
