from django.urls import path

from curation.administration import urls as administration
from curation.erasure import urls as erasure
from curation.library import urls as library
from curation.views import entities, home, queue

urlpatterns = [
    path("", home.home, name="home"),
    path("help/", home.help_page, name="help"),
    path("organization/", home.switch_organization, name="switch_organization"),
    path("queue/", queue.held_queue, name="queue"),
    path("queue/<uuid:claim_id>/", queue.held_queue, name="held_claim"),
    path("queue/<uuid:claim_id>/decide/", queue.decide, name="decide"),
    path("entities/", entities.entity_list, name="entities"),
    path("entities/<uuid:agent_id>/<uuid:entity_id>/", entities.dossier, name="dossier"),
    path("evidence/<uuid:agent_id>/<uuid:claim_id>/", entities.evidence, name="evidence"),
    *library.urlpatterns,
    *administration.urlpatterns,
    *erasure.urlpatterns,
]
