from django.urls import path

from curation import attributes, home, runs, sources, tools
from curation.administration import urls as administration
from curation.decisions import views as decisions
from curation.entities import claims, dossier, export, listing, names
from curation.erasure import urls as erasure
from curation.library import urls as library
from curation.notices import urls as notices
from curation.queues import held, rejecting, routes
from curation.queues import views as queues

_ENTITY, _CLAIM = "entities/<uuid:agent_id>/<uuid:entity_id>/", "evidence/<uuid:agent_id>/<uuid:claim_id>/"
_KINDS = [(kind.queue.name, {"kind": kind}) for kind in queues.KINDS]

urlpatterns = [
    path("", home.home, name="home"),
    path("first-claim/", home.first_claim, name="first_claim"),
    path("help/", home.help_page, name="help"),
    path("organization/", home.switch_organization, name="switch_organization"),
    path("queue/", queues.queue, {"kind": held.HELD_CLAIMS}, name="queue"),
    *(path(f"queue/{name}/", queues.queue, kind, name=f"queue-{name}") for name, kind in _KINDS),
    *(path(f"queue/{name}/<uuid:item_id>/", queues.item, kind, name=f"item-{name}") for name, kind in _KINDS),
    path("queue/by-source/", rejecting.held_by_source, name="held_by_source"),
    path("queue/reject/", rejecting.reject, name="reject"),
    path("queue/call-back/<uuid:agent_id>/<uuid:claim_id>/", routes.check_route, name="check_route"),
    path("queue/decided/", decisions.decided, name="decided"),
    path("queue/decided/<uuid:agent_id>/<uuid:request_id>/undo/", decisions.undo_decision, name="undo"),
    path("entities/", listing.entity_list, name="entities"),
    path("entities/obligations/", listing.obligations, name="obligations"),
    path(_ENTITY, dossier.dossier, name="dossier"),
    path(f"{_ENTITY}names/", names.names, name="names"),
    path(f"{_ENTITY}merge/<uuid:twin_id>/", names.merge, name="merge"),
    path(f"{_ENTITY}split/", names.split, name="split"),
    path(f"{_ENTITY}export/", export.export, name="export_entity"),
    path("entities/<uuid:agent_id>/lines/<uuid:line_id>/", dossier.line_history, name="line"),
    path(_CLAIM, claims.evidence, name="evidence"),
    path(f"{_CLAIM}correct/", claims.correct_claim, name="correct"),
    path(f"{_CLAIM}reveal/", claims.reveal, name="reveal"),
    path("attributes/", attributes.attribute_list, name="attributes"),
    path("attributes/<uuid:agent_id>/<uuid:attribute_id>/", attributes.attribute, name="attribute"),
    path("sources/", sources.source_list, name="sources"),
    path("sources/<uuid:agent_id>/<uuid:source_id>/", sources.source, name="source"),
    path("sources/tools/", tools.tool_list, name="tools"),
    path("sources/tools/<uuid:agent_id>/", tools.tool, name="tool"),
    path("recall/", runs.preview, name="preview"),
    path("runs/", runs.run_list, name="runs"),
    path("runs/<uuid:agent_id>/<uuid:run_id>/", runs.run, name="run"),
    path("runs/<uuid:agent_id>/<uuid:run_id>/retry/", runs.retry, name="retry_run"),
    *library.urlpatterns,
    *administration.urlpatterns,
    *erasure.urlpatterns,
    *notices.urlpatterns,
]
