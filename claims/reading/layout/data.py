"""Reads JSON with the reader of tool results, and finds the line of each field again."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import inflection
import orjson

from claims.reading.calls import ToolCall
from claims.reading.candidates import Reading
from claims.reading.envelopes import unwrap
from claims.reading.fields import Field, fields_of, said, singular, update_time
from claims.reading.kinds import FIRMS, PARTIES, POSSESSIONS
from claims.reading.layout.labels import ISSUING, entity_in
from claims.reading.layout.writer import routes_in
from claims.reading.places import Place
from claims.reading.records import RecordReader, members_of
from claims.reading.results import read_payload
from claims.reading.routes import may_name_a_route
from claims.reading.subjects import Identity, could_be_name
from claims.reading.transcript import TooManyClaims, Transcript
from claims.reading.unpack import DEEPEST
from claims.rules.names import Mention
from claims.rules.states import Listing
from claims.rules.values import Scalar, Value
from documents.blocks import DATA_FENCE
from documents.outline import Outline, Segment
from documents.wording import phrase_of, words_of
from hyperstruck.ids import digest

_LINE = re.compile(r' *(?:(?P<key>"(?:[^"\\]|\\.)*+"): )?(?P<value>.*)')
_MOST_IN_AN_ENVELOPE = 12
_PAYEES = (FIRMS - {"account"}) | ISSUING | {"payee", "beneficiary"}
Spot = tuple[int, tuple[int, int], str]  # a scalar's unit, its span and its text


class Key(str):
    """A field's name that knows where the scalars under it stand."""

    spots: list[Spot]

    @cached_property
    def unread(self) -> dict[str, deque[Spot]]:
        by_text: dict[str, deque[Spot]] = defaultdict(deque)
        for spot in self.spots:
            by_text[spot[2]].append(spot)
        return by_text

    def take(self, leaf: Scalar) -> Spot | None:
        """A list may hold one value twice, and is read in order."""
        found = self.unread.get(str(leaf))
        return (found.popleft() if len(found) > 1 else found[0]) if found else None


