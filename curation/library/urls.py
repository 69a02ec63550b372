from django.urls import path

from curation.library import changes, lineage, reader, uploads

_AGENT = "documents/<uuid:agent_id>"
_DOCUMENT = f"{_AGENT}/<uuid:document_id>"

urlpatterns = [
    path("documents/", reader.document_list, name="documents"),
    path(f"{_AGENT}/upload/", uploads.upload_files, name="upload_documents"),
    path(f"{_AGENT}/progress/", uploads.progress, name="upload_progress"),
    path(f"{_AGENT}/citation/<uuid:claim_id>/", reader.open_citation, name="citation"),
    path(f"{_DOCUMENT}/", reader.read_document, name="document"),
    path(f"{_DOCUMENT}/versions/", reader.list_versions, name="document_versions"),
    path(f"{_DOCUMENT}/changes/", changes.show_changes, name="document_changes"),
    path(f"{_DOCUMENT}/vanished/", changes.show_vanished, name="document_vanished"),
    path(f"{_DOCUMENT}/lineage/", lineage.show_lineage, name="document_lineage"),
    path(f"{_DOCUMENT}/upload/", uploads.upload_new_version, name="upload_version"),
    path(f"{_DOCUMENT}/retry/", uploads.retry, name="retry_upload"),
    path(f"{_DOCUMENT}/original/<uuid:version_id>/", uploads.original, name="download_original"),
]
