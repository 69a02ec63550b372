"""Documents."""

from documents.models import Document
from tests.curation.table.rows import CURATORS, EVERYONE, NO_GET, STEWARDS, VIEWERS, Row, posting
from tests.steps import ASHGROVE


def two_versions(agent, curator):
    """The second gives a held claim, whose value no viewer may see."""
    agent.upload("clinic", f"# {ASHGROVE}\n\nClinic town: Perth\nPayment terms: net 30")
    document = agent.upload("clinic", f"# {ASHGROVE}\n\nPayment terms: cash in Leeds")
    with agent.scope("curate"):
        return {"document_id": document["id"], "version_id": Document.objects.get(id=document["id"]).head_id}


_AGENT = "documents/<uuid:agent_id>"
_DOCUMENT, _SCENES = f"{_AGENT}/<uuid:document_id>", (two_versions,)

PAGES = {
    "documents/": Row(EVERYONE, scenes=_SCENES),
    f"{_AGENT}/upload/": Row(CURATORS, posting(CURATORS)),
    f"{_AGENT}/progress/": Row(VIEWERS, scenes=_SCENES, query="document=<document_id>"),
    f"{_AGENT}/citation/<uuid:claim_id>/": Row("303 303 303 404 404 404 302 302"),
    f"{_DOCUMENT}/": Row(VIEWERS, scenes=_SCENES),
    f"{_DOCUMENT}/versions/": Row(VIEWERS, scenes=_SCENES),
    f"{_DOCUMENT}/changes/": Row(VIEWERS, scenes=_SCENES),
    f"{_DOCUMENT}/vanished/": Row(CURATORS, posting(CURATORS), _SCENES),
    f"{_DOCUMENT}/lineage/": Row(CURATORS, scenes=_SCENES),
    f"{_DOCUMENT}/upload/": Row(CURATORS, posting(CURATORS), _SCENES),
    f"{_DOCUMENT}/retry/": Row(NO_GET, posting(CURATORS, 409), _SCENES),
    f"{_DOCUMENT}/original/<uuid:version_id>/": Row(STEWARDS, STEWARDS, _SCENES),
}
