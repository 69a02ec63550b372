"""Removes the entities, names and attributes that only the erased evidence gave."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, replace
from functools import cache
from uuid import UUID

from claims.book import subject_key_of
from claims.erasure.reach import STAND_IN, Reach, Row, with_merged
from claims.erasure.tables import require_gone
from claims.models import Attribute, Claim, Decision, Duplicate, Entity, Line, Proposal, Resemblance, Support, Term
from claims.rules.guards import starting_guard
from claims.rules.names import later_word_keys, name_key, normal_form, without_legal_suffix
from documents import blobs
from documents.models import Version
from hyperstruck import jobs
from hyperstruck.rows import delete, insert
from hyperstruck.scope import Scope

Role = Term.Role


def delete_entities(entity_ids: Collection[UUID]) -> None:
    proposals = list(Proposal.objects.filter(entity__any=entity_ids).values_list("id", flat=True))
    delete(Proposal, id=proposals)
    _delete_decisions_on([*entity_ids, *proposals])
    _forget_likenesses(entity_ids)
    delete(Term, entity_id=entity_ids)
    delete(Entity, id=entity_ids)


def prune_names(scope: Scope, reach: Reach) -> None:
    """Of entities that stay. A name stays if a claim or a document that is left has it, or a person gave it."""
    sources, read = {STAND_IN, *(each.source for each in reach.supports)}, cache(_squeezed_contents)
    terms = defaultdict(list)
    for term in Term.objects.filter(entity__any=reach.staying):
        terms[term.entity_id].append(term)
    changed = False
    for entity in Entity.objects.filter(id__any=reach.staying):
        rows, own = reach.staying[entity.id], [t for t in terms[entity.id] if t.role != Role.LATER_WORDS]
        vouched = {key for row in rows if row.id not in reach.survivors for key in _keys_if_living(row)}
        # Whatever is left found the entity somehow, so its only name is not the withdrawn source's alone.
        doubtful = [t for t in own if t.source in sources and t.key not in vouched and len(own) > 1]
        unsaid = _unsaid(doubtful, entity, rows, read) if doubtful else []
        if unsaid and len(unsaid) < len(own):
            _drop_terms(entity, unsaid, terms[entity.id], rows)
            changed = True
        is_outsiders = all(row.is_reachable for row in rows if not row.is_absorbed)
        if rows and is_outsiders and not Claim.objects.filter(related=entity).exists():
            Entity.objects.filter(id=entity.id).update(is_reachable=True)
            Term.objects.filter(entity=entity).update(is_reachable=True)
    _forget_sources(reach, sources)
    if changed:
        jobs.request(scope, "likeness")


def prune_attributes(scope: Scope, reach: Reach) -> int:
    """Returns how many went. One that a person or a key has set up stays, so that no erasure lifts a guard."""
    names = {row.attribute for row in reach.claims.values()} | {each.attribute for each in reach.supports}
    if not names:
        return 0
    attributes = list(Attribute.objects.filter(agent_id=scope.agent_id).defer("embedding"))
    homes = {each.folded_into for each in attributes}
    plain = [
        each
        for each in attributes
        if each.name in names and each.id not in homes and each.guard == starting_guard(each.name)
        if not (each.nature_set_at or each.folded_into)
    ]
    lines = Line.objects.filter(attribute_id__any=[each.id for each in plain])
    used = set(lines.values_list("attribute_id", flat=True).distinct())
    gone = {each.name: each.id for each in plain if each.id not in used}
    for attribute in (each for each in attributes if not gone.keys().isdisjoint(each.homes)):
        # With no likely home left it stays unfiled, under its own name: nobody has said that it is a thing apart.
        left = [name for name in attribute.homes if name not in gone] or [attribute.name]
        Attribute.objects.filter(id=attribute.id).update(homes=left)
    _delete_decisions_on(list(gone.values()))
    delete(Attribute, id=list(gone.values()))
    require_gone(Attribute.objects.filter(id__any=gone.values()).count())
    return len(gone)


def _forget_sources(reach: Reach, sources: set[str]) -> None:
    """A name that stays no longer says who first gave it, once that source says nothing else of the entity."""
    owners = {row.id: entity for entity, rows in reach.staying.items() for row in rows}
    supports = Support.objects.filter(claim__any=owners).values_list("claim_id", "source")
    speaking = {(owners[claim], source) for claim, source in supports}
    terms = Term.objects.filter(entity__any=reach.staying).values_list("id", "entity_id", "source")
    silent = [own for own, entity, source in terms if source in sources and (entity, source) not in speaking]
    Term.objects.filter(id__any=silent).update(source=STAND_IN)


def _keys_if_living(row: Row) -> Iterable[str]:
    if row.is_absorbed or row.stands_in:
        return ()
    return (*row.mention.id_keys, *row.mention.name_keys)


def _unsaid(terms: list[Term], entity: Entity, rows: list[Row], read: Callable[[UUID, str], str]) -> list[Term]:
    naming = Claim.objects.filter(related=entity).values_list("id", flat=True)
    supports = Support.objects.filter(claim__any=[*(row.id for row in rows), *naming])
    versions = Version.objects.filter(text__any=set(supports.values_list("unit__text_id", flat=True)))
    for version in versions.select_related("text"):
        # A tool's arguments and an upload's declared subject are kept beside the text.
        for sha256 in (version.text.sha256, version.notes_sha256 or version.sha256):
            terms = [term for term in terms if _spelling(term) not in read(version.document_id, sha256)]
        if not terms:
            break
    return terms


def _drop_terms(entity: Entity, unsaid: list[Term], terms: list[Term], rows: list[Row]) -> None:
    keys = {term.key for term in unsaid}
    kept = sorted(
        (t for t in terms if t.role != Role.LATER_WORDS and t.key not in keys), key=lambda t: bool(t.first_of)
    )
    names, ids = [t.text for t in kept if t.role != Role.ID], [t.text for t in kept if t.role == Role.ID]
    later = {key for name in names for key in later_word_keys(name)}
    delete(Term, id=[t.id for t in terms if (t.key not in later if t.role == Role.LATER_WORDS else t.key in keys)])
    if name_key(entity.told_apart_by) in keys:
        entity.told_apart_by = next(iter(ids), "")
    if name_key(entity.name) in keys:
        entity.name, entity.named_at = [*names, *ids][0], entity.named_at if names else None
    Entity.objects.filter(id=entity.id).update(
        name=entity.name, named_at=entity.named_at, told_apart_by=entity.told_apart_by, is_compared=not names
    )
    _forget_likenesses([entity.id])
    _rename_subjects([row.id for row in rows if not keys.isdisjoint(row.mention.keys)], keys, entity)
    _forget_merged(entity, {t.first_of for t in kept}, rows)


def _rename_subjects(claim_ids: list[UUID], keys: set[str], entity: Entity) -> None:
    claims = list(Claim.objects.filter(id__any=claim_ids))
    for claim in claims:
        said = claim.mention
        mention = replace(
            said,
            id=said.id if keys.isdisjoint(said.id_keys) else "",
            name=entity.name if name_key(said.name) in keys or not said.name else said.name,
            aliases=tuple(alias for alias in said.aliases if name_key(alias) not in keys),
        )
        claim.subject, claim.subject_key = asdict(mention), subject_key_of(mention)
    insert(claims, update=("subject", "subject_key"))


def _forget_merged(entity: Entity, named: set[UUID | None], rows: list[Row]) -> None:
    """One that was merged into it, and has no name left, can never be split off again."""
    for merged in Entity.objects.filter(id__any=with_merged([entity.id]) - {entity.id} - named):
        Entity.objects.filter(merged_into=merged.id).update(merged_into=entity.id)
        Support.objects.filter(claim__any=[row.id for row in rows], entity_id=merged.id).update(entity_id=entity.id)
        Claim.objects.filter(related=entity, named_related=merged.id).update(named_related=None)
        delete_entities([merged.id])


def _forget_likenesses(entity_ids: Collection[UUID]) -> None:
    pairs = [
        each
        for side in ("first", "second")
        for each in Duplicate.objects.filter(**{f"{side}__any": entity_ids}).values_list("id", flat=True)
    ]
    _delete_decisions_on(pairs)
    delete(Duplicate, id=pairs)
    delete(Resemblance, entity_id=entity_ids)


def _delete_decisions_on(subject_ids: Collection[UUID]) -> None:
    decisions = Decision.objects.filter(claim=None, subject_id__any=subject_ids)
    delete(Decision, id=list(decisions.values_list("id", flat=True)))


def _spelling(term: Term) -> str:
    """A bare id is kept with its kind in front."""
    return _squeezed(term.text.rpartition(" ")[2] if term.role == Role.ID else without_legal_suffix(term.text))


def _squeezed_contents(document_id: UUID, sha256: str) -> str:
    return _squeezed(blobs.read(document_id, sha256).decode())


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, normal_form(text).casefold()))
