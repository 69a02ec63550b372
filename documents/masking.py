"""Finds payment routes in text by their shape, and shows no more of one than its last four characters."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from stdnum import bitcoin, iban

from hyperstruck.memos import memo

Span = tuple[int, int]


class RouteInText(NamedTuple):
    start: int
    end: int
    bank_code: str
    number: str


_NUMBER = r"(?P<number>\d(?:[ -]?\d){5,19})(?!\d)"
_ACCOUNT = r"(?:account|acct?|a/c)\.?(?: (?:number|no|num)\.?)?(?: is)?[\s:#=\"']{0,4}"
_BANK_CODE = (
    r"(?:bsb|sort[ _]?code|routing|aba|transit)(?: (?:number|no)\.?)?(?: is)?[\s:#=]{0,3}"
    r"(?P<code>\d{9}|\d\d[ -]?\d\d[ -]?\d\d|\d{3}[ -]\d{3})"
)
_SHAPES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_BANK_CODE}\D{{1,40}}{_NUMBER}",
        rf"\b{_ACCOUNT}{_NUMBER}\D{{1,20}}{_BANK_CODE}",
        rf"\b(?:bank|pay|payments?|remit|wire|transfer|deposit|send)\b[^\d\n]{{0,40}}\b{_ACCOUNT}{_NUMBER}",
        r"(?<![\w-])(?P<code>\d{3}-\d{3}|\d\d-\d\d-\d\d)[ /,]{1,3}(?P<number>\d{6,10}|\d{4} \d{4})(?![\w-])",
        rf"\b(?:ach|aba|wire|eft)\W{{1,3}}(?P<code>\d{{9}})[ /,]{{1,3}}{_NUMBER}",
        rf"\b{_ACCOUNT}{_NUMBER} (?:at|with) (?-i:[A-Z])",
        r"(?<![\w-])(?P<number>\d\d-\d{4}-\d{7}-\d{2,3})(?![\w-])",
        r"\bpay ?id\b(?: is)?[\s:=]{1,3}(?P<number>[\w.+-]{1,64}@[\w.-]{1,200}\w|\+?\d(?:[ -]?\d){7,14})",
        r"\b(?P<number>0x[0-9a-f]{40})\b",
        r"(?P<number>\b(?:upi://pay|bitcoin:|ethereum:|(?:https?://)?(?:www\.)?(?:paypal\.me|paypal\.com/paypalme"
        r"|(?:buy|checkout|invoice)\.stripe\.com|venmo\.com|cash\.app|revolut\.me|monzo\.me|square\.link"
        r"|wise\.com/pay)/|https?://pay(?:ments?)?\.[\w.-]{1,100}/)[^\s\"'<>]{0,500}\w)",
    )
]
_IBAN = re.compile(r"(?i)\b[a-z]{2}\d\d(?:[ -]?[a-z0-9]){11,30}")
_BITCOIN = re.compile(r"\b(?:bc1[a-z0-9]{25,80}|[13][1-9A-HJ-NP-Za-km-z]{25,34})\b")
_SHORTEST = 12
_IN_EVERY_ROUTE = re.compile(r"(?i)[\d@/]|(?:bitcoin|ethereum):")
_DIGIT_RUN = re.compile(r"\d(?:[ .-]?\d){5,}+")  # without the plus, 100 bytes of memory for each digit
_TOKEN = re.compile(r"[^\s,;\"'()<>]{6,}")


def squashed(number: str) -> str:
    return re.sub(r"[\W_]", "", number).lower()


def ending_of(number: str) -> str:
    return re.sub("[^0-9A-Za-z]", "", number)[-4:]


def ends(number: str) -> str:
    return f"Ends {ending_of(number)}"


def possible_endings(text: str) -> set[str]:
    """Of whatever in the text could be a route that is known from elsewhere."""
    handles = [token for token in _TOKEN.findall(text) if "@" in token] if "@" in text else []
    return set(map(ending_of, _DIGIT_RUN.findall(text) + handles))


@memo
def find_routes(text: str) -> Sequence[RouteInText]:
    if len(text) < _SHORTEST or not _IN_EVERY_ROUTE.search(text):
        return []
    found: list[RouteInText] = []
    for route in sorted(_shaped(text), key=lambda route: (route.start, -route.end)):
        if not found or route.start >= found[-1].end:
            found.append(route)
    return found


def _shaped(text: str) -> Iterator[RouteInText]:
    for shape in _SHAPES:
        for match in shape.finditer(text):
            parts = match.groupdict()
            # The span ends with the number, so that its last four characters are the number's.
            start = min(match.start(part) for part in parts)
            yield RouteInText(start, match.end("number"), parts.get("code", ""), parts["number"])
    for match in _IBAN.finditer(text):
        # The pattern runs on into the words that follow, so each word's end is tried.
        for word in re.finditer(r"\w+", match[0]):
            if word.end() >= 15 and iban.is_valid(match[0][: word.end()], check_country=False):
                yield RouteInText(match.start(), match.start() + word.end(), "", match[0][: word.end()])
    for match in _BITCOIN.finditer(text):
        if match[0].startswith("bc1") or bitcoin.is_valid(match[0]):
            yield RouteInText(*match.span(), "", match[0])


class Masker:
    """Masks routes by their shape, and the given numbers wherever and however they are written."""

    def __init__(self, numbers: Iterable[str] = ()) -> None:
        self._known = {key for number in numbers if len(key := squashed(number)) >= 6}
        self._lengths = {len(key) for key in self._known if key.isdigit()}

    def spans(self, text: str) -> list[Span]:
        return self.known_spans(text, [(route.start, route.end) for route in find_routes(text)])

    def known_spans(self, text: str, others: Sequence[Span] = ()) -> list[Span]:
        found = list(others)
        if self._known:
            found += [match.span() for match in _TOKEN.finditer(text) if squashed(match[0]) in self._known]
            found += [match.span() for match in _DIGIT_RUN.finditer(text) if self._holds_known(match[0])]
        merged: list[Span] = []
        for start, end in sorted(found):
            if merged and start < merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged

    def mask(self, text: str) -> str:
        return _replaced(text, self.spans(text), ends)

    def _holds_known(self, run: str) -> bool:
        digits = squashed(run)
        return any(digits[at : at + n] in self._known for n in self._lengths for at in range(len(digits) - n + 1))


def mask_in_place(text: str, spans: Sequence[Sequence[int]]) -> str:
    """Keeps the length, so that a citation's offsets still hold."""
    return _replaced(text, spans, _same_length)


def withheld(text: str, spans: Iterable[Span]) -> str:
    for start, end in spans:
        text = text[:start] + "•" * len(text[start:end]) + text[end:]
    return text


def without_codes(text: str, codes: Iterable[str]) -> str:
    """Withholds each bank code, however it is spaced."""
    patterns = [rf"(?<![^\W_]){'[ .-]?'.join(squashed(code))}(?![^\W_])" for code in codes]
    return withheld(text, [match.span() for pattern in patterns for match in re.finditer(pattern, text, re.I)])


def _same_length(number: str) -> str:
    shown = ends(number)
    if len(number) >= len(shown):
        return shown.rjust(len(number), "•")
    return (shown[-4:] if len(squashed(number)) > 6 else "").rjust(len(number), "•")


def _replaced(text: str, spans: Sequence[Sequence[int]], replacement: Callable[[str], str]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept += [text[position:start], replacement(text[start:end])]
        position = end
    return "".join(kept) + text[position:]
