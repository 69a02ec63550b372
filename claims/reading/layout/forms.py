"""Reads `key: value` lines, and finds whose they are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from claims.reading.fields import Field
from claims.reading.kinds import FIRMS, PARTIES, POSSESSIONS, head
from claims.reading.layout.glossary import plain
from claims.reading.layout.labels import entity_in, is_known_label, is_proper_name
from claims.reading.layout.notes import Note, rivals_among
from claims.reading.layout.pieces import Entry, is_sentence
from claims.reading.subjects import FAMILY, GIVEN, NAME_FIELDS, could_be_name
from claims.rules.names import Mention
from documents.outline import Form
from documents.wording import vocabulary

_NOT_FACTS = re.compile(
    r"(?:please |important )?(?:notes?|nb|n b|ps|p s|tips?|hints?|warning|caution|important|example|e g|i e|see"
    r"|see also|todo|re|fwd?|q|a|question|answer|pages?|step|figure|fig|table|section|chapter|article|part|item"
    r"|appendix|option|https?|update|reminder|dear .*|hi .*|to whom .*|disclaimer|signed|signature|by)"
    r"(?: \d+)*(?: [a-z])?"
)
_IN_SENTENCES = vocabulary("is are was were we you i said says wrote following follows may must shall will should can")
_ATTRIBUTED = re.compile(r"(?:^From| from| with) [A-Z][a-z]")  # "Word from Ashgrove", "Call with Sam"
_LOOSE_WORDS = re.compile(r"[a-z]+ [^\d ]+ \D+")
_NAMED_FIRST = (PARTIES - {"contact", "user"}) | vocabulary(
    "product project site plan service tenant clinic property team branch store"
)
_NAMED_ANYWHERE = vocabulary("company supplier vendor organization organisation business") | set(NAME_FIELDS)


def notes_of_form(entries: Sequence[Entry]) -> list[Note]:
    notes = [note for record in records_among(entries) for note in _notes(record)]
    for rivals in rivals_among(notes):
        # The same label under two headings speaks of two things.
        sections = [note.entry.unit.headings[-1:] for note in rivals]
        if len(set(sections)) > 1 and len({entity_above(note.entry.unit.headings) for note in rivals}) == 1:
            for note, section in zip(rivals, sections, strict=True):
                note.qualifiers = {"section": section[0]} if section else {}
    return notes


def with_captions_as_names(entries: list[Entry]) -> list[Entry]:
    """In a directory, a name stands alone above each block of lines, and the blocks begin alike."""
    captions = [
        (entry, plain(below.label))
        for entry, below in pairwise(entries)
        if below.label and not entry.label and entry.unit.form != Form.HEADING and entry.text == entry.unit.text
        if " " in entry.text and entity_in(entry.text) == entry.text
    ]
    blocks = Counter(label for _, label in captions)
    for entry, label in captions:
        if blocks[label] > 1 and label not in _NAMED_ANYWHERE:
            entry.label = "name"
    return entries


def entity_above(headings: tuple[str, ...]) -> Mention | None:
    return next((Mention(name=name) for heading in reversed(headings) if (name := entity_in(heading))), None)


def records_among(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """A word processor makes each line a paragraph, so a record runs on until something else begins."""
    record: list[Entry] = []
    labels: set[str] = set()
    naming = ""
    for entry in entries:
        label = plain(entry.label)
        is_pair = bool(label) and (not is_sentence(entry.unit) or _is_pair_with_full_stop(entry))
        if record and (_begins_another(record, entry, label in labels, naming) if is_pair else _ends(record, entry)):
            yield record
            record, labels, naming = [], set(), ""
        if is_pair and entry.unit.form != Form.HEADING:
            naming = naming or (label if _kind_named(entry, is_first=not record) is not None else "")
            record.append(entry)
            labels.add(label)
    if record:
        yield record


def subject_of(record: list[Entry]) -> tuple[Mention | None, list[Entry]]:
    """With the lines that name it."""
    by_label = {plain(entry.label): entry for entry in reversed(record)}
    parts = [by_label[label] for names in (GIVEN, FAMILY) for label in sorted(names & by_label.keys())[:1]]
    if len(parts) == 2 and could_be_name(name := " ".join(part.text for part in parts)):
        return Mention(name=name), parts
    for at, entry in enumerate(record):
        kind = _kind_named(entry, is_first=not at)
        if kind is not None and len(record) > 1:
            is_id = head(kind) in POSSESSIONS and not plain(entry.label).endswith("name")
            return Mention(kind, id=entry.text) if is_id else Mention(kind, name=entry.text), [entry]
    return None, []


def _notes(record: list[Entry]) -> Iterator[Note]:
    subject, naming = subject_of(record)
    for entry in record:
        attribute = plain(entry.label)
        if all(entry is not each for each in naming) and not _NOT_FACTS.fullmatch(attribute) and _is_a_field(entry):
            yield Note(entry, attribute, subject)


def _is_pair_with_full_stop(entry: Entry) -> bool:
    is_whole = entry.unit.text.startswith(f"{entry.label}:")
    return is_whole and (is_known_label(entry.label) or (entry.unit.form == Form.ITEM and entry.text.count(" ") < 5))


def _is_a_field(entry: Entry) -> bool:
    """And not a sentence that a colon happens to break, or two cells of a table of contents."""
    if not _IN_SENTENCES.isdisjoint(entry.label.lower().split()):
        return False
    is_remark = _ATTRIBUTED.search(entry.label) or (entry.label.count(" ") > 1 and _LOOSE_WORDS.fullmatch(entry.text))
    if is_remark and not is_known_label(entry.label):
        return False
    if entry.text.count(" ") > 7 and entry.unit.text.rstrip(" |").endswith("."):
        return is_known_label(entry.label) and not re.match(r"[A-Z\d]\. ", entry.label)
    return ":" in entry.unit.text or entry.label_column % 2 == 0 or entry.label_column == entry.column


def _ends(record: list[Entry], entry: Entry) -> bool:
    is_caption = entry.unit.form == Form.HEADING or is_known_label(entry.text)
    return is_caption or entry.unit.block != record[-1].unit.block


def _begins_another(record: list[Entry], entry: Entry, is_repeat: bool, naming: str) -> bool:
    last = record[-1].unit
    if entry.unit.headings != last.headings or entry.unit.index > last.index + 8:
        return True
    if plain(entry.label) == naming:
        return True
    if entry.unit.block == last.block:
        return False
    # A block of several lines that begins with a name is a record of its own.
    is_block = len(record) > 1 and record[-2].unit.block == last.block
    return (is_block and (is_repeat or _kind_named(entry, is_first=True) is not None)) or (
        not naming and plain(entry.label) in _NAMED_ANYWHERE and is_block
    )


def _kind_named(entry: Entry, *, is_first: bool) -> str | None:
    label = plain(entry.label)
    kind = label.removesuffix(" name")
    field = Field(label, tuple(label.split()), entry.text)
    if is_first and (field.is_id or field.is_number) and field.kind in POSSESSIONS - {"policy", "contract", "plan"}:
        return field.kind
    is_named = label in _NAMED_ANYWHERE or kind in _NAMED_ANYWHERE or label.startswith("exact name")
    if not is_named and not (is_first and kind in _NAMED_FIRST - {"account"}):
        return None
    is_name = is_proper_name(entry.text) or (could_be_name(entry.text) and label.endswith("name"))
    return None if not is_name else kind if kind in _NAMED_FIRST | FIRMS else ""
