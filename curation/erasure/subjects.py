"""A page for each thing that can be erased."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from claims.erasure import actions, retention
from claims.erasure.actions import Eraser, Request
from claims.models import Entity
from claims.sources import label_of
from curation.erasure.confirming import confirm, receipt_url
from curation.forms import Form
from curation.pages import Context, page, see_other, show
from documents.models import Document
from hyperstruck.access import Person
from hyperstruck.errors import NotFound
from hyperstruck.scope import scoped

takes_a_form = require_http_methods(["GET", "HEAD", "POST"])


class NamedSource(Form):
    source = forms.CharField(max_length=1000, strip=False)


class EndUser(Form):
    user_id = forms.CharField(
        label="The end user’s id",
        help_text="Exactly as the agent sends it in user_id. Only a digest of it is stored, so there is no list.",
        max_length=1000,
        strip=False,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )


class Period(Form):
    days = forms.IntegerField(label="Days to keep them", min_value=1, max_value=retention.LONGEST_DAYS)


@takes_a_form
@page
def withdraw_document(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID) -> HttpResponse:
    asked = actions.withdraw_document(eraser=Eraser.of(person, agent_id), document_id=document_id)
    with scoped(asked.eraser.scope):
        document = Document.objects.filter(id=document_id, is_withdrawn=False).first()
    if not document:
        return _already_done(asked, "There is no such document.")
    name = document.title or document.file_name or document.doc_id
    words = _words(f"Withdraw {name}", "Withdraw the document", "The document", "document", agent_id, document_id)
    return confirm(request, person, asked, words, name=name)


@takes_a_form
@page
def withdraw_source(request: HttpRequest, person: Person, agent_id: UUID) -> HttpResponse:
    eraser, source = Eraser.of(person, agent_id), NamedSource.read(request.GET)["source"]
    asked = actions.withdraw_source(eraser=eraser, source=source)
    with scoped(eraser.scope):
        name = label_of([agent_id], source) or source.rpartition(":")[2]
    words = _words(f"Withdraw all that {name} said", "Withdraw the source", "Sources", "sources")
    try:
        return confirm(request, person, asked, words, name=name)
    except NotFound as missing:
        return _already_done(asked, str(missing))


@takes_a_form
@page
def erase_entity(request: HttpRequest, person: Person, agent_id: UUID, entity_id: UUID) -> HttpResponse:
    asked = actions.erase_entity(eraser=Eraser.of(person, agent_id), entity_id=entity_id)
    with scoped(asked.eraser.scope):
        entity = Entity.objects.filter(id=asked.subject_id).first()
    if not entity:
        return _already_done(asked, "There is no such entity.")
    words = _words(f"Erase {entity.name}", "Erase the entity", "The dossier", "dossier", agent_id, entity.id)
    return confirm(request, person, asked, words, name=entity.name)


@takes_a_form
@page
def erase_end_user(request: HttpRequest, person: Person) -> HttpResponse:
    """The id is posted, so that it is in no address, history or proxy's log."""
    eraser, form = Eraser.of(person), EndUser.of(request)
    if not form.is_valid():
        return show(request, person, "erasure/end_user.html", {"form": form}, 422 if form.is_bound else 200)
    user_id = form.cleaned_data["user_id"]
    words = _words("Erase an end user", "Erase the end user", "Erasure", "receipts") | {"carried": form.cleaned_data}
    return confirm(request, person, actions.erase_end_user(eraser=eraser, user_id=user_id), words, name=user_id)


@takes_a_form
@page
def delete_agent(request: HttpRequest, person: Person, agent_id: UUID) -> HttpResponse:
    asked, name = actions.delete_agent(person=person, agent_id=agent_id), person.agents[agent_id].name
    words = _words(f"Delete the agent {name}", "Delete the agent", name, "agent_settings", agent_id)
    return confirm(request, person, asked, words, name=name)


@takes_a_form
@page
def delete_organization(request: HttpRequest, person: Person) -> HttpResponse:
    asked, name = actions.delete_organization(person=person), person.membership.organization.name
    words = _words(f"Delete {name}", "Delete the organization", "Erasure", "receipts")
    return confirm(request, person, asked, words, name=name)


@takes_a_form
@page
def retention_period(request: HttpRequest, person: Person, agent_id: UUID) -> HttpResponse:
    eraser, agent = Eraser.of(person, agent_id), person.agents[agent_id]
    form = Period.of(request, initial={"days": agent.retention_days})

    def keep_for(days: int | None, previewed: str | None = None) -> str:
        retention.set_retention(eraser=eraser, days=days, previewed=previewed)
        messages.success(request, "The period is set. It applies within the hour." if days else "Nothing will expire.")
        return reverse("retention", args=[agent_id])

    if "off" in request.POST:
        return see_other(keep_for(None))
    if not form.is_valid():
        context = {"form": form, "agent": agent}
        return show(request, person, "erasure/retention.html", context, 422 if form.is_bound else 200)
    days = form.cleaned_data["days"]
    title = f"Keep {agent.name}’s tool results for {days:,} day{'s' * (days != 1)}"
    words = _words(title, "Set the period", "Retention", "retention", agent_id) | {"carried": form.cleaned_data}
    asked = retention.expire(eraser=eraser, days=days)
    return confirm(request, person, asked, words, name=agent.name, act=lambda previewed: keep_for(days, previewed))


def _words(title: str, button: str, back: str, url_name: str, *ids: UUID) -> Context:
    return {"title": title, "button": button, "back": {"words": back, "url": reverse(url_name, args=ids)}}


def _already_done(asked: Request, otherwise: str) -> HttpResponse:
    if not (earlier := asked.earlier()):
        raise NotFound(otherwise)
    return see_other(receipt_url(earlier.id))
