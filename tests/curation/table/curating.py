"""Home, the queues, entities, attributes, sources and runs."""

from tests.curation.table.rows import CURATORS, EVERYONE, NO_GET, VIEWERS, Row, posting

PAGES = {
    "": Row(posting(EVERYONE, 303)),
    "help/": Row(EVERYONE),
    "organization/": Row(NO_GET, posting(EVERYONE, 303)),
    "queue/": Row("200 200 200 403 200 200 302 302"),
    "queue/<uuid:claim_id>/": Row(CURATORS),
    "queue/<uuid:claim_id>/decide/": Row(NO_GET, posting(EVERYONE)),
    "entities/": Row(EVERYONE),
    "entities/<uuid:agent_id>/<uuid:entity_id>/": Row(VIEWERS),
    "evidence/<uuid:agent_id>/<uuid:claim_id>/": Row("200 200 200 404 404 404 302 302"),
}
