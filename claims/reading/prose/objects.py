"""Reads the value, or the list of values, that a run of words begins with."""

from collections.abc import Iterator

from claims.reading.prose.phrases import ARTICLES, LONGEST, count_nouns, up_to_preposition
from claims.reading.prose.words import AMOUNTS, TIMES, TYPED, Kind, Word, find, joined, nth, shape_of, text_of
from documents.wording import vocabulary

# "The city of London" is London.
_CLASSIFIERS = vocabulary(
    "city town country continent state region village laws language sport position field religion"
)
_NARROWS = vocabulary("for on to in within outside at from after before during without")
_BEGIN_ANOTHER_PHRASE = vocabulary("this every each starting including replacing")
LIMITING = ("outside", "after", "before", "without")  # a case keeps these, or it would mean its opposite
_MANNERS = ("in advance", "in arrears", "in full", "in writing")
_FILLERS = vocabulary(
    "now currently still just only also always usually normally typically strictly exactly back up down formerly"
    " previously originally reportedly probably apparently temporarily"
)


def without_fillers(words: list[Word]) -> list[Word]:
    return words[find(words, lambda word: word.lower not in _FILLERS) :]


def values_in(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The values, and the words after them."""
    values: list[Word] = []
    tail, is_closed = words, False
    while (found := _value_at(words)) and not (values and _is_unlike(values[0], found[0])):
        values.append(found[0])
        tail = found[1]
        links = [word.lower for word in tail[: find(tail[:2], lambda word: word.lower not in (",", "and", "or"))]]
        if is_closed or not links:
            break
        is_closed, words = links != [","], tail[len(links) :]
    if len(values) > 1 and not is_closed:  # "Austin, Texas" is one place
        is_place = len(values) <= 3 and all(value.kind == Kind.NAME for value in values)
        return [joined(values, Kind.NAME)] if is_place else values[:1], tail
    return values, tail


def runs_on(tail: list[Word]) -> bool:
    """Whether the value before these words was only the start of a longer phrase."""
    first = nth(tail, 0)
    goes_on = first.tag in ("WDT", "WP", "VBG", "VBN", "VB", "PRP", "DT", "CC", "HYPH", "CD") or first.lower == "that"
    is_purpose = first.lower == "to" and nth(tail, 1).tag == "VB"
    return is_purpose or (goes_on and first.lower not in _BEGIN_ANOTHER_PHRASE)


def case_in(tail: list[Word], value: Word) -> str:
    """What an amount is for: without it, "2% on card payments" would read as 2% on everything."""
    tail = without_fillers(tail)
    if value.kind in AMOUNTS:
        is_placed = shape_of(tail[:2]) in ("in <name>", "within <name>")
        return narrowing_in(tail, value) if is_placed or nth(tail, 0).lower in ("for", "on", "to", "outside") else ""
    return tail[1].text if value.kind == Kind.CLOCK and shape_of(tail[:2]) == "on <day>" else ""


def narrowing_in(tail: list[Word], value: Word) -> str:
    """Any phrase after the value that may narrow it, as a denial needs: "no fee in Europe" is not "no fee"."""
    preposition, words = nth(tail, 0).lower, tail[1:]
    if preposition not in _NARROWS or nth(words, 0).kind in (Kind.DATE, Kind.MASK):
        return ""
    end = find(up_to_preposition(words), lambda word: word.lower in ("only", "this", "now") or word.tag == "VB")
    end += 2 * (nth(words, end).tag == "IN" and nth(words, end + 1).kind in AMOUNTS | {Kind.NAME})
    end += 2 * (shape_of(words[end - 1 : end + 1]) == "payments by")
    end = min(end, LONGEST + 2, next(_next_cases(words, value), end + 1) - 1)
    case = text_of([word for word in words[:end] if word.lower not in ARTICLES])
    return f"{preposition} {case}" if case and preposition in LIMITING else case


def further_cases(words: list[Word], first: Word) -> list[tuple[Word, str]]:
    """The other amounts in "€120 for members and €180 for guests", each with what it is for."""
    tail = [word for word in words if word.start >= first.end]
    return [(tail[at], case) for at in _next_cases(tail, first) if (case := case_in(tail[at + 1 :], first))]


def _next_cases(words: list[Word], first: Word) -> Iterator[int]:
    alike = (at for at, word in enumerate(words) if word.kind == first.kind)
    return (at for at in alike if nth(words, at - 1).lower in ("and", "or", ","))


def _is_unlike(first: Word, other: Word) -> bool:
    return first.kind != other.kind and bool({first.kind, other.kind} & TYPED)


def _value_at(words: list[Word]) -> tuple[Word, list[Word]] | None:
    words = words[find(words, lambda word: word.lower not in ARTICLES | _FILLERS) :]
    if nth(words, 0).lower in _CLASSIFIERS and nth(words, 1).lower == "of":
        words = words[2 + (nth(words, 2).lower == "the") :]
    first, second = nth(words, 0), nth(words, 1)
    if first.lower in ("over", "under", "above", "below") and second.kind in AMOUNTS:
        return joined(words[:2], second.kind), words[2:]
    if first.kind in TYPED and not (first.kind == Kind.CODE and count_nouns(words[1:2])):
        end = _end_of_typed(words)
        is_hours = any(word.kind == Kind.HOURS for word in words[:end])
        return joined(words[:end], Kind.HOURS if is_hours else first.kind), words[end:]
    return _named_or_thing(words)


def _named_or_thing(words: list[Word]) -> tuple[Word, list[Word]] | None:
    end = count_nouns(words, has_names=True)
    following, more = nth(words, end), count_nouns(words[end + 1 :], has_names=True)
    if end and following.kind == Kind.NUMBER and not more:  # "port 8443"
        return joined(words[: end + 1], Kind.CODE), words[end + 1 :]
    if shape_of(words[:3]) == "<name> of <name>":  # "Hanna Lutz of Lutz Legal"
        return words[0], words[3:]
    if end and more and (following.lower == "of" or shape_of(words[end - 1 : end + 1]) == "payment by"):
        return (joined(words[: end + 1 + more], Kind.THING), words[end + 1 + more :]) if end + more < LONGEST else None
    if not 0 < end <= LONGEST or following.lower in ("'s", "'", "of"):
        return None
    if words[end - 1].kind != Kind.NAME:
        end += 2 * (shape_of(words[end : end + 2]) in _MANNERS)
        return joined(words[:end], Kind.THING), words[end:]
    start = end - 1 if nth(words, end - 2).tag == "NN" else 0  # "the broker Kestrelline", but "northern Spain"
    return joined(words[start:end], Kind.NAME), words[end:]


def _end_of_typed(words: list[Word]) -> int:
    """A value is whole: "100 records a page", "Monday to Friday, 9 am to 5 pm", "30 days from the invoice date"."""
    kind, second = words[0].kind, nth(words, 1)
    if kind == Kind.NUMBER:
        start = 3 if (second.lower, nth(words, 2).lower) == ("times", "the") else 1
        end = start + count_nouns(words[start : start + 3])
        end += nth(words, end).lower == "long"
        is_rate = nth(words, end).lower in ("a", "an", "per", "each", "/") and count_nouns(words[end + 1 : end + 2])
        return end + 2 * bool(is_rate)
    if kind in TIMES:
        at = 1 + (second.lower in (",", "at", "on", "from"))
        kinds = {kind, nth(words, at).kind}
        return at + 1 if kinds == {Kind.DAY, Kind.HOURS} or (kinds == {Kind.DAY, Kind.CLOCK} and at == 1) else 1
    if kind == Kind.DURATION and second.lower in ("from", "after", "before"):
        at = 2 + (nth(words, 2).lower == "the")
        nouns = count_nouns(words[at:])
        return at + nouns if nouns and nth(words, at + nouns).lower != "of" else 1
    if words[0].text.endswith(("'", "’")) and second.lower != "notice":  # "two months' rent"
        return 1 + count_nouns(words[1:3])
    is_taxed = second.lower in ("plus", "including", "excluding") and nth(words, 2).lower in ("gst", "vat", "tax")
    return 3 if is_taxed else 1
