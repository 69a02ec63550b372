"""Home, the queues, entities, attributes, sources and runs."""

from tests.curation import scenes
from tests.curation.table.rows import CURATORS, EVERYONE, NO_GET, STEWARDS, VIEWERS, Row, posting

# Whoever has no agent at all is shown an empty page.
OWN_QUEUE = "200 200 200 403 200 200 302 302"
AGENT, ENTITY = "agent=<agent_id>", "entities/<uuid:agent_id>/<uuid:entity_id>/"
CLAIM = "evidence/<uuid:agent_id>/<uuid:claim_id>/"
DECIDE = posting(CURATORS)
ITEMS = {
    "routes": scenes.route,
    "protected": scenes.protected_change,
    "conflicts": scenes.conflict,
    "held": scenes.held,
    "quiet": scenes.quiet,
    "unfiled": scenes.unfiled,
    "splits": scenes.proposal,
    "look-alikes": scenes.look_alikes,
}

PAGES = {
    "": Row(EVERYONE),
    "first-claim/": Row("302 302 302 303 303 303 302 302"),
    "help/": Row(EVERYONE),
    "organization/": Row(NO_GET, posting(EVERYONE, 303)),
    "queue/": Row(OWN_QUEUE),
    **{f"queue/{name}/": Row(OWN_QUEUE, None, (scene,)) for name, scene in ITEMS.items()},
    **{f"queue/{name}/<uuid:item_id>/": Row(CURATORS, DECIDE, (scene,)) for name, scene in ITEMS.items()},
    "queue/by-source/": Row(OWN_QUEUE),
    "queue/reject/": Row(CURATORS, DECIDE, query=f"{AGENT}&claim=<claim_id>"),
    "queue/call-back/<uuid:agent_id>/<uuid:claim_id>/": Row(STEWARDS, posting(STEWARDS), (scenes.route,)),
    "queue/decided/": Row(CURATORS, None, (scenes.rejected,), AGENT),
    "queue/decided/<uuid:agent_id>/<uuid:request_id>/undo/": Row(CURATORS, DECIDE, (scenes.rejected,)),
    "entities/": Row(VIEWERS, query=AGENT),
    "entities/obligations/": Row(VIEWERS, None, (scenes.obligation,), AGENT),
    ENTITY: Row(VIEWERS),
    f"{ENTITY}names/": Row(CURATORS, DECIDE, (scenes.look_alikes,)),
    f"{ENTITY}merge/<uuid:twin_id>/": Row(CURATORS, DECIDE, (scenes.look_alikes,)),
    f"{ENTITY}split/": Row(CURATORS, DECIDE, (scenes.look_alikes, scenes.merged, scenes.merged_away)),
    f"{ENTITY}export/": Row(NO_GET, DECIDE),
    "entities/<uuid:agent_id>/lines/<uuid:line_id>/": Row(VIEWERS),
    CLAIM: Row("200 200 200 404 404 404 302 302"),
    f"{CLAIM}correct/": Row(CURATORS, DECIDE),
    f"{CLAIM}reveal/": Row(STEWARDS, STEWARDS, (scenes.route,)),
    "attributes/": Row(VIEWERS, query=AGENT),
    "attributes/<uuid:agent_id>/<uuid:attribute_id>/": Row(CURATORS, DECIDE),
    "sources/": Row(CURATORS, query=AGENT),
    "sources/<uuid:agent_id>/<uuid:source_id>/": Row(CURATORS, None, (scenes.source,)),
    "sources/tools/": Row(CURATORS, query=AGENT),
    "sources/tools/<uuid:agent_id>/": Row(CURATORS, CURATORS, query="tool=get_carrier"),
    "recall/": Row(VIEWERS, query=f"{AGENT}&goal=Ashgrove+Freight"),
    "runs/": Row(CURATORS, query=AGENT),
    "runs/<uuid:agent_id>/<uuid:run_id>/": Row(CURATORS, None, (scenes.run,)),
    "runs/<uuid:agent_id>/<uuid:run_id>/retry/": Row(NO_GET, posting(CURATORS, 409), (scenes.run,)),
}
