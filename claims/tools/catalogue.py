"""An agent's tools, and the profile of each."""

from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

import orjson
from pydantic import TypeAdapter

from claims.models import ToolProfile
from claims.reading.profiles import Profile
from claims.rules.evidence import Origin
from documents.models import TOOL_RESULT
from hyperstruck.ids import derived_id
from hyperstruck.rows import fetch

MOST_LISTED = 1000
PROFILE = TypeAdapter(Profile)

# Hops from name to name along the index, so that it costs the same however often each tool was called.
_TOOLS = f"""
WITH RECURSIVE called AS (
    (SELECT tool, created_at FROM documents_document WHERE agent_id = %(agent)s AND tool <> ''
     ORDER BY tool DESC, created_at DESC LIMIT 1)
  UNION ALL
    SELECT next.* FROM called, LATERAL (
        SELECT tool, created_at FROM documents_document WHERE agent_id = %(agent)s AND tool <> '' AND tool < called.tool
        ORDER BY tool DESC, created_at DESC LIMIT 1) next
) SELECT * FROM called LIMIT {MOST_LISTED}
"""


def profile_id(agent_id: UUID, tool: str) -> UUID:
    return derived_id("profile", agent_id, tool)


def profiles_of(agent_id: UUID) -> dict[str, Profile]:
    rows = fetch("SELECT tool, settings::text FROM claims_toolprofile WHERE agent_id = %s", [agent_id])
    return {tool: PROFILE.validate_json(settings) for tool, settings in rows}


def stored_profile(agent_id: UUID, tool: str) -> tuple[Profile, int]:
    """With its revision, which is 0 for a tool that has never had one."""
    row = ToolProfile.objects.filter(id=profile_id(agent_id, tool)).first()
    return (PROFILE.validate_json(orjson.dumps(row.settings)), row.revision) if row else (Profile(), 0)


def tools_with_results(agent_id: UUID) -> dict[str, datetime]:
    """Each with the time of its latest new call."""
    return dict(fetch(_TOOLS, {"agent": agent_id}))


def source_now(profiles: Mapping[str, Profile], origin: Origin) -> str:
    """What the source of an earlier word is called today."""
    profile = profiles.get(origin.title) if origin.genre == TOOL_RESULT else None
    is_renamed = profile and profile.has_been(origin.title, origin.source)
    return profile.source_of(origin.title)[0] if profile and is_renamed else origin.source
