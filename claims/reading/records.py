"""Walks a record's fields, and makes a unit and a candidate of each."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from claims.reading.calls import ToolCall
from claims.reading.candidates import Candidate, Reading, Route
from claims.reading.fields import (
    Field,
    carries_errors,
    could_be_id,
    facts_among,
    fields_of,
    is_reading,
    looks_like_id,
    singular,
    update_time,
)
from claims.reading.routes import route_key, routes_among
from claims.reading.subjects import Identity, nested_identity
from claims.rules.free_text import is_free_text
from claims.rules.guards import ROUTE_ATTRIBUTE
from claims.rules.names import LONGEST_KEY, Mention
from claims.rules.states import Listing
from claims.rules.values import Scalar, Value, as_text, spoken, typed, written
from documents.masking import ends, find_routes
from documents.wording import Words, vocabulary

_PAYEES = vocabulary("payee supplier vendor employee beneficiary contractor")
_NOT_A_PAYEE = vocabulary("account line method detail destination")
_LABELS = vocabulary("tag label size feature keyword topic skill version region zone code format scope certification")
_MOST_NUMBERS_IN_A_VALUE = 12


class TooManyClaims(Exception):
    pass


@dataclass(frozen=True)
class Place:
    """Where in a result the reader is. With no subject, only records with an id of their own are read."""

    subject: Mention | None
    words: Words = ()
    path: str = ""
    qualifiers: dict[str, str] = field(default_factory=dict)
    listing: Listing = Listing.WHOLE  # of the lists that are found here
    payee: Mention | None = None
    at: datetime | None = None
    is_free_text: bool = False
    is_personal: bool = False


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
    def __init__(self, call: ToolCall, most_claims: int) -> None:
        self.call, self.reading, self._most_claims = call, Reading(), most_claims

    def read_record(self, fields: list[Field], own: Identity, place: Place) -> None:
        subject = self._without_personal_name(own, place)
        times = [time for each in fields if (time := update_time(each))]
        place = replace(place, subject=subject, payee=_payee(fields, subject, place), at=max(times, default=place.at))
        self.reading.units += [f"{each.key}: {each.value}" for each in own.id_fields[:1]]
        name = own.name_field
        if name and subject.id:
            self._add(self._inside(replace(place, qualifiers={}), name), typed(name.value), (name.value,), is_name=True)
        elif name:
            self.reading.units.append(f"{name.key}: {name.value}")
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
        self._link(self._inside(place, name), target, listing)

    def _read_each(self, fields: list[Field], place: Place) -> None:
        for each in facts_among(fields):
            inner = self._inside(place, each)
            if (members := members_of(each.value)) is not None:
                self._read_members(each, members, inner)
            elif isinstance(each.value, dict):
                if not self._read_entity(fields_of(each.value), each, inner, Listing.ALONE):
                    self.read_fields(fields_of(each.value), inner)
            elif each.is_id and each.kind:
                self._link(inner, Mention(each.kind, id=str(each.value)), Listing.ALONE)
            else:
                self._add_scalar(each.value, inner, Listing.ALONE)

    def _read_entity(self, fields: list[Field], under: Field, place: Place, listing: Listing) -> bool:
        own = nested_identity(fields, singular(under.phrase), is_listed=listing != Listing.ALONE)
        if own and not carries_errors(fields):
            self._read_linked(fields, own, place, listing)
        return own is not None

    def _read_linked(self, fields: list[Field], own: Identity, place: Place, listing: Listing) -> None:
        self._link(place, self._without_personal_name(own, place), listing)
        afresh = replace(place, words=(), path="", qualifiers={}, listing=Listing.WHOLE)
        self.read_record(fields, own, replace(afresh, payee=place.payee or place.subject))

    def _read_members(self, under: Field, members: list[Any], place: Place) -> None:
        scalars = [member for member in members if not isinstance(member, dict)]
        is_of_ids = under.words[-1] == "ids"
        if scalars and not is_of_ids and all(isinstance(each, int | float | list) for each in scalars):
            if len(scalars) <= _MOST_NUMBERS_IN_A_VALUE:  # coordinates or sizes, whose order matters
                self._add_scalar(", ".join(map(str, scalars)), place, Listing.ALONE)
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
                self._link(place, Mention(kind, id=str(scalar)), place.listing)
            else:
                self._add_scalar(str(scalar) if isinstance(scalar, list) else scalar, place, place.listing)
        for fields in (fields_of(member) for member in members if isinstance(member, dict)):
            if not self._read_entity(fields, under, place, place.listing) and not carries_errors(fields):
                self._read_item(fields, place)

    def _read_item(self, fields: list[Field], place: Place) -> None:
        """A listed record with no id stays whole, told apart by its type if it has one."""
        if self._read_routes(fields, place):
            return
        kind = next((each for each in fields if _is_type(each, place)), None)
        parts = list(self._flattened([each for each in fields if each is not kind], replace(place, words=()), place))
        if not parts:
            return
        values = [(" ".join(at.words), typed(leaf, last_word=at.words[-1])) for at, leaf in parts]
        text = ", ".join(f"{label}: {spoken(value.shown)}" for label, value in values)
        key = "|".join(sorted(f"{label}={value.key}" for label, value in values))
        place = replace(
            place,
            qualifiers=place.qualifiers | ({"type": kind.value} if kind else {}),
            is_free_text=any(at.is_free_text or _is_free(leaf, place.words + at.words) for at, leaf in parts),
            is_personal=any(at.is_personal for at, _ in parts),
        )
        self._add(place, Value(as_text(text).shown, key), tuple(leaf for _, leaf in parts), place.listing, text=text)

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
            self.reading.units.append(", ".join(f"{part.key}: {part.value}" for part in each.fields))
            self._add_route(each.route, place)
        return [part for each in found for part in each.fields]

    def _add_route(self, route: Route, place: Place) -> None:
        """Cites the latest unit."""
        self.reading.route_numbers |= {route.number, route.bank_code}
        holder = Mention("payee", name=route.account_name) if route.account_name else None
        if payee := place.payee or place.subject or holder:
            value = Value({"type": "text", "text": ends(route.number)}, route_key(route))
            place = replace(
                place, subject=payee, words=tuple(ROUTE_ATTRIBUTE.split()), path=ROUTE_ATTRIBUTE, qualifiers={}
            )
            self._append(place, value, (route.number,), Listing.PART, route=route)

    def _link(self, place: Place, target: Mention, listing: Listing) -> None:
        said = target.name or target.id
        if target == place.subject:
            return None
        if find_routes(said):
            return self._add_scalar(said, place, listing)
        value = Value(as_text(said, kind="entity").shown, as_text(target.id or target.name).key)
        return self._add(place, value, (target.id or target.name,), listing, related=target)

    def _add_scalar(self, raw: Scalar, place: Place, listing: Listing) -> None:
        if _is_free(raw, place.words):
            place = replace(place, is_free_text=True)
        value = typed(raw, last_word=place.words[-1])
        text = raw if isinstance(raw, str) and value.type == "text" else None
        self._add(place, value, (raw,), listing, text=text, is_reading=is_reading(" ".join(place.words), raw))

    def _add(
        self,
        place: Place,
        value: Value,
        leaves: tuple[Scalar, ...],
        listing: Listing = Listing.ALONE,
        *,
        text: str | None = None,
        **marks: Any,
    ) -> None:
        """`text` is the whole of a value that may have been cut, and in which a route may stand."""
        routes = find_routes(text) if text else []
        self.reading.route_numbers |= {route.number for route in routes}
        if not place.subject:
            return
        self.reading.units.append(f"{place.path}: {text or written(value.shown)}")
        for route in routes:
            self._add_route(Route(route.number, route.bank_code), place)
        # What is left of a short value that holds a route would only say where to pay.
        if not routes or place.is_free_text:
            self._append(place, value, leaves, listing, **marks)

    def _append(self, place: Place, value: Value, leaves: tuple[Scalar, ...], listing: Listing, **marks: Any) -> None:
        assert place.subject
        if len(self.reading.candidates) >= self._most_claims:
            raise TooManyClaims
        is_free = place.is_free_text or any(map(is_free_text, (place.subject.name, *place.qualifiers.values())))
        self.reading.candidates.append(
            Candidate(
                subject=place.subject,
                attribute=" ".join(place.words)[:LONGEST_KEY],
                value=value,
                unit=len(self.reading.units) - 1,
                wording=place.path[: 2 * LONGEST_KEY],
                leaves=leaves,
                qualifiers={name: text[:LONGEST_KEY] for name, text in place.qualifiers.items()},
                listing=listing,
                at=place.at,
                is_free_text=is_free,
                is_personal=place.is_personal,
                **marks,
            )
        )

    def _inside(self, place: Place, inner: Field) -> Place:
        words, qualifiers = place.words, place.qualifiers
        if place.words and inner.words[0].isdigit() and typed(inner.key).type == "time":
            qualifiers = qualifiers | {"date": inner.key}
        elif f" {' '.join(words)} " in f" {inner.phrase} ":
            words = inner.words  # `name.first_name` is "first name"
        elif words and inner.phrase == "value":
            pass
        elif words[-len(inner.words) :] != inner.words:
            # `address.address1` is "address 1".
            words += inner.words[1:] if words[-1:] == inner.words[:1] else inner.words
        personal = self.call.personal_fields
        return replace(
            place,
            words=words,
            path=f"{place.path}.{inner.key}" if place.path else inner.key,
            qualifiers=qualifiers,
            is_free_text=place.is_free_text or is_free_text(inner.key),
            is_personal=place.is_personal
            or inner.phrase in personal
            or " ".join(place.words + inner.words) in personal,
        )

    def _without_personal_name(self, own: Identity, place: Place) -> Mention:
        """A personal name still finds its entity, but the id is what everyone is shown."""
        mention = own.mention
        names = {own.name_field.phrase} if own.name_field else {"name", "first name", "last name"}
        if not (mention.id and mention.name and (place.is_personal or names & self.call.personal_fields)):
            return mention
        return replace(mention, name="", aliases=(mention.told_apart_by, mention.name, *mention.aliases))


def _payee(fields: list[Field], subject: Mention, place: Place) -> Mention:
    """Whose a route in this record is: a bill's is its supplier's, and a bank account's its owner's."""
    if subject.kind not in _PAYEES:
        for each in fields:
            if each.is_id and each.kind in _PAYEES:
                return Mention(each.kind, id=str(each.value))
            kind = each.phrase.removesuffix(" name")
            is_record = kind in _PAYEES and isinstance(each.value, dict)
            if is_record and (nested := nested_identity(fields_of(each.value), kind, is_listed=False)):
                return nested.mention
            if (
                kind in _PAYEES
                and isinstance(each.value, str)
                and each.value[0].isalpha()
                and not _is_free(each.value, ())
            ):
                return Mention(kind, name=each.value)
    return place.payee if place.payee and subject.kind.rpartition(" ")[2] in _NOT_A_PAYEE else subject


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


def _is_free(value: Scalar, words: Words) -> bool:
    return isinstance(value, str) and is_free_text(value, field=words)
