"""Sending files, watching them being read, and getting one back."""

from pathlib import PurePosixPath
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from claims.actions import uploads
from claims.recall.readings import readings_of
from curation.downloads import download
from curation.library.forms import MOST_FILES, FileForm, UploadForm, VersionForm
from curation.library.frame import entries_for, frame_for, progress_url
from curation.pages import Context, page, see_other, show, show_form, takes_forms
from documents import formats, shelf
from documents.stages import UNDER_WAY
from documents.uploads import Accepted, latest_version_of
from hyperstruck.access import Person
from hyperstruck.errors import NotFound, Refusal
from hyperstruck.ids import digest
from hyperstruck.scope import scoped


@takes_forms
@page
def upload_files(request: HttpRequest, person: Person, agent_id: UUID) -> HttpResponse:
    uploads.require_uploader(person, agent_id)
    form, taken = UploadForm.sent_in(request), dict[str, UUID]()

    def act(said: Context) -> str:
        options = {"files": said["file"], "declared": form.declared(), "keeps_apart": "keeps_apart" in request.POST}
        try:
            accepted = uploads.upload_documents(person=person, agent_id=agent_id, now=timezone.now(), **options)
        except uploads.NamesTaken as refusal:
            taken.update(refusal.documents)
            raise
        return _to_progress(agent_id, accepted)

    context = {"agent": person.agents[agent_id], "taken": taken.items(), "keeps_apart": "keeps_apart" in request.POST}
    return show_form(request, person, "documents/upload.html", form, act, context)


@takes_forms
@page
def upload_new_version(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID) -> HttpResponse:
    with scoped(uploads.require_uploader(person, agent_id)) as scope:
        document = shelf.access_document_by_id(scope, document_id)
        context = frame_for(scope, person, document) | {"follows": latest_version_of(document)}
    form = (VersionForm if context["follows"] else FileForm).sent_in(request)
    if form.errors:  # they have not yet been told of any later version
        context["follows"] = request.POST.get("follows", "")

    def act(said: Context) -> str:
        options = {"file": said["file"][0], "declared": form.declared(), "follows": request.POST.get("follows", "")}
        options |= {"agent_id": agent_id, "document_id": document_id}
        return _to_progress(agent_id, [uploads.upload_version(person=person, now=timezone.now(), **options)])

    return show_form(request, person, "documents/upload.html", form, act, context)


@require_safe
@page
def progress(request: HttpRequest, person: Person, agent_id: UUID) -> HttpResponse:
    ids, unchanged = _ids_in(request, "document"), _ids_in(request, "unchanged")
    with scoped(person.viewing(agent_id)) as scope:
        if not (documents := shelf.uploads_among(ids)):
            raise NotFound("There is no such document.")
        entries, readings = entries_for(scope, documents), readings_of(scope, [each.job_id for each in documents])
    # A poll that finds nothing new replaces nothing, so focus stays and a screen reader is not told twice.
    state = digest([(each.stage, each.document.job and each.document.job.reason) for each in entries])[:16]
    if request.headers.get("X-Seen") == state:
        return HttpResponse(status=204)
    context = {
        "agent": person.agents[agent_id],
        "rows": [(each, readings.get(each.document.job_id), each.document.id in unchanged) for each in entries],
        "is_under_way": any(each.stage in UNDER_WAY for each in entries),
        "may_upload": uploads.may_upload(person, agent_id),
        "stages": UNDER_WAY,
        "state": state,
    }
    return show(request, person, "documents/progress.html", context)


@require_POST
@page
def retry(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID) -> HttpResponse:
    uploads.retry_upload(person=person, agent_id=agent_id, document_id=document_id, now=timezone.now())
    return see_other(progress_url(agent_id, _ids_in(request, "document") or [document_id]))


@takes_forms
@page
def original(request: HttpRequest, person: Person, agent_id: UUID, document_id: UUID, version_id: UUID) -> HttpResponse:
    with scoped(uploads.require_revealer(person, agent_id)) as scope:
        document = shelf.access_document_by_id(scope, document_id)
        opened = shelf.open_version(document, version_id)
        context = frame_for(scope, person, document)
    if request.method != "POST":
        return show(request, person, "documents/original.html", context | {"opened": opened})
    ids = {"agent_id": agent_id, "document_id": document_id, "version_id": version_id}
    content = uploads.download_original(person=person, now=timezone.now(), **ids)
    extension = formats.extension_of(opened.version.document_type)
    return download(content, f"{PurePosixPath(context['entry'].doc_id).stem}-v{opened.number}{extension}")


def _to_progress(agent_id: UUID, accepted: list[Accepted]) -> str:
    unchanged = [each.document.id for each in accepted if not each.is_enqueued]
    enqueued = [each.document.id for each in accepted if each.is_enqueued]
    return progress_url(agent_id, enqueued + unchanged, [each for each in unchanged if each not in enqueued])


def _ids_in(request: HttpRequest, name: str) -> list[UUID]:
    try:
        return [UUID(each) for each in request.GET.getlist(name)[:MOST_FILES]]
    except ValueError:
        raise Refusal(f"{name}: Enter a valid UUID.") from None
