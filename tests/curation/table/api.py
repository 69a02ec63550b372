"""The JSON API. Statuses are for: admin, curator, viewer, outsider, key, full key, other agent's key,
outsider's key, nobody. The last three keys have every scope, so that only a boundary can stop them.
"""

from tests.curation import scenes
from tests.steps import ASHGROVE, episode

READ = "200 200 200 404 200 200 404 404 401"
WRITE = "202 403 403 404 202 202 404 404 401"
CURATE = "200 200 403 404 403 200 404 404 401"
IN_PERSON = "200 200 403 404 403 403 404 404 401"
OWN_QUEUE = "200 200 403 200 403 200 200 200 401"
OWN = "200 200 200 200 200 200 200 200 401"
PUBLIC = "200 200 200 200 200 200 200 200 200"

RUN = {"agent_name": "billing", "run_id": "r", "goal": ASHGROVE, "reason": "", "episode": episode()}
DECISION = {"request_id": "<request_id>"}
CITATION = {"doc_id": "d", "text_sha256": "0" * 64, "segmenter_version": "1", "unit_index": 0, "start": 0}
CITY = {"entity": ASHGROVE, "attribute": "city"}
A = "agents/<agent_id>"
# A body, the statuses, and any scenes that the route needs.
ROUTES = {
    "resolve": (RUN, OWN),
    "observe": (RUN, WRITE),
    "reinforce": (RUN, WRITE),
    "decline": (RUN, WRITE),
    "distill": (RUN | {"run_id": "distill:r", "evidence": [{"id": "1", "content": "Dock: 4"}]}, WRITE),
    "learning-runs/<path:run_id>/status": (None, READ),
    "agents": (None, OWN),
    f"{A}/bind": (CITY, READ),
    f"{A}/check": (CITY | {"value": "Perth"}, READ),
    f"{A}/settings": (DECISION | {"reachable_claims": "hold"}, "200 403 403 404 403 403 404 404 401"),
    f"{A}/claims": (None, READ),
    f"{A}/claims/search": ({"question": ASHGROVE}, READ),
    f"{A}/entities": (None, READ),
    f"{A}/entities/<entity_id>/dossier": (None, READ),
    f"{A}/documents/citations:resolve": ({"citation": CITATION}, READ),
    f"{A}/documents": (None, READ),
    f"{A}/documents/<text:doc_id>": (None, READ),
    f"{A}/documents/cited-by": ({"doc_id": "d"}, READ),
    f"{A}/documents/passages:search": ({"question": "Which city?"}, READ),
    f"{A}/lineage": (None, CURATE),
    f"{A}/to-decide": (None, READ, scenes.conflict, scenes.look_alikes),
    f"{A}/verdicts": (DECISION | {"statement_id": "<rival_id>", "outcome": "stands"}, CURATE, scenes.conflict),
    f"{A}/statements": (DECISION | {"replaces": "<statement_id>", "value": {"type": "text", "text": "Ayr"}}, CURATE),
    f"{A}/decisions": (None, CURATE, scenes.look_alikes, scenes.merged),
    f"{A}/decisions/<decided_by>/undo": (DECISION, CURATE),
    f"{A}/attributes": (None, READ),
    f"{A}/attributes/<attribute_id>/nature": (DECISION | {"protected": True}, CURATE),
    f"{A}/attributes/<attribute_id>/fold": (DECISION | {"into": "<synonym_id>"}, IN_PERSON, scenes.synonym),
    f"{A}/entities/<entity_id>/merge": (DECISION | {"into": "<twin_id>"}, IN_PERSON, scenes.look_alikes),
    f"{A}/entities/<entity_id>/split": (DECISION | {"from": "<twin_id>"}, IN_PERSON, scenes.look_alikes, scenes.merged),
    f"{A}/entities/<entity_id>/aliases": (DECISION | {"alias": "The Green Trucks"}, IN_PERSON),
    f"{A}/duplicates/<duplicate_id>/dismiss": (DECISION, IN_PERSON, scenes.look_alikes),
    "org/claims/quarantine": (None, OWN_QUEUE),
    "org/claims/abstained": (None, OWN_QUEUE, scenes.unfiled),
    "org/claims/split-proposals": (None, OWN_QUEUE, scenes.proposal),
    f"{A}/claims/<claim_id>/release": (DECISION, IN_PERSON),
    f"{A}/claims/<claim_id>/reject": (DECISION, IN_PERSON),
    f"{A}/claims/<claim_id>/adopt": (DECISION | {"attribute_id": "<home_id>"}, IN_PERSON, scenes.unfiled),
    f"{A}/claims/split-proposals/<proposal_id>/resolve": (
        DECISION | {"status": "rejected"},
        IN_PERSON,
        scenes.proposal,
    ),
    "openapi.json": (None, PUBLIC),
    "docs": (None, PUBLIC),
}
