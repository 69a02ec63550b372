"""What an upload asks. No answer is chosen for the person."""

from datetime import UTC, datetime, time
from typing import Any

from django import forms
from django.http import HttpRequest

from claims.actions.uploads import OUR_OWN, Declared, File
from curation.forms import DayInput, Form
from documents import formats
from documents.formats.limits import FILE_BYTES
from documents.models import Version
from documents.uploads import MOST_SCOPES, scopes_in

MOST_FILES, MOST_BYTES = 50, FILE_BYTES.most * FILE_BYTES.unit
_LIMIT = f"{FILE_BYTES.most} {FILE_BYTES.what}"
_TYPES = "PDF, Word (.docx), Excel (.xlsx), CSV, Markdown, text, HTML, mail (.eml) or JSON"
_TOO_MUCH = f"That is over the limit of {_LIMIT} at a time. Send fewer files, or a long one in parts."
_WRITERS = [
    (OUR_OWN, "Someone in our organization"),
    ("email", "Someone outside, and it came by mail"),
    ("web", "Someone outside, and it is from the web"),
    ("chat", "It is from a chat"),
    ("meeting", "It is from a meeting"),
    ("unknown", "Someone else, or I do not know"),
]
_RELATIONS = [
    (Version.Relation.AMENDS.value, "It amends it: what it leaves out still stands"),
    (Version.Relation.REPLACES.value, "It replaces it: what it leaves out of the scopes below is retired"),
]


class DropZone(forms.FileInput):
    template_name = "documents/parts/drop_zone.html"
    allow_multiple_selected = True


class Files(forms.Field):
    default_error_messages = {"required": "Choose a file."}

    def __init__(self, *, most: int, **options: Any) -> None:
        limits = {"data-most-bytes": MOST_BYTES, "data-too-much": _TOO_MUCH, "accept": ",".join(formats.EXTENSIONS)}
        super().__init__(widget=DropZone(limits | {"multiple": most > 1}), **options)
        self._most = most

    def to_python(self, value: Any) -> list[File]:
        if len(value := value or []) > self._most:
            raise forms.ValidationError(f"Choose at most {self._most} at a time.")
        if sum(each.size for each in value) > MOST_BYTES:
            raise forms.ValidationError(_TOO_MUCH)
        return [File(each.name, each.read()) for each in value]


class UploadForm(Form):
    file = Files(
        most=MOST_FILES, label="Files", help_text=f"{_TYPES}. Up to {MOST_FILES} files and {_LIMIT} at a time."
    )
    writer = forms.ChoiceField(
        label="Who wrote it?",
        choices=_WRITERS,
        widget=forms.RadioSelect,
        error_messages={"required": "Say who wrote it."},
        help_text="Unless it is our own, its claims are held for a curator. A mail, an invoice, a receipt or a notice "
        "of bank details is treated as an outsider’s whatever you answer.",
    )
    written_on = forms.DateField(
        label="Written on", required=False, widget=DayInput, help_text="A later word outranks an earlier one."
    )
    source = forms.CharField(
        required=False, max_length=200, help_text="A team or a firm. Documents from one source never count as two."
    )

    @classmethod
    def sent_in(cls, request: HttpRequest, **options: Any) -> "UploadForm":
        return cls.of(request, files=request.FILES if request.method == "POST" else None, **options)

    def declared(self) -> Declared:
        said, day = self.cleaned_data, self.cleaned_data["written_on"]
        relation = Version.Relation(said.get("relation", Version.Relation.AMENDS))
        written_at = datetime.combine(day, time(), UTC) if day else None
        return Declared(said["writer"], said["source"], written_at, relation, said.get("scopes", ()))


class FileForm(UploadForm):
    """In place of a file that could not be read."""

    file = Files(most=1, label="File", help_text=f"{_TYPES}. Up to {_LIMIT}.")


class VersionForm(FileForm):
    relation = forms.ChoiceField(
        label="How does it stand to the version before?",
        choices=_RELATIONS,
        widget=forms.RadioSelect,
        error_messages={"required": "Say whether it amends or replaces."},
    )
    scopes = forms.CharField(
        label="Scopes that it covers in full",
        required=False,
        max_length=5000,
        help_text="Only if it replaces. Headings or subjects, separated by commas: Payments, Harlow Freight.",
    )
    field_order = ["file", "writer", "relation", "scopes"]

    def clean_scopes(self) -> list[str]:
        scopes, relation = scopes_in(self.cleaned_data["scopes"]), self.cleaned_data.get("relation")
        if relation == Version.Relation.REPLACES and not scopes:
            raise forms.ValidationError("Name what it covers in full. With no scope, nothing would be replaced.")
        if relation == Version.Relation.AMENDS and scopes:
            raise forms.ValidationError("A version that amends retires nothing. Leave this empty, or say it replaces.")
        if len(scopes) > MOST_SCOPES:
            raise forms.ValidationError(f"Name at most {MOST_SCOPES}.")
        return scopes
