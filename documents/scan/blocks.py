"""Scans a document. What stands above or beside a value may be all that shows it to be a secret."""

import re
from collections.abc import Iterator
from functools import lru_cache

from documents.blocks import Block, Data, Extracted, Heading, Items, Paragraph, Table, reworded
from documents.scan.credentials import is_secret
from documents.scan.identifiers import kind_by_name
from documents.scan.scanner import Scanner
from documents.wording import phrase_of

_KEY = re.compile(r"(?:> )?([^\s:：=][^:：=]{0,59})[:：=] *(?=\S)")
_PEM_BEGINS = re.compile(r"-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY")
_PEM_ENDS = re.compile(r"-----END[ A-Z0-9]{0,50}-----")
_PEM_BODY = re.compile(
    r"(?:> )?(?:(?:[A-Za-z0-9+/=]{16,} ?)*+[A-Za-z0-9+/=]*|(?:Proc-Type|DEK-Info|Version|Comment): .*)"
)
_PLAIN_WORDS = re.compile(r"(?:[^\W\d_]{1,15}(?:[ ,'’/&()-]++|[.:]? ?$|\. ))++")
_SHORT_FIGURE = re.compile(r"[-$€£]{0,2}[\d,]{0,9}(?:\.\d{1,2})?|\d{4}-\d\d-\d\d")  # a secret only by its label
_NO_LABEL = re.compile(r"\d{3}|\w@|^\W*[\d.,]+$")
_PROSE = re.compile(r"(?i)[a-z]+ (?=(?:\S+ ){2})(?:\S+ )*?(?:the|an?|to|of|and|or|is|are|be|in|for|by|with|must|we)\b")
_MAY_HOLD_WORDS = re.compile(r"(?i)pass|pw|secret|phrase|mnemonic|answer|key")
_PERSONS_COLUMN = re.compile(r"\b(?:first name|last name|surname|dob|birth|gender|employee|patient|applicant)\b")
_LONGEST_LABEL, _MOST_LABEL_WORDS = 60, 6


def scanned(extracted: Extracted, scanner: Scanner) -> list[Block]:
    """Unseen text is scanned only so that `scanner.dropped` tells whether the file itself holds a secret."""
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
        self._harmless: set[tuple[str, str]] = set()

    def block(self, block: Block) -> Block:
        match block:
            case Heading() | Paragraph() | Items():
                return reworded(block, self._line)
            case Table(header, rows):
                return self._table(header, rows)
            case Data(value):
                return Data(self._scanner.tree(value))
        return block

    def _line(self, line: str) -> str:
        fields = [self._as_stored(field) for field in line.split("\t")]
        if not any(fields):
            return ""
        above, self._above = self._above, fields
        return "\t".join(self._fields(fields, above))

    def _as_stored(self, text: str) -> str:
        """With plain spaces, so that no other kind hides a card number, and without the rest of a private key."""
        text = " ".join(text.split())
        if self._in_private_key and text:
            if end := _PEM_ENDS.search(text):
                text = text[end.end() :].lstrip()
            elif _PEM_BODY.fullmatch(text):
                return ""
            self._in_private_key = False
        if "-----" in text:
            self._in_private_key = bool(_PEM_BEGINS.search(text.rpartition("-----END")[2]))
        return text

    def _fields(self, fields: list[str], above: list[str]) -> Iterator[str]:
        for at, field in enumerate(fields):
            if at and not field.endswith(":") and (len(fields) == 2 or _may_be_the_value(field, fields[at - 1])):
                field = self._named(field, fields[at - 1])
            if at < len(above) and _may_be_the_value(field, above[at]):
                field = self._named(field, _last_words(above[at]))
            yield self._text(field)

    def _table(self, header: list[str] | None, rows: list[list[str]]) -> Table:
        self._above = []
        names = [self._as_stored(name) for name in header or ()]
        is_person = any(_PERSONS_COLUMN.search(phrase_of(name)) for name in names)
        # What was taken for a header may be a form's first label and value.
        scanned_header = self._row(names, [], is_person, is_form=False)
        is_form = len(names) <= 2
        cells = ([self._as_stored(cell) for cell in row] for row in rows)
        return Table(scanned_header or None, [self._row(row, names, is_person, is_form=is_form) for row in cells])

    def _row(self, cells: list[str], names: list[str], is_person: bool, *, is_form: bool) -> list[str]:
        labels = {at: cell for at, cell in enumerate(cells[:-1]) if _may_name_a_secret(cell)}
        kept = []
        for at, cell in enumerate(cells):
            name = names[at] if at < len(names) else ""
            cell = self._named(cell, name, is_person)
            for beside in {0, at - 1} & labels.keys() if at and labels else ():
                if (is_form and beside == at - 1) or _may_be_the_value(cell, labels[beside]):
                    cell = self._named(cell, labels[beside], is_person)
            kept.append(self._text(cell, name or (cells[at - 1] if at else "")))
        return kept

    def _text(self, text: str, name: str = "") -> str:
        if _SHORT_FIGURE.fullmatch(text) or (text, name) in self._harmless:
            return text
        kept = key[0] + self._named(text[key.end() :], key[1]) if (key := _KEY.match(text)) else text
        kept = self._scanner.text(kept, phrase_of(name))
        if kept == text:
            self._harmless.add((text, name))
        return kept

    def _named(self, value: str, label: str, is_person: bool = False) -> str:
        if not value or not _may_name_a_secret(label):
            return value
        # "Passwords: we never ask for them by mail" and "Cookie provider: Acme" are about secrets, and hold none.
        if _PROSE.match(value[:200]) and not re.search(r"(?i)phrase|mnemonic|answer", label):
            return value
        if _PLAIN_WORDS.fullmatch(value) and not _MAY_HOLD_WORDS.search(label):
            return value
        name = phrase_of(label)
        return str(self._scanner.tree({name: value}, about="person" if is_person else "").get(name, value))


def _may_name_a_secret(label: str) -> bool:
    return 2 <= len(label) <= _LONGEST_LABEL and not _NO_LABEL.search(label) and _is_telling(label)


@lru_cache(maxsize=4096)
def _is_telling(label: str) -> bool:
    """Whether any value at all could be a secret under this name, which spares asking of each cell in a column."""
    phrase = phrase_of(label)
    return phrase.count(" ") < _MOST_LABEL_WORDS and (
        is_secret(phrase, "1234567")
        or is_secret(phrase, "a1" * 10)
        or bool(kind_by_name(phrase, "1" * 16, is_person=True))
    )


def _may_be_the_value(field: str, label: str) -> bool:
    """Under a heading such as "Passwords" comes prose, and after one label may come the next."""
    if not field or field.endswith(":") or ": " in field or (": " in label and not label.endswith(":")):
        return False
    if _PLAIN_WORDS.fullmatch(field.removesuffix("*")):  # a column's name may point to a footnote
        return " " not in field and (label.endswith(":") or (not field.istitle() and not field.isupper()))
    return " " not in field or not re.search("[a-z]{2}", field)


def _last_words(label: str) -> str:
    """In "Here is your new password:" only the end is the label."""
    return " ".join(label[-_LONGEST_LABEL:].split()[-3:]) if label.endswith(":") else label
