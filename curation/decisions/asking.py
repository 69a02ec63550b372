"""From a posted form to an `Ask`, and from a decision to the line that announces it."""

from collections.abc import Sequence
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from claims.actions.desk import Actor, Ask
from claims.models import Decision, Line
from curation.forms import Form
from hyperstruck.access import Person
from hyperstruck.scope import scoped

LONGEST_NOTE = 2000


def note_field() -> forms.CharField:
    return forms.CharField(required=False, max_length=LONGEST_NOTE, widget=forms.Textarea({"rows": 2}))


class NoteForm(Form):
    note = note_field()


class _Asking(Form):
    """The fields of `{% asking %}`."""

    request_id = forms.UUIDField()
    revision = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    line = forms.UUIDField(required=False)
    note = note_field()


def ask_of(request: HttpRequest, person: Person, agent_id: UUID) -> Ask:
    """A revision of 0 is posted for what has no line."""
    actor = Actor.of(person, agent_id)
    sent = _Asking.read(request.POST)
    return Ask(actor, sent["request_id"], timezone.now(), sent["revision"] or None, sent["note"], sent["line"])


def announce(request: HttpRequest, ask: Ask, made: Sequence[Decision], text: str, *, back: str) -> None:
    """With an offer to undo it, which leads `back`."""
    lines, revision = [each.claim.line for each in made if each.claim and "neighbour_of" not in each.effects], 0
    if len(lines) == 1:
        with scoped(ask.actor.viewing()):
            revision = revision_of(lines[0])
    url = reverse("undo", args=[ask.actor.agent_id, ask.request_id])
    messages.success(request, text, extra_tags=f"undo {revision} {url}?{urlencode({'next': back})}")


def revision_of(line: UUID) -> int:
    return next(iter(Line.objects.filter(line=line).values_list("revision", flat=True)), 0)
