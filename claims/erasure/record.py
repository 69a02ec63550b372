"""Applies the record of erasures to a database that may be older than it."""

from claims.erasure import journal, steps
from documents.withdrawal import destroy_keys
from hyperstruck.models import Erasure
from hyperstruck.scope import scoped


def reapply_erasures() -> int:
    """Returns how many the database did not have, or had only begun. Call it before anything is served.

    A database that lacks an erasure is older than it, so all that the plan names there is what was erased.
    """
    applied = 0
    for entry in journal.entries():
        plan = entry.plan
        with steps.alone_with(plan.agent_ids, waits_for_jobs=plan.takes_agents):
            with scoped(plan.scope):
                known = Erasure.objects.filter(id=plan.id).first()
            if not known:
                steps.begin(plan, entry.tally)
            if known and known.completed_at:
                for part in plan.parts:  # the key store may have been put back too
                    destroy_keys(part.documents)
            else:
                steps.finish(plan.organization_id, plan.id)
                applied += 1
    return applied
