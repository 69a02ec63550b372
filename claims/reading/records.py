"""Walks a record: which fields are values, which are other entities, and which stay whole."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from claims.reading.calls import ToolCall
from claims.reading.fields import (
    Field,
    carries_errors,
    could_be_id,
    facts_among,
    fields_of,
    looks_like_id,
    singular,
    update_time,
)
from claims.reading.places import Place, inside, payee_of
from claims.reading.routes import routes_among
from claims.reading.subjects import Identity, nested_identity
from claims.reading.transcript import Transcript
from claims.rules.free_text import is_free_text
from claims.rules.names import Mention
from claims.rules.states import Listing
from claims.rules.values import Scalar, Value, as_text, spoken, typed
from documents.masking import find_routes
from documents.wording import vocabulary

_LABELS = vocabulary("tag label size feature keyword topic skill version region zone code format scope certification")
_MOST_NUMBERS_IN_A_VALUE = 12


def members_of(value: Any) -> list[Any] | None:
    """The items of a list, or of an object that is keyed by its records' ids."""
    if isinstance(value, list):
        return [inner for item in value for inner in (members_of(item) if _holds_records(item) else None) or [item]]
    if isinstance(value, dict) and value and all(isinstance(item, dict) for item in value.values()):
        if all(key in item.values() for key, item in value.items()):
            return list(value.values())
        if all(
            (looks_like_id(key) and sum(map(str.isdigit, key)) > 2) or (key.isdigit() and len(key) > 4) for key in value
        ):
            return [{"id": key} | item for key, item in value.items()]
    return None


def _holds_records(item: Any) -> bool:
    return isinstance(item, list) and any(isinstance(inner, dict | list) for inner in item)


