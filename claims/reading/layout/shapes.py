"""What a table's rows are: records of entities, periods, or the attributes of its columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from claims.reading.calls import ToolCall
from claims.reading.fields import Field, could_be_id, said, singular
from claims.reading.kinds import PARTIES, same_kind
from claims.reading.layout.glossary import plain
from claims.reading.layout.labels import has_legal_suffix, is_known_label
from claims.reading.layout.tables import LABEL_COLUMNS, TOTAL_ROW, Table, is_period
from claims.reading.routes import may_name_a_route
from claims.reading.subjects import FAMILY, GIVEN, NAME_FIELDS, Identity, could_be_name, top_identity
from claims.rules.guards import starting_guard
from claims.rules.names import Mention, name_key
from claims.rules.states import Guard
from claims.rules.values import typed
from documents.wording import vocabulary

_FILLER = re.compile(r"(?:\w+ )?(?:col|column|header|heading|unnamed|field) (?:\d+|\w)|\w?")
_NAME_NOTHING = vocabulary("status type note notes comment comments step result answer action currency unit day")
_POSITIONS = vocabulary("number no nr n row line ln index rank pos position item s_number")
_DESCRIPTIONS = vocabulary("description item_description product_description")
_MOST_QUALIFIERS = 3


@dataclass(frozen=True)
class Shape:
    attributes: list[str]  # by column; empty for one that says nothing
    proto: Mention = field(default_factory=Mention)  # the kind of thing that a row is
    id_column: int | None = None
    name_columns: tuple[int, ...] = ()
    period_column: int | None = None
    label_column: int | None = None  # where each row names the attribute of its own value
    is_matrix: bool = False

    @property
    def naming(self) -> tuple[int, ...]:
        return self.name_columns if self.id_column is None else (self.id_column, *self.name_columns)

    def subject_of(self, cells: Sequence[str]) -> Mention | None:
        own = cells[self.id_column] if self.id_column is not None else ""
        own = own if said(own) and could_be_id(own) else ""
        name = " ".join(cells[at] for at in self.name_columns if said(cells[at]))
        name = name if could_be_name(name) else ""
        return Mention(self.proto.kind, own, name, id_kind=self.proto.id_kind if own else "") if own or name else None


def is_total(cells: Sequence[str]) -> bool:
    label = next(filter(None, cells), "")
    return bool(TOTAL_ROW.fullmatch(label)) and not has_legal_suffix(label)  # "Total Tools Ltd"


def shape_of(table: Table) -> Shape | None:
    """None if its rows are about nothing that has a name."""
    attributes = ["" if _FILLER.fullmatch(phrase) else phrase for phrase in map(_attribute, table.names)]
    if _is_matrix(table, attributes[0]):
        return Shape(attributes, is_matrix=True)
    if not any(attributes):
        return None
    if attributes[0] in _POSITIONS and _mostly(map(str.isdigit, table.sample[0])):
        attributes[0] = ""
    shape = _identified(table, attributes) or _named_by_first_column(table, attributes) or Shape(attributes)
    if shape.naming and "value" in attributes:
        shape = replace(shape, label_column=next((at for at, a in enumerate(attributes) if a in LABEL_COLUMNS), None))
    before = range(min(shape.naming, default=min(2, len(attributes))))
    period = next((at for at in before if _mostly(map(is_period, table.sample[at]))), None)
    if shape.id_column is not None:
        return shape
    return replace(shape, period_column=period) if shape.naming or period is not None else None


def telling_columns(table: Table, shape: Shape) -> dict[int, tuple[int, ...]]:
    """For each row whose name is repeated, by its unit: the columns that tell the repeats apart."""
    groups: dict[tuple[str, ...], dict[int, list[str]]] = defaultdict(dict)
    keyed = [*shape.naming[: 1 if shape.id_column is not None else None], shape.period_column, shape.label_column]
    for row in table.rows:
        cells = table.cells(row)
        groups[tuple(cells[at].casefold() for at in keyed if at is not None)][row.index] = cells
    # An amount or a guarded value that differs is a disagreement, and must be seen as one.
    usable = [
        at
        for at, attribute in enumerate(shape.attributes)
        if attribute and at not in (*shape.naming, *keyed) and _could_qualify(attribute, table.sample[at])
    ]
    repeats = ((rows, _telling(list(rows.values()), usable)) for rows in groups.values() if len(rows) > 1)
    return {unit: columns for rows, columns in repeats for unit in rows}


def _telling(rows: list[list[str]], usable: list[int]) -> tuple[int, ...]:
    chosen: tuple[int, ...] = ()
    apart = 1
    for column in usable:
        told = len({tuple(row[at] for at in (*chosen, column)) for row in rows})
        if told > apart and len(chosen) < _MOST_QUALIFIERS:
            chosen, apart = (*chosen, column), told
        if apart == len(rows):
            break
    return chosen


def _could_qualify(attribute: str, sample: list[str]) -> bool:
    is_measure = _mostly(typed(text).type in ("number", "money") and not is_period(text) for text in sample)
    is_band = bool(re.search(r"\b(?:id|number|min|minimum|from|tier|zone|size|version)\b", attribute))
    return (is_band or not is_measure) and starting_guard(attribute) == Guard.NONE and not may_name_a_route(attribute)


def _attribute(name: str) -> str:
    return re.sub(r"^name of (?:the )?(\w+(?: \w+)?)$", r"\1 name", plain(name)) if said(name) else ""


def _is_matrix(table: Table, corner: str) -> bool:
    columns, labels = [name for name in table.names[1:] if name], table.sample[0]
    if not columns or not labels or _mostly(map(is_period, labels)):
        return False
    if _mostly(map(is_period, columns)):
        return True
    known_columns = sum(map(is_known_label, columns)) / len(columns)
    known_rows = sum(map(is_known_label, labels)) / len(labels)
    if corner in LABEL_COLUMNS:
        return known_columns < 0.5
    return known_rows > known_columns and (not corner or (known_rows > 0.6 and not known_columns))


def _identified(table: Table, attributes: list[str]) -> Shape | None:
    """As a tool's record is: by its own id or name."""
    fields = [
        Field(str(at), tuple(attribute.split()), sample[0])
        for at, (attribute, sample) in enumerate(zip(attributes, table.sample, strict=True))
        if attribute and sample and not (attribute in _POSITIONS and sample[0].isdigit())
    ]
    if not fields:
        return None
    kind = _kind_of(fields)
    if not any(each.phrase in (*NAME_FIELDS, f"{kind} name") for each in fields):
        fields = [replace(each, words=("name",)) if each.phrase == kind != "sku" else each for each in fields]
    others = [f.key for f in fields if (f.is_id or f.is_number) and f.kind and not same_kind(f.kind, kind)]
    own = top_identity(fields, kind, ToolCall("", {}), shared=others)
    if not own:
        return None
    parts = (int(f.key) for names in (GIVEN, FAMILY) for f in fields if f.phrase in names and own.mention.name)
    names = (int(own.name_field.key),) if own.name_field else tuple(parts)
    if not names and own.mention.id and _is_a_product(own):
        names = tuple(int(f.key) for f in fields if f.phrase in _DESCRIPTIONS)[:1]
    id_column = int(own.id_fields[0].key) if own.mention.id else None
    if id_column is None and not all(_mostly(map(_names_a_thing, table.sample[at])) for at in names):
        return None
    return Shape(attributes, own.mention, id_column, names)


