"""Scans a document. What stands above or beside a value may be all that shows it to be a secret."""

import re
from collections.abc import Iterator
from functools import lru_cache

from documents.blocks import Block, Data, Extracted, Heading, Items, Paragraph, Table, reworded
from documents.scan.credentials import is_secret
from documents.scan.identifiers import kind_by_name
from documents.scan.scanner import Scanner
from documents.wording import phrase_of

_KEY = re.compile(r"(?:> )?([^\s:：=][^:：=\t]{0,59})[:：=] *(?=\S)")
_KEY_BEGINS = re.compile(r"-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY")
_KEY_ENDS = re.compile(r"-----END[ A-Z0-9]{0,50}-----")
_KEY_BODY = re.compile(r"(?:> )?(?:[A-Za-z0-9+/=]{16,} ?)*+[A-Za-z0-9+/=]*|(?:Proc-Type|DEK-Info|Version|Comment): .*")
_PLAIN_WORDS = re.compile(r"[A-Z]?[a-z]+(?:[ ,'’/-]+[A-Z]?[a-z]+)*[.:]?")
_PERSONS_COLUMN = re.compile(r"\b(?:first name|last name|surname|dob|birth|gender|employee|patient|applicant)\b")
_LONGEST_LABEL, _MOST_LABEL_WORDS = 60, 5


def scanned(extracted: Extracted, scanner: Scanner) -> list[Block]:
    reader = _Reader(scanner)
    blocks = [reader.block(block) for block in extracted.blocks]
    for text in extracted.unseen:
        _Reader(scanner).block(Paragraph(text.splitlines()))
    if not scanner.dropped:
        return blocks
    blank = lru_cache(maxsize=4096)(scanner.without_repeats)
    return [Data(scanner.without_repeats(b.value)) if isinstance(b, Data) else reworded(b, blank) for b in blocks]


class _Reader:
    """Reads in order, remembering the line above."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._above: list[str] = []
        self._in_private_key = False
        self._clean: set[tuple[str, str]] = set()

    def block(self, block: Block) -> Block:
        match block:
            case Heading(level, text):
                return Heading(level, self._line(text))
            case Paragraph(lines):
                return Paragraph([self._line(line) for line in lines])
            case Items(items):
                return Items([self._line(item) for item in items])
            case Table(header, rows):
                return self._table(header, rows)
            case Data(value):
                return Data(self._scanner.tree(value))
        return block

    def _line(self, line: str) -> str:
        # Scanned as it will be stored: a no-break space must not hide a card number.
        fields = [" ".join(field.split()) for field in line.split("\t")]
        if not any(fields):
            return ""
        if self._in_private_key:
            if end := _KEY_ENDS.search(line):
                self._in_private_key = False
                return self._line(line[end.end() :])
            if _KEY_BODY.fullmatch(" ".join(fields).strip()):
                return ""
        self._in_private_key = bool(_KEY_BEGINS.search(line.rpartition("-----END")[2]))
        above, self._above = self._above, fields
        return "\t".join(self._fields(fields, above))

    def _fields(self, fields: list[str], above: list[str]) -> Iterator[str]:
        for at, field in enumerate(fields):
            if at and field:
                field = self._named(field, fields[at - 1])
            if at < len(above) and _may_be_the_value(field, above[at]):
                field = self._named(field, _last_words(above[at]))
            yield self._text(field)

    def _table(self, header: list[str] | None, rows: list[list[str]]) -> Table:
        self._above = []
        names = header or []
        is_person = any(_PERSONS_COLUMN.search(phrase_of(name)) for name in names)
        scanned_rows = [self._row(row, names, is_person) for row in rows]
        # What was taken for a header may be a form's first label and value.
        return Table(
            header and list(self._fields(header, []))
            if len(names) == 2 and not _PLAIN_WORDS.fullmatch(names[1])
            else header and [self._text(name) for name in names],
            scanned_rows,
        )

    def _row(self, row: list[str], names: list[str], is_person: bool) -> list[str]:
        cells = [" ".join(cell.split()) for cell in row]
        kept = []
        for at, cell in enumerate(cells):
            name = names[at] if at < len(names) else ""
            if cell:
                cell = self._named(cell, name, is_person)
                if at and (len(cells) == 2 or not names or not _PLAIN_WORDS.fullmatch(cell)):
                    cell = self._named(self._named(cell, cells[at - 1]), cells[0] if " " not in cell else "")
                cell = self._text(cell, name)
            kept.append(cell)
        return kept

    def _text(self, text: str, name: str = "") -> str:
        if (text, name) in self._clean:
            return text
        kept = text
        if key := _KEY.match(text):
            name, kept = key[1], key[0] + self._named(text[key.end() :], key[1])
        kept = self._scanner.text(kept, phrase_of(name))
        if kept == text and not key:
            self._clean.add((text, name))
        return kept

    def _named(self, value: str, label: str, is_person: bool = False) -> str:
        if not label or len(label) > _LONGEST_LABEL or not _may_name_a_secret(label):
            return value
        # "Cookies: we use them to keep you signed in" is prose about the thing.
        if (
            value.count(" ") >= 3
            and not re.search(r"(?i)phrase|mnemonic|answer|codes", label)
            and re.search("[a-z]{2} [a-z]{2}", value)
        ):
            return value
        record = {phrase_of(label): value} | ({"surname": ""} if is_person else {})
        return str(next(iter(self._scanner.tree(record).values()), value))


@lru_cache(maxsize=4096)
def _may_name_a_secret(label: str) -> bool:
    """Asked once for a column, which spares asking for each of its cells."""
    phrase = phrase_of(label)
    return phrase.count(" ") < _MOST_LABEL_WORDS and (
        is_secret(phrase, "1234567")
        or is_secret(phrase, "a1" * 10)
        or bool(kind_by_name(phrase, "1" * 16, is_person=True))
    )


def _may_be_the_value(field: str, label: str) -> bool:
    """Under a heading such as "Passwords" comes prose, and under one label may come the next."""
    if not field or field.endswith(":") or (_KEY.match(label) and not label.endswith(":")):
        return False
    if _PLAIN_WORDS.fullmatch(field):
        return label.endswith(":") and " " not in field
    return not _KEY.match(field.rstrip("=")) and (" " not in field or not re.search("[a-z]{2}", field))


def _last_words(label: str) -> str:
    return " ".join(label[-_LONGEST_LABEL:].split()[-3:]) if label.endswith(":") else label