class RecordReader:
    def __init__(self, call: ToolCall, transcript: Transcript) -> None:
        self.call, self.transcript = call, transcript

    def read_record(self, fields: list[Field], own: Identity, place: Place) -> None:
        subject = self._without_personal_name(own, place)
        times = [time for each in fields if (time := update_time(each))]
        place = replace(place, subject=subject, payee=payee_of(fields, subject, place), at=max(times, default=place.at))
        self.transcript.reading.units += [f"{each.key}: {each.value}" for each in own.id_fields[:1]]
        name = own.name_field
        if name and subject.id:
            self.transcript.add(
                self._inside(replace(place, qualifiers={}), name), typed(name.value), (name.value,), is_name=True
            )
        elif name:
            self.transcript.reading.units.append(f"{name.key}: {name.value}")
        # A record often repeats what it was looked up by, which says nothing new.
        spent = [name, *own.id_fields, *(each for each in fields if _only_names(each, subject))]
        spent += self._read_routes(fields, place)
        keys = {each.key for each in spent if each}
        self._read_each([f for f in fields if f.key not in keys and f.phrase not in place.qualifiers], place)

    def read_fields(self, fields: list[Field], place: Place) -> None:
        if not carries_errors(fields):
            routes = self._read_routes(fields, place)
            self._read_each([each for each in fields if each not in routes], place)

    def link(self, name: Field, target: Mention, place: Place, listing: Listing) -> None:
        self.transcript.add_link(self._inside(place, name), target, listing)

    def _inside(self, place: Place, inner: Field) -> Place:
        return inside(place, inner, self.call.personal_fields)

    def _read_each(self, fields: list[Field], place: Place) -> None:
        for each in facts_among(fields):
            inner = self._inside(place, each)
            if (members := members_of(each.value)) is not None:
                self._read_members(each, members, inner)
            elif isinstance(each.value, dict):
                if not self._read_entity(fields_of(each.value), each, inner, Listing.ALONE):
                    self.read_fields(fields_of(each.value), inner)
            elif each.is_id and each.kind:
                self.transcript.add_link(inner, Mention(each.kind, id=str(each.value)), Listing.ALONE)
            else:
                self.transcript.add_scalar(each.value, inner, Listing.ALONE)

    def _read_entity(self, fields: list[Field], under: Field, place: Place, listing: Listing) -> bool:
        own = nested_identity(fields, singular(under.phrase), is_listed=listing != Listing.ALONE)
        if own and not carries_errors(fields):
            self._read_linked(fields, own, place, listing)
        return own is not None

    def _read_linked(self, fields: list[Field], own: Identity, place: Place, listing: Listing) -> None:
        self.transcript.add_link(place, self._without_personal_name(own, place), listing)
        afresh = replace(place, words=(), path="", qualifiers={}, listing=Listing.WHOLE)
        self.read_record(fields, own, replace(afresh, payee=place.payee or place.subject))

    def _read_members(self, under: Field, members: list[Any], place: Place) -> None:
        scalars = [member for member in members if not isinstance(member, dict)]
        is_of_ids = under.words[-1] == "ids"
        if scalars and not is_of_ids and all(isinstance(each, int | float | list) for each in scalars):
            if len(scalars) <= _MOST_NUMBERS_IN_A_VALUE:  # coordinates or sizes, whose order matters
                self.transcript.add_scalar(", ".join(map(str, scalars)), place, Listing.ALONE)
            scalars = []
        is_of_labels = singular(under.words[-1]) in _LABELS
        is_of_ids |= not is_of_labels and any(map(looks_like_id, scalars)) and all(" " not in str(s) for s in scalars)
        kind = singular(" ".join(under.words[:-1]) if under.words[-1] == "ids" else under.phrase)
        for scalar in scalars:
            if self._read_routes(
                [replace(under, value=scalar)], replace(place, words=place.words[: -len(under.words)])
            ):
                continue
            if is_of_ids and could_be_id(scalar) and not find_routes(str(scalar)):
                self.transcript.add_link(place, Mention(kind, id=str(scalar)), place.listing)
            else:
                self.transcript.add_scalar(str(scalar) if isinstance(scalar, list) else scalar, place, place.listing)
        for fields in (fields_of(member) for member in members if isinstance(member, dict)):
            if not self._read_entity(fields, under, place, place.listing) and not carries_errors(fields):
                self._read_item(fields, place)

    def _read_item(self, fields: list[Field], place: Place) -> None:
        """A listed record with no id stays whole, told apart by its type if it has one."""
        if self._read_routes(fields, place):
            return
        kind = next((each for each in fields if _is_type(each, place)), None)
        parts = list(self._flattened([each for each in fields if each is not kind], replace(place, words=()), place))
        parts = [(at, leaf) for at, leaf in parts if not self.call.profile.ignores(at.keys, place.words + at.words)]
        if not parts:
            return
        values = [(" ".join(at.words), typed(leaf, last_word=at.words[-1])) for at, leaf in parts]
        text = ", ".join(f"{label}: {spoken(value.shown)}" for label, value in values)
        key = "|".join(sorted(f"{label}={value.key}" for label, value in values))
        place = replace(
            place,
            keys=place.keys + parts[0][0].keys[-1:],
            qualifiers=place.qualifiers | ({"type": kind.value} if kind else {}),
            is_free_text=any(
                at.is_free_text or self.transcript.is_free(leaf, at, place.words + at.words) for at, leaf in parts
            ),
            is_personal=any(at.is_personal for at, _ in parts),
        )
        self.transcript.add(
            place, Value(as_text(text).shown, key), tuple(leaf for _, leaf in parts), place.listing, text=text
        )

    def _flattened(self, fields: list[Field], place: Place, item: Place) -> Iterator[tuple[Place, Scalar]]:
        for each in facts_among(fields):
            inner = self._inside(place, each)
            members = members_of(each.value)
            for member in [each.value] if members is None else members:
                if not isinstance(member, dict):
                    yield inner, str(member) if isinstance(member, list) else member
                    continue
                nested = fields_of(member)
                own = nested_identity(nested, singular(each.phrase), is_listed=members is not None)
                if own and not carries_errors(nested):
                    self._read_linked(nested, own, replace(inner, words=item.words + inner.words), item.listing)
                    yield inner, self._without_personal_name(own, inner).label
                elif not own:
                    routes = self._read_routes(nested, inner)
                    yield from self._flattened([f for f in nested if f not in routes], inner, item)

    def _read_routes(self, fields: list[Field], place: Place) -> list[Field]:
        """Returns the fields that it used."""
        context = " ".join((*self.call.nouns, place.subject.kind if place.subject else "", *place.words))
        found = routes_among(fields, under=" ".join(place.words), context=context, is_given=self.call.was_given)
        for each in found:
            self.transcript.reading.units.append(", ".join(f"{part.key}: {part.value}" for part in each.fields))
            self.transcript.add_route(each.route, replace(place, keys=(*place.keys, each.fields[-1].key)))
        return [part for each in found for part in each.fields]

    def _without_personal_name(self, own: Identity, place: Place) -> Mention:
        """A personal name still finds its entity, but the id is what everyone is shown."""
        mention = own.mention
        names = {own.name_field.phrase} if own.name_field else {"name", "first name", "last name"}
        if not (mention.id and mention.name and (place.is_personal or names & self.call.personal_fields)):
            return mention
        return replace(mention, name="", aliases=(mention.told_apart_by, mention.name, *mention.aliases))


def _only_names(each: Field, subject: Mention) -> bool:
    if not each.is_scalar or isinstance(each.value, bool):
        return False
    if subject.id and (each.is_id or each.is_number):
        return str(each.value) == subject.id and (not subject.is_bare or each.kind in ("", subject.kind))
    return (
        isinstance(each.value, str)
        and each.value == subject.name
        and each.phrase in (subject.kind, "name", f"{subject.kind} name")
    )


def _is_type(each: Field, place: Place) -> bool:
    names = ("type", "kind", "label", f"{singular(place.words[-1])} type")
    return each.phrase in names and isinstance(each.value, str) and not is_free_text(each.value)
