"""Compares the record of erasures with the database, which may have been put back to an earlier time."""

from collections.abc import Iterator
from uuid import UUID

from claims.erasure.journal import Entry
from claims.erasure.steps import erasing
from claims.recovery.sample import Sample
from hyperstruck.key_store import ERASURES, key_store
from hyperstruck.models import Erasure, Organization
from hyperstruck.scope import scoped
from hyperstruck.storage import read

_PLAN = ".plan.json"


def missed_erasures() -> list[Entry]:
    """Those that the database has never heard of. It reads few of the record's files, since every start asks."""
    recorded = {name.removeprefix(ERASURES).removesuffix(_PLAN): name for name in _plans()}
    for organization_id in Organization.objects.values_list("id", flat=True) if recorded else ():
        for known in _known_to(organization_id):
            recorded.pop(str(known), None)
    # What is left is missed, or is of an organization that has been deleted.
    entries = [Entry.model_validate_json(read(key_store(), name)) for name in recorded.values()]
    known_ids = set[UUID]().union(*map(_known_to, {entry.plan.organization_id for entry in entries}))
    return [entry for entry in entries if entry.plan.id not in known_ids]


def check(sample: Sample) -> Iterator[str]:
    sample.count_rows(Erasure._meta.db_table)
    for plan in (entry.plan for entry in missed_erasures()):
        if sample.organization_id in (None, plan.organization_id):
            yield f"Erasure {plan.id} is on record, but not in the database. Run `hyperstruck reapply`."


def _plans() -> list[str]:
    return [name for name in key_store().names(ERASURES) if name.endswith(_PLAN)]


def _known_to(organization_id: UUID) -> list[UUID]:
    with scoped(erasing(organization_id)):
        return list(Erasure.objects.filter(organization_id=organization_id).values_list("id", flat=True))