def _is_a_product(own: Identity) -> bool:
    """A price list has no name for one but its description."""
    return own.id_fields[0].words[0] in ("sku", "item", "product", "part", "article")


def _kind_of(fields: list[Field]) -> str:
    first = fields[0]
    if (first.is_id or first.is_number) and first.kind:
        return first.kind
    for each in fields[:3]:
        if each.phrase in NAME_FIELDS or each.phrase in GIVEN | FAMILY:
            return "company" if each.phrase in NAME_FIELDS[3:] else next((f.kind for f in fields[:1] if f.is_id), "")
        if each.words[-1] == "name" and not may_name_a_route(each.phrase) and each.words[0] != "contact":
            return each.kind
        # "Provider of cookie" is about the row's subject, and is not its kind.
        is_kind = each is first and " of " not in each.phrase and not is_known_label(each.phrase)
        if each.phrase in PARTIES or (is_kind and _names_a_thing(each.value)):
            return each.phrase
    return ""


def _named_by_first_column(table: Table, attributes: list[str]) -> Shape | None:
    for at, sample in enumerate(table.sample[:3]):
        if _mostly(map(_names_a_thing, sample)) and attributes[at] not in _NAME_NOTHING:
            return Shape(attributes, Mention(singular(attributes[at])), name_columns=(at,))
        if sample and (_mostly(map(is_period, sample)) or not _mostly(text.rstrip(".").isdigit() for text in sample)):
            return None  # only a column that counts the rows may come before their names
    return None


def _names_a_thing(text: str) -> bool:
    is_phrase = text[0].islower() and " " in text and not text[1].isupper()
    is_plain = typed(text).type == "text" and not is_period(text) and len(name_key(text)) > 0
    return could_be_name(text) and is_plain and not is_phrase and text.lower() not in ("yes", "no")


def _mostly(answers: Iterable[bool]) -> bool:
    given = list(answers)
    return sum(given) * 3 > len(given) * 2 - 1 and any(given)