class Data:
    """One JSON value. It is parsed by line, because the scan may have left a marker where a number stood."""

    def __init__(self, outline: Outline, units: Sequence[Segment]) -> None:
        self.root = Key("")
        self.root.spots, self.units, top = [], units, list[Any]()
        position = outline.text.rfind(f"{DATA_FENCE}\n", 0, units[0].start) + len(DATA_FENCE) + 1
        by_start = {unit.start: unit for unit in units}
        stack: list[tuple[Any, Key]] = [(top, self.root)]
        for line in outline.text[position : units[-1].end].split("\n"):
            indent = len(line) - len(line.lstrip())
            self._add(line[indent:].removesuffix(","), by_start.get(position + indent), stack)
            position += len(line) + 1
        self.value = top[0] if top else None

    def _add(self, line: str, unit: Segment | None, stack: list[tuple[Any, Key]]) -> None:
        match = _LINE.match(line)
        assert match
        if match["value"] in ("}", "]"):
            del stack[max(1, len(stack) - 1) :]
            return
        holder, key = stack[-1]
        if isinstance(holder, dict):
            key = Key(_parsed(match["key"] or "") or "")
            key.spots = []
        is_open = match["value"] in ("{", "[")
        value: Any = ({} if match["value"] == "{" else []) if is_open else _parsed(match["value"])
        if len(stack) <= DEEPEST:
            holder.update({key: value}) if isinstance(holder, dict) else holder.append(value)
        if is_open:
            stack.append((value, key))
        elif value not in (None, "") and unit and match.start("value") + isinstance(value, str) < len(unit.text):
            quote = isinstance(value, str)
            # A very long line is several units, of which the first is cited.
            span = match.start("value") + quote, min(match.end("value") - quote, len(unit.text))
            spot = unit.index, span, str(value).strip()
            for each in {id(k): k for k in (key, *(k for _, k in stack[:DEEPEST]))}.values():
                each.spots.append(spot)

    def read(self, owner: Mention | None, title: str, is_wanted: Callable[[int], bool], most_claims: int) -> Reading:
        """Routes are among the candidates."""
        kind = next((word for word in map(singular, words_of(title)) if word in PARTIES | POSSESSIONS), "")
        transcript = _Citing(self.root, is_wanted, most_claims)
        payload, key = unwrap(said(self.value), ToolCall(f"list {kind}", {}))
        items = members_of(payload) or []
        kind = kind or _party_in(items)
        listed_as = (key or inflection.pluralize(kind or "member")) if items else ""
        read_payload(_Reader(ToolCall(f"list {kind}", {}), transcript, owner, listed_as), self.value)
        return replace(transcript.reading, units=[])

    def contexts(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        found = dict(_contexts(self.value, self.root, ""))
        # What is left stands in lists of lists, which are read whole.
        whole = (digest(str(self.value)),) if len(found) < len(self.root.spots) else ()
        return ((spot[0], found.get(spot[0], whole)) for spot in self.root.spots)

    def may_hold_routes(self) -> bool:
        """Most JSON holds none, and then need not be read a second time."""
        words = set(re.findall(r'"([^"\n]{2,60})"', "\n".join(unit.text for unit in self.units)))
        return any(may_name_a_route(phrase_of(each)) for each in words) or any(routes_in(u.text) for u in self.units)


class _Citing(Transcript):
    def __init__(self, root: Key, is_wanted: Callable[[int], bool], most_claims: int) -> None:
        super().__init__(most_claims + 1)
        self.root, self.is_wanted = root, is_wanted

    def _append(self, place: Place, value: Value, leaves: tuple[Scalar, ...], listing: Listing, **marks: Any) -> None:
        key = next((key for key in reversed(place.keys) if isinstance(key, Key)), self.root)
        name = value.shown["text"] if value.type == "entity" else leaves[0]
        spot = key.take(name) or key.take(leaves[0]) or next(iter(key.spots), None)
        if spot and self.is_wanted(spot[0]):
            # Only some of a list's lines may be read, so none of it can end what it leaves out.
            super()._append(place, value, leaves, Listing.PART if listing == Listing.WHOLE else listing, **marks)
            candidate = self.reading.candidates[-1]
            candidate.unit, candidate.span = spot[:2]


class _Reader(RecordReader):
    transcript: _Citing

    def __init__(self, call: ToolCall, transcript: _Citing, owner: Mention | None, listed_as: str) -> None:
        """`listed_as` is the owner's attribute that the outermost records are members of, if they are a list."""
        super().__init__(call, transcript)
        self._owner, self._listed_as = owner, listed_as

    def read_record(self, fields: list[Field], own: Identity, place: Place) -> None:
        spots = (spot for each in fields for spot in getattr(each.key, "spots", self.transcript.root.spots))
        if not any(self.transcript.is_wanted(spot[0]) for spot in spots):
            return
        if self._owner and self._listed_as and not place.payee:  # only a nested record inherits a payee
            naming = own.name_field or (*own.id_fields, *fields)[0]
            within = Place(self._owner, words=words_of(self._listed_as), path=self._listed_as, keys=(naming.key,))
            self.transcript.add_link(within, own.mention, Listing.PART)
        super().read_record(fields, own, place)

    def read_fields(self, fields: list[Field], place: Place) -> None:
        """At the top of a file that names nobody, a key may name an entity, or a list of them."""
        if place.words and place.words[-1] in _PAYEES:  # an invoice's seller, with an account but no id
            names = (Mention(name=f.value) for f in fields if f.phrase == "name" and could_be_name(f.value))
            place = replace(place, payee=next(names, place.payee))
        if place.subject or place.words:
            return super().read_fields(fields, place)
        rest = []
        for each in fields:
            items = each.value if isinstance(each.value, list) else [None]
            if isinstance(each.value, dict) and " " in each.key and (name := entity_in(str(each.key))):
                super().read_fields(fields_of(each.value), Place(Mention(name=name)))
            elif all(isinstance(item, dict) and ("name" in item or _party_in([item])) for item in items):
                self._read_named(each)
            else:
                rest.append(each)
        return super().read_fields(rest, replace(place, subject=self._owner))

    def _read_named(self, listed: Field) -> None:
        for item in listed.value:
            call = ToolCall(f"get {listed.phrase if 'name' in item else _party_in([item])}", {})
            read_payload(_Reader(call, self.transcript, self._owner, listed.phrase), item)
            if self.transcript.reading.is_cut:
                raise TooManyClaims


def _party_in(items: list[Any]) -> str:
    """The kind of a list whose first record begins with a field such as `supplierName`."""
    first = next(iter(items[0]), "") if items and isinstance(items[0], dict) else ""
    kind = phrase_of(first).removesuffix(" name")
    return kind if kind in PARTIES - {"account"} else ""


def _parsed(text: str) -> Scalar | None:
    try:
        value = orjson.loads(text)
    except ValueError:
        return None
    return value if isinstance(value, Scalar) else None


def _contexts(value: Any, key: Key, above: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The keys that lead to each field, and whatever names the records on the way."""
    if isinstance(value, dict):
        fields = [Field(name, words, item) for name, item in value.items() if (words := words_of(name)) and item]
        naming = [(each.key, each.value) for each in fields if each.is_scalar and _names_its_record(each)]
        above = digest(f"{above} {naming}")
        # Whether a small object only wraps its payload depends on what else it holds.
        beside = [each.key for each in fields] if len(fields) <= _MOST_IN_AN_ENVELOPE else []
        for name, item in value.items():
            yield from _contexts(item, name, f"{above} {name} {beside if isinstance(item, dict | list) else ''}")
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        names = Counter(str(item.get("name")) for item in value if isinstance(item, dict))
        for item in value:
            # An item with no id may be kept whole, and then each of its lines depends on the others.
            is_whole = isinstance(item, dict) and not any(words_of(name)[-1:] == ("id",) for name in item)
            is_repeat = is_whole and "name" in item and names[str(item["name"])] > 1
            if isinstance(item, dict | list):
                yield from _contexts(item, Key(""), digest(f"{above} {item} {is_repeat}") if is_whole else above)
    else:
        is_one_value = isinstance(value, list) and not all(isinstance(item, str) for item in value)  # coordinates
        context = (digest(above, str(value)) if is_one_value else above,)
        yield from ((spot[0], context) for spot in getattr(key, "spots", ()))


def _names_its_record(field: Field) -> bool:
    is_naming = field.words[-1] in ("name", "title", "type", "kind", "label") or field.phrase in PARTIES
    return is_naming or may_name_a_route(field.phrase) or field.is_id or field.is_number or bool(update_time(field))
