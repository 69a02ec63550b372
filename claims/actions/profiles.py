"""Saves a tool's profile. It applies to results that are read from then on."""

from dataclasses import asdict, replace
from uuid import UUID

from claims.actions.attributes import set_nature
from claims.actions.desk import Ask
from claims.attributes import Attributes
from claims.models import ToolProfile
from claims.reading.profiles import Profile
from claims.rules.states import PROTECTING
from claims.tools.catalogue import profile_id, stored_profile
from claims.tools.preview import read_with, stored_calls
from documents.uploads import harmless
from hyperstruck.errors import Conflict, Forbidden, Refusal
from hyperstruck.ids import derived_id
from hyperstruck.models import AuditEvent
from hyperstruck.rows import insert, lock_agent
from hyperstruck.scope import Scope, scoped

MOST_PROFILES = 500


def save_profile(*, ask: Ask, tool: str, profile: Profile) -> None:
    """`ask.revision` is the profile's, as the person saw it."""
    actor = ask.actor
    actor.require_person()
    if any(harmless(name) != name for name in (tool, profile.source)):
        raise Refusal("A name must not hold a credential, a personal identifier or a bank account.")
    with scoped(actor.viewing()) as scope:
        lock_agent(actor.agent_id)
        before, revision = stored_profile(actor.agent_id, tool)
        if revision != (ask.revision or 0):
            raise Conflict("Someone has changed this profile since you opened it. Nothing was written.")
        if not revision and ToolProfile.objects.filter(agent_id=actor.agent_id).count() >= MOST_PROFILES:
            raise Refusal(f"An agent can have {MOST_PROFILES} profiles.")
        if trusts_more(before, profile) and not actor.is_steward:
            message = "Only a steward or an admin can trust free text, or take back that anyone could write to a tool."
            raise Forbidden(message, code="steward_required")
        if _moves_protected_field(scope, before, profile):
            actor.require_change()
        former = {*before.former_sources, *([before.source_of(tool)[0]] if before.source else [])}
        profile, own_id = replace(profile, former_sources=tuple(sorted(former))), profile_id(actor.agent_id, tool)
        marks = {"settings": asdict(profile), "revision": revision + 1, "changed_by": actor.id, "changed_at": ask.now}
        insert([ToolProfile(id=own_id, tool=tool, **marks, **scope.owner)], update=tuple(marks))
        event = {"kind": "profile_saved", "actor_id": actor.id, "subject_id": own_id, "place_id": actor.agent_id}
        detail = "with more trust" if trusts_more(before, profile) else "with no more trust"
        AuditEvent.objects.create(organization_id=scope.organization_id, at=ask.now, detail=detail, **event)
        for attribute_id in _new_readings(scope, ask, tool, before, profile):
            own = replace(ask, request_id=derived_id("reading", ask.request_id, attribute_id), revision=None)
            set_nature(ask=own, attribute_id=attribute_id, wanted={"is_reading": True, "is_many_valued": False})


def trusts_more(before: Profile, after: Profile) -> bool:
    return bool(set(after.trusted) - set(before.trusted)) or (before.is_reachable and not after.is_reachable)


def _moves_protected_field(scope: Scope, before: Profile, after: Profile) -> bool:
    """As a subject or a qualifier, a new value of it would reach the agent without waiting for anyone."""
    names = {after.subject, *after.qualifiers} - {"", before.subject, *before.qualifiers}
    attributes = Attributes(scope)
    attributes.load(names)
    return any(attributes.guard_of(attributes.filed_as(name)) in PROTECTING for name in names)


def _new_readings(scope: Scope, ask: Ask, tool: str, before: Profile, after: Profile) -> set[UUID]:
    """A claim gives its attribute a nature only by making it, so those that are already there are changed now."""
    if not (names := set(after.readings) - set(before.readings)):
        return set()
    for step in stored_calls(scope, tool):
        was, now = (
            {each.candidate.attribute for each in read_with(scope, step, own, ask.now) if each.candidate.is_reading}
            for own in (replace(after, readings=before.readings), after)
        )
        names |= now - was
    attributes = Attributes(scope)
    attributes.load(names)
    roots = [path[-1] for path in map(attributes.path_of, names) if path]
    return {attribute.id for attribute in roots if not attribute.is_reading}
