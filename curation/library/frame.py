"""What the pages of one document share: its name, its state and its tabs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from claims.actions.uploads import may_reveal, may_upload
from claims.recall.cited import Cite
from claims.recall.display import exposed
from claims.recall.gists import Gist, masked_labels
from curation.evidence import badge_of
from curation.forms import Form
from curation.pages import Context
from curation.templatetags.ledger import badge
from documents.models import Document
from documents.stages import Stage, stages_of
from hyperstruck.access import Person, Right
from hyperstruck.scope import Scope

_MASK = re.compile("•{4,}")
WITHHELD = '<span class="withheld">Only a curator can read this part.</span>'
_LONGEST_VALUE = 120


class Place(Form):
    version = forms.UUIDField(required=False)
    unit = forms.UUIDField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=100_000)


@dataclass(frozen=True)
class Entry:
    """A document, by names that are fit to show."""

    document: Document
    name: str
    doc_id: str
    file_name: str
    stage: Stage

    def matches(self, search: str) -> bool:
        """By what may be shown, or a search would tell digit by digit what a mask hides."""
        names = f"{self.name} {self.doc_id} {self.file_name}".casefold()
        return "•" not in names or all(word in names for word in search.casefold().split())


@dataclass(frozen=True, slots=True)
class Note:
    """A claim, beside the words that it rests on."""

    url: str
    subject: str
    attribute: str
    value: str
    badge: str

    @property
    def html(self) -> SafeString:
        subject, attribute, value = map(escape, (self.subject, self.attribute, self.value))
        link = f'<a href="{self.url}">{attribute}: {value}</a>'
        return mark_safe(f'<span class="meta">{subject}</span> {link} {badge(self.badge)}')


class Notes:
    def __init__(self, agent_id: UUID) -> None:
        # Reversing a URL for each of a table's cells would take most of the page's time.
        self._blank = str(UUID(int=0))
        self._url = reverse("evidence", args=[agent_id, self._blank])

    def on(self, gist: Gist) -> Note:
        value = gist.value if len(gist.value) <= _LONGEST_VALUE else f"{gist.value[:_LONGEST_VALUE]}…"
        url = self._url.replace(self._blank, str(gist.claim.id))
        return Note(url, legible(gist.subject), legible(gist.attribute), legible(value), badge_of(gist.claim))

    def on_each(self, cites: Sequence[Cite]) -> list[Note]:
        return [self.on(gist) for gist in {cite.gist.claim.id: cite.gist for cite in cites}.values()]


def margin(notes: Sequence[Note], start: int = 0) -> SafeString:
    """Numbered if `start` is given."""
    items = "".join(f"<li>{note.html}</li>" for note in notes)
    tags = (f'<ol class="notes" start="{start}">', "</ol>") if start else ('<ul class="notes">', "</ul>")
    return mark_safe(items.join(tags) if notes else "")


def without_bars(words: str) -> str:
    """A table's row, where it is quoted alone."""
    return legible(words.removeprefix("| ").removesuffix(" |"))


def legible(words: str) -> str:
    """A mask is as long as what it hides, so that offsets hold. A reader needs only to see that it is there."""
    return exposed(_MASK.sub("••••", words).replace("•Ends ", "• Ends "))


def entries_for(scope: Scope, documents: Sequence[Document]) -> list[Entry]:
    names = [(each.title or each.file_name or each.doc_id, each.doc_id, each.file_name) for each in documents]
    shown = {name: legible(masked) for name, masked in masked_labels(scope, chain(*names)).items()}
    return [
        Entry(document, shown[name], shown[doc_id], shown[file_name], stage)
        for document, (name, doc_id, file_name), stage in zip(documents, names, stages_of(documents), strict=True)
    ]


def frame_for(scope: Scope, person: Person, document: Document, tab: str = "") -> Context:
    agent_id, is_upload = scope.agent_id, bool(document.job_id)
    is_curator = person.may(Right.CURATE, agent_id)
    tabs = [
        ("document", "Text", True),
        ("document_versions", "Versions", True),
        ("document_changes", "Changes", is_upload),
        ("document_vanished", "Vanished", is_upload and is_curator),
        ("document_lineage", "Lineage", is_curator),
    ]
    return {
        "agent": person.agents[agent_id],
        "document": document,
        "entry": entries_for(scope, [document])[0],
        "tabs": [(url_of(name, document), word, name == tab) for name, word, is_shown in tabs if is_shown],
        "is_curator": is_curator,
        "may_upload": is_upload and may_upload(person, agent_id),
        "may_reveal": is_upload and may_reveal(person, agent_id),
        "may_erase": person.may(Right.ERASE, agent_id),
    }


def url_of(name: str, document: Document, **query: object) -> str:
    url = reverse(name, args=[document.agent_id, document.id])
    return f"{url}?{urlencode(query)}" if query else url


def progress_url(agent_id: UUID, documents: Sequence[UUID], unchanged: Sequence[UUID] = ()) -> str:
    query = urlencode({"document": documents, "unchanged": unchanged}, doseq=True)
    return f"{reverse('upload_progress', args=[agent_id])}?{query}"
