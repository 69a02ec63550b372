"""Replaces what must not be stored with a marker, which no reader takes for a name or a value."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from documents.scan.credentials import find_credentials, is_secret
from documents.scan.identifiers import find_identifiers, kind_by_name
from documents.wording import phrase_of, vocabulary

_MARKER = re.compile(r"\[REDACTED(?::[^\]]{0,60})?\]|<[A-Z][A-Z_]{1,40}_\d{1,6}>")
_CREDENTIAL, _LABELLED = "credential", "labelled_secret"
_HAS_DIGITS = re.compile(r"\d\D?\d\D?\d")
_PERSONS_FIELDS = vocabulary("first_name last_name given_name surname dob date_of_birth birth_date gender")
_PERSON = re.compile(r"\b(?:employee|person|patient|individual|applicant|worker|customer|user|member|staff)s?\b")
_LABEL_FIELDS = vocabulary("name key label field type system")
_LABELLED_FIELDS = vocabulary("value val number")
# A repeat of a secret is looked for inside other text only while that stays cheap.
_MOST_SEARCHED = 100


def has_marker(text: str) -> bool:
    return ("[" in text or "<" in text) and bool(_MARKER.search(text))


class Scanner:
    """Scans the parts of one run. What it drops from one part, `without_repeats` drops from the others."""

    def __init__(self) -> None:
        self.dropped: Counter[str] = Counter()
        self._secrets: dict[str, None] = {}
        self._repeats: re.Pattern[str] | None = None

    def text(self, text: str, phrase: str = "") -> str:
        spans = [(*span, _CREDENTIAL) for span in find_credentials(text)] if len(text) > 6 else []
        if _HAS_DIGITS.search(text):
            spans += find_identifiers(text, phrase)
        kept, position = [], 0
        for start, end, kind in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= position:
                kept += [text[position:start], self._drop(text[start:end], kind)]
            position = max(position, end)
        return "".join(kept) + text[position:]

    def tree(self, value: Any, *, secret_fields: Collection[str] = (), about: str = "") -> Any:
        """`secret_fields` are the caller's names or dotted paths; `about` is the tool's name."""
        labelled = {phrase_of(name) for name in secret_fields}
        tool = phrase_of(about)
        is_person = bool(_PERSON.search(tool))
        if _is_scalar(value):  # what `get_password` returns has no other name
            return self._walk(value, (tool,), labelled, is_person)
        if isinstance(value, dict) and "value" in value:
            value = value | {"value": self._walk(value["value"], (tool,), labelled, is_person)}
        return self._walk(value, (), labelled, is_person)

    def without_repeats(self, value: Any) -> Any:
        if not self._secrets:
            return value
        if not self._repeats:
            searched = sorted([s for s in self._secrets if len(s) >= 6][:_MOST_SEARCHED], key=len, reverse=True)
            self._repeats = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, searched)) or '(?!)'})(?![^\W_])")
        return self._blank(value, self._repeats)

    def _walk(self, value: Any, path: tuple[str, ...], labelled: set[str], is_person: bool) -> Any:
        if value is None or value == "":
            return value
        name, near = path[-1] if path else "", " ".join(path[-2:])
        if labelled and any(" ".join(path[start:]) in labelled for start in range(len(path))):
            return self._drop(value, _LABELLED)
        if isinstance(value, bool):
            return value
        if marker := self._by_name(value, name, near, is_person):
            return marker
        if isinstance(value, list):
            return [self._walk(item, path, labelled, is_person) for item in value]
        if isinstance(value, dict):
            return self._record(value, path, labelled, is_person)
        written = str(value)
        scanned = self.text(written, near)
        return value if scanned == written else scanned

    def _by_name(self, value: Any, name: str, near: str, is_person: bool) -> str | None:
        """`near` is the field's name with its parent's."""
        if value is None or isinstance(value, bool):
            return None
        if is_secret(name, value):
            return self._drop(value, _CREDENTIAL)
        kind = kind_by_name(near, str(value), is_person=is_person) if _is_scalar(value) else None
        return self._drop(value, kind) if kind else None

    def _record(self, record: dict[str, Any], path: tuple[str, ...], labelled: set[str], is_person: bool) -> Any:
        names = {key: phrase_of(key) for key in record}
        is_person = is_person or not _PERSONS_FIELDS.isdisjoint(names.values())
        # In {"name": "password", "value": ...} the field's real name is itself a value.
        labels = [_label(v) for k, v in record.items() if names[k].rpartition(" ")[2] in _LABEL_FIELDS][:4]
        scanned = {}
        for key, value in record.items():
            if self.text(key) != key:
                continue
            if names[key].rpartition(" ")[2] in _LABELLED_FIELDS:
                for label in labels if _is_scalar(value) else ():
                    value = self._by_name(value, label, label, is_person) or value
            scanned[key] = self._walk(value, (*path, names[key]), labelled, is_person)
        return scanned

    def _drop(self, value: Any, kind: str) -> str:
        if isinstance(value, str) and _MARKER.fullmatch(value):
            return value
        self.dropped[kind] += 1
        self._remember(value, is_certain=kind == _LABELLED)
        return f"[REDACTED:{kind}]"

    def _remember(self, value: Any, *, is_certain: bool) -> None:
        if not _is_scalar(value):
            for inner in value.values() if isinstance(value, dict) else value:
                self._remember(inner, is_certain=is_certain)
        elif value is not None and not isinstance(value, bool):
            written = str(value).strip("\"'")
            # Words or a short number would blank honest fields that happen to equal them.
            is_telling = len(written) >= (9 if written.isdigit() else 6) and re.search(r"[\d!#$%^&*]", written)
            if is_telling or (is_certain and len(written) >= 4):
                self._secrets[written] = self._repeats = None

    def _blank(self, value: Any, repeats: re.Pattern[str]) -> Any:
        if isinstance(value, dict):
            return {k: self._blank(v, repeats) for k, v in value.items() if self._blank(k, repeats) == k}
        if isinstance(value, list):
            return [self._blank(item, repeats) for item in value]
        written = str(value)
        blanked = "[REDACTED]" if written in self._secrets else repeats.sub("[REDACTED]", written)
        return value if blanked == written or value is None or isinstance(value, bool) else blanked


def _label(value: Any) -> str:
    text = value.get("text") if isinstance(value, dict) else value
    return phrase_of(text[-60:]) if isinstance(text, str) else ""


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, dict | list)
