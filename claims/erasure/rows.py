"""The step that deletes rows. It is one transaction, which fails unless a second look finds them gone."""

from collections import Counter
from datetime import datetime
from uuid import UUID

from django.contrib.contenttypes.models import ContentType
from guardian.models import GroupObjectPermission, UserObjectPermission

from claims.actions.entities import rehome
from claims.erasure import names, traces
from claims.erasure.evidence import remove_evidence
from claims.erasure.plans import Kind, Part, Plan
from claims.erasure.reach import Reach, with_merged
from claims.erasure.subjects import agent_part
from claims.erasure.tables import delete_everywhere, ids_in, models_with, require_gone, scanning
from claims.erasure.tallies import count_agent, count_reach, leavers_of
from claims.filing import survivor_of
from claims.models import Claim, Entity, Run, Support
from documents import withdrawal
from documents.models import Document, Passage, SupportEdge, Text
from hyperstruck.models import Agent, ApiKey, Job, Membership, Space, Spool, User
from hyperstruck.rows import delete, fetch, lock_agent
from hyperstruck.scope import Scope, scoped

Files = dict[UUID, list[str] | None]


def delete_rows(plan: Plan, now: datetime) -> tuple[Counter[str], Files]:
    """Returns what went, and the files that no row names any more."""
    counts, files = Counter[str](), Files()
    present = set(Agent.objects.values_list("id", flat=True))
    parts = [part for part in plan.parts if part.agent_id in present]
    if plan.kind == Kind.ORGANIZATION:
        parts += [_unplanned(plan, agent_id) for agent_id in present - set(plan.agent_ids)]
    for part in parts:
        with scoped(plan.scope_of(part)) as scope:
            lock_agent(part.agent_id)
            if plan.takes_agents:
                # From here on nothing can be written for it.
                fetch("SELECT FROM hyperstruck_agent WHERE id = %s FOR UPDATE", [part.agent_id])
            traces.cancel(traces.jobs_of(plan, part), now)
            files |= withdrawal.files_of_texts(part.texts) | dict.fromkeys(part.documents)
            counts += _delete_agent(part) if plan.takes_agents else _delete_part(scope, plan, part, now)
    if plan.kind == Kind.ORGANIZATION:
        counts += _empty_organization(plan)
    return counts, files


def _unplanned(plan: Plan, agent_id: UUID) -> Part:
    """An agent that was made while its organization was being deleted."""
    with scoped(plan.scope_of(Part(agent_id=agent_id))):
        part = agent_part(agent_id)
    withdrawal.destroy_keys(part.documents)
    return part


def _delete_part(scope: Scope, plan: Plan, part: Part, now: datetime) -> Counter[str]:
    _part_from_others(scope, set(part.entities), now)
    reach = Reach(part)
    if plan.end_user:
        reach.staying = {}  # their routes need no stand-in, and their names for shared entities all go
    counts = count_reach(reach, part)
    traces.blank_runs(scope, plan, part)
    remove_evidence(scope, reach, now)
    names.delete_entities(reach.entities)
    counts["passages"] = withdrawal.delete_documents(reach.documents, reach.texts)
    names.prune_names(scope, reach)
    counts["attributes"] = names.prune_attributes(scope, reach)
    if plan.kind == Kind.ENTITY:
        counts["uses"] = traces.forget_offers(scope, reach)
    if plan.end_user:
        _delete_end_user(scope, plan.end_user)
    _verify(reach)
    return counts


def _part_from_others(scope: Scope, erased: set[UUID], now: datetime) -> None:
    """A restored database can still have a merge that was taken back before the erasure."""
    family = Entity.objects.filter(id__any=with_merged(erased)).values_list("id", "merged_into")
    for own in [own for own, into in family if into and (own in erased) != (into in erased)]:
        holder = survivor_of(own)
        Entity.objects.filter(id=own).update(merged_into=None, merged_at=None)
        rehome(scope, holder, now)


def _verify(reach: Reach) -> None:
    for model, column, ids in (
        (Claim, "id", reach.claims),
        (Entity, "id", reach.entities),
        (Document, "id", reach.documents),
        (Text, "id", reach.texts),
        (Passage, "document", reach.documents),
        (Support, "id", [each.id for each in reach.supports]),
        (Support, "document", reach.documents),
        (SupportEdge, "text", reach.texts),
    ):
        require_gone(model._default_manager.filter(**{f"{column}__any": ids}).count())


def _delete_end_user(scope: Scope, end_user: str) -> None:
    own = {"agent_id": scope.agent_id, "end_user": end_user}
    # Those that were reported while the erasure was under way. Their jobs are cancelled.
    Run.objects.filter(id__any=ids_in(Run, **own)).update(end_user="", label="", items=None, job=None)
    delete_everywhere([model for model in models_with("end_user") if model is not Spool], **own)
    with scanning():
        Job.objects.filter(due_at=None, **own).delete()


def _delete_agent(part: Part) -> Counter[str]:
    counts = count_agent(part.agent_id)
    counts["rows"] = delete_everywhere(models_with("agent_id"), agent_id=part.agent_id)
    with scanning():
        Job.objects.filter(agent_id=part.agent_id).delete()
    ApiKey.objects.filter(agent_id=part.agent_id).delete()
    _revoke_grants(Agent, [part.agent_id])
    delete(Agent, id=[part.agent_id])
    require_gone(Agent.objects.filter(id=part.agent_id).count())  # its keys and rows cannot outlast it
    return counts


def _empty_organization(plan: Plan) -> Counter[str]:
    """Its own row goes last of all, since the sweep finds unfinished erasures by organization."""
    own = {"organization_id": plan.organization_id}
    _revoke_grants(Space, ids_in(Space, **own))
    ApiKey.objects.filter(**own).delete()
    leavers = leavers_of(plan)
    rows = delete_everywhere(models_with("organization_id"), **own)
    Membership.objects.filter(**own).delete()
    User.objects.filter(id__any=leavers).delete()
    require_gone(User.objects.filter(id__any=leavers).count())
    return Counter(rows=rows, accounts=len(leavers))


def _revoke_grants(model: type[Agent | Space], ids: list[UUID]) -> None:
    on = {"content_type": ContentType.objects.get_for_model(model), "object_pk__in": list(map(str, ids))}
    for grants in (UserObjectPermission, GroupObjectPermission):
        grants.objects.filter(**on).delete()
