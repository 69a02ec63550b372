"""Who or what a record is about."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from claims.reading.calls import ToolCall
from claims.reading.fields import Field, could_be_id, fields_of, looks_like_id, singular
from claims.reading.kinds import PARTIES, PEOPLE, POSSESSIONS, ROLES, VAGUE, head, same_kind
from claims.reading.routes import routes_among
from claims.rules.free_text import is_free_text
from claims.rules.names import Mention, key_of, tokens_of, without_legal_suffix
from claims.rules.values import typed
from documents.wording import phrase_of, vocabulary

NAME_FIELDS = ("name", "full name", "display name", "company name", "business name", "legal name")
GIVEN, FAMILY = (
    vocabulary("first_name given_name firstname first given"),
    vocabulary("last_name family_name lastname surname last family"),
)
# Beside another record's id, these say how it takes part and not what it is.
_ABOUT_A_LINK = vocabulary("quantity qty role")
_ABOUT_A_SHARE = _ABOUT_A_LINK | vocabulary("amount price percentage")


@dataclass(frozen=True)
class Identity:
    mention: Mention
    id_fields: tuple[Field, ...] = ()  # these are no claims
    name_field: Field | None = None


def nested_identity(fields: list[Field], kind: str, *, is_listed: bool) -> Identity | None:
    """A record inside another is an entity only if it has an id of its own."""
    ids = [field for field in fields if field.is_id]
    phrases = {field.phrase for field in fields}
    own = _plain_id(ids) or next((field for field in ids if same_kind(field.kind, kind)), None)
    is_share = is_listed and phrases & _ABOUT_A_SHARE
    if not own and len(ids) == 1 and not is_share and _name_of(fields, ids[0].kind, has_id=False)[0]:
        own = ids[0]
    found = _identity(fields, own, kind) if own else None
    # Every invoice has a line 1.
    is_position = found and found.mention.is_bare and head(found.mention.kind) in (*VAGUE, "line")
    return None if is_position or (found and is_listed and describes_a_link(fields, found)) else found


def describes_a_link(fields: list[Field], own: Identity) -> bool:
    """A `product_id` with a quantity is a line of someone's order, and not the product."""
    is_anothers_id = all(field.phrase != "id" and "line" not in field.kind for field in own.id_fields)
    return is_anothers_id and any(field.phrase in _ABOUT_A_LINK for field in fields)


def top_identity(fields: list[Field], kind: str, call: ToolCall, *, shared: Collection[str] = ()) -> Identity | None:
    """`shared` names the fields that have one value all through a list, so they tell no record apart."""
    routes = routes_among(fields, context=" ".join(call.nouns), is_given=call.was_given)
    paid_into = {each.fields[-1].key for each in routes}
    usable = [field for field in fields if field.key not in shared and field.key not in paid_into]
    subject = "" if call.declared or call.profile.subject in call.personal_fields else call.profile.subject
    if subject and (named := _as_profiled(usable, kind, subject)):
        return named
    ids, numbers = [f for f in usable if f.is_id], [f for f in usable if f.is_number]
    asked = call.asked_about
    is_asked_for = bool(asked and (asked.kind == kind or call.mentions(asked.kind)))
    own = (
        _plain_id(ids)
        or next((field for field in ids + numbers if same_kind(field.kind, kind)), None)
        or next(
            (field for field in ids + numbers if call.mentions(field.kind) and not call.was_given(field.value)), None
        )
        or next((f for f in ids + numbers if asked and str(f.value).lower() == asked.id.lower()), None)
        or next((field for field in numbers if field.phrase in ("sku", "key", "ref")), None)
    )
    if not own and not is_asked_for and ids and (ids[0] is fields[0] or (len(ids) == 1 and not asked)):
        is_anothers = ids[0] is not fields[0] and _name_of(fields, kind, has_id=False)[0]
        own = None if is_anothers else ids[0]
    if own:
        found = _identity(fields, own, kind)
        if found.mention.is_bare and found.mention.kind in VAGUE - {"item"} and not (asked and asked.id):
            # Row 1 of what? Only a name can say who this is.
            return replace(found, mention=Mention(name=found.mention.name)) if found.mention.name else None
        return found
    name, name_field = _name_of(usable, kind, has_id=False)
    first = fields[0]  # a table's first column, or a report's first line
    is_party = first.phrase in PARTIES and (first.phrase == kind or not call.owner_of_results)
    if not name and is_party and could_be_name(first.value):
        kind, name, name_field = first.phrase, first.value, first
    return Identity(Mention(kind, name=name), name_field=name_field) if name else None


def joined(asked: Mention, own: Mention, call: ToolCall) -> Mention | None:
    """One mention for both, if what was asked about and what came back are the same thing."""
    if asked.id and own.id:
        if asked.id.lower() == own.id.lower():
            # The argument's name says better than the tool's what a bare id is of.
            return replace(own, kind=asked.kind or own.kind) if own.is_bare else own
        if "@" in asked.id and not call.is_about_another_kind(asked.kind):
            return replace(own, aliases=(*own.aliases, asked.id))
        return own if set(asked.keys) & set(own.keys) else None
    if set(asked.keys) & set(own.keys):
        return own
    if call.is_about_another_kind(asked.kind):
        return None
    if asked.name and own.name:
        words, others = (set(_words(name)) for name in (asked.name, own.name))
        initials = "".join(word[0] for word in _words(own.name))
        if not (words <= others or others <= words or words == {initials}):
            return None
        return replace(own, aliases=(*own.aliases, asked.name)) if call.declared else own
    if asked.id:
        return replace(asked, name=own.name, aliases=own.aliases)
    is_party = own.kind in PARTIES and asked.kind in PARTIES and own.kind not in ROLES
    return replace(own, name=asked.name) if same_kind(asked.kind, own.kind) or is_party else None


def _as_profiled(fields: list[Field], kind: str, subject: str) -> Identity | None:
    if not (own := next((field for field in fields if field.phrase == subject and field.is_scalar), None)):
        return None
    is_id = own.is_id or own.is_number or looks_like_id(own.value) or str(own.value).isdigit()
    kind = (
        kind if own.phrase in NAME_FIELDS or own.is_id or own.is_number else singular(own.phrase.removesuffix(" name"))
    )
    if is_id and could_be_id(own.value):
        return (
            _identity(fields, own, kind)
            if own.is_id or own.is_number
            else Identity(Mention(kind, str(own.value)), (own,))
        )
    return Identity(Mention(kind, name=own.value), name_field=own) if could_be_name(own.value) else None


def _identity(fields: list[Field], own: Field, hint: str) -> Identity:
    same = [field for field in fields if field.is_id and field.value == own.value and field is not own]
    twins = (own, *(field for field in same if same_kind(field.kind, hint)))
    kind = next((field.kind for field in twins if field.kind), hint)
    labels = ("object", "resource type", *(("type",) if kind in VAGUE else ()))
    stated = next((f.value for f in fields if f.phrase in labels and isinstance(f.value, str)), "")
    kind = singular(phrase_of(stated)) if stated.isidentifier() and len(stated) < 30 and not own.kind else kind
    name, name_field = _name_of(fields, kind, has_id=True)
    aliases = tuple(
        Mention(kind, id=str(field.value)).told_apart_by
        for field in fields
        if field.is_number and field is not own and (field.kind == kind or field.phrase in ("key", "sku", "number"))
    )
    mention = Mention(kind, str(own.value), name, aliases, id_kind=own.phrase if own.is_number else "")
    return Identity(mention, twins, name_field)


def _name_of(fields: list[Field], kind: str, *, has_id: bool) -> tuple[str, Field | None]:
    by_phrase = {field.phrase: field for field in fields}
    is_person, is_possession = head(kind) in PEOPLE, head(kind) in POSSESSIONS
    # On a person's record the company's name is the employer's, and on an invoice it is the customer's.
    is_firm = not is_possession and not (is_person and _full_name(fields))
    wanted = [*NAME_FIELDS[:3], f"{kind} name", *(NAME_FIELDS[3:] if is_firm else ())]
    wanted += ["title"] if has_id and not is_person else []
    for field in (by_phrase[phrase] for phrase in wanted if phrase in by_phrase):
        if isinstance(field.value, dict):
            return _full_name(fields_of(field.value)), None
        if could_be_name(field.value) and head(kind) != "address":
            return field.value, field
    is_someone_elses = is_possession or (not is_person and any(f.is_id and f.kind in PEOPLE for f in fields))
    return "" if is_someone_elses else _full_name(fields), None


def _full_name(fields: list[Field]) -> str:
    parts = [next((f.value for f in fields if f.phrase in names), None) for names in (GIVEN, FAMILY)]
    name = " ".join(map(str, parts))
    return name if all(map(could_be_name, parts)) and could_be_name(name) else ""


def could_be_name(value: object) -> bool:
    if not isinstance(value, str) or is_free_text(value):
        return False
    return value[:1].isalpha() or (bool(key_of(value)) and typed(value).type != "number")


def _plain_id(ids: list[Field]) -> Field | None:
    return next((field for field in ids if not field.kind), None)


def _words(name: str) -> list[str]:
    return [token.piece for token in tokens_of(without_legal_suffix(name))]
