"""Dates and times in the spellings that can mean only one thing."""

import re
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_MONTH_NUMBER = {name[:n].lower(): i for i, name in enumerate(MONTHS, 1) for n in (3, 4, len(name))}
_MONTH = rf"(?P<month>{'|'.join(sorted(_MONTH_NUMBER, key=len, reverse=True))})\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,?[ -](?P<year>\d{4}))?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_SPELLED = [
    re.compile(rf"\b{_WEEKDAY}(?:the )?{_DAY}[ -](?:of )?{_MONTH}{_YEAR}", re.IGNORECASE),
    re.compile(rf"\b{_WEEKDAY}{_MONTH} (?:the )?{_DAY}{_YEAR}", re.IGNORECASE),
    re.compile(r"\b(?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)(?!\d)"),
    re.compile(r"\b(?P<either>\d\d?)[/.-](?P<other>\d\d?)[/.-](?P<year>\d{4})\b"),
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*")
_MAIL_DATE = re.compile(r"[A-Z][a-z]{2}, \d\d? [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d (?:GMT|[+-]\d{4})")
_DOTNET = re.compile(r"/Date\((-?\d{1,15})(?:[+-]\d{4})?\)/")
# "7.10" alone is a number and "7a" a seat, so the dot needs "am" and the bare letter needs minutes.
_CLOCK = re.compile(
    r"(\d\d?)(?:(?::|\.(?=\d\d ?[ap]\.?m))(\d\d))?(?::(\d\d))? ?(?:([ap])(?:\.?m\.?|(?(2)|(?!))))?", re.IGNORECASE
)
_TWELVE = re.compile(r"(?:12(?:[:.]00)? ?)?(?:(noon|midday)|midnight)", re.IGNORECASE)
_BETWEEN_DAY_AND_CLOCK = re.compile(r",? (?:(?:at|on|@|-) )?", re.IGNORECASE)
_LONGEST_DAY_AND_CLOCK = 60
_CLOCK_WITHIN = re.compile(r"(?<![\d:])\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?|[ap](?-i:(?![a-z])))?", re.IGNORECASE)
_ONLY_A_DAY = re.compile(
    rf"(?i)(?:[\d\s/,.-]|\([^()]*\)|\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|on|at)\b|{_MONTH})*"
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def moment_of(text: str) -> datetime | None:
    """A date with a time of day. With no offset it is read as UTC."""
    try:
        if match := _DOTNET.fullmatch(text):
            return _EPOCH + timedelta(milliseconds=int(match[1]))
        text = text.removesuffix(" UTC")
        if _ISO.fullmatch(text) or _MAIL_DATE.fullmatch(text):
            moment = datetime.fromisoformat(text) if text[0].isdigit() else parsedate_to_datetime(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        if spelled := day_and_clock_of(text):
            return None if spelled.startswith("-") else datetime.fromisoformat(spelled).replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        pass
    return None


def moment_of_epoch(number: float) -> datetime | None:
    seconds = number / 1000 if number > 1e11 else number
    return _EPOCH + timedelta(seconds=seconds) if 1e8 < seconds < 1e10 else None


def day_of(text: str) -> str | None:
    """An ISO date, or --MM-DD without a year. 03/04/2027 could be either of two, so it is none."""
    return next((_day(match) for spelling in _SPELLED if (match := spelling.fullmatch(text))), None)


def days_in(text: str) -> set[str]:
    return {day for spelling in _SPELLED for match in spelling.finditer(text) if (day := _day(match))}


def day_and_clock_of(text: str) -> str | None:
    """A day as `day_of` gives it, "T" and a time of day, whichever was written first."""
    for gap in _BETWEEN_DAY_AND_CLOCK.finditer(text) if len(text) <= _LONGEST_DAY_AND_CLOCK else ():
        before, after = text[: gap.start()], text[gap.end() :]
        for day_part, clock_part in ((before, after), (after, before)):
            # Midnight on a day may be either end of it.
            if (clock := clock_of(clock_part)) and "midnight" not in text.lower() and (day := day_of(day_part)):
                return f"{day}T{clock}"
    return None


def clock_in(text: str) -> str | None:
    """The time of day, if nothing else is there but its day or a remark in brackets."""
    if len(text) > _LONGEST_DAY_AND_CLOCK or not (found := _CLOCK_WITHIN.search(text)):
        return clock_of(text)
    return clock_of(found[0]) if _ONLY_A_DAY.fullmatch(f"{text[: found.start()]} {text[found.end() :]}") else None


def clock_of(text: str) -> str | None:
    if twelve := _TWELVE.fullmatch(text):
        return "12:00:00" if twelve[1] else "00:00:00"
    match = _CLOCK.fullmatch(text)
    if not match or not (match[2] or match[4]):
        return None
    hour, minute, second = (int(part or 0) for part in match.group(1, 2, 3))
    if max(minute, second) > 59 or hour > (12 if match[4] else 23):
        return None
    if match[4]:
        hour = hour % 12 + (12 if match[4].lower() == "p" else 0)
    return f"{hour:02}:{minute:02}:{second:02}"


def spoken_date(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def spoken_time(moment: datetime) -> str:
    return f"{spoken_date(moment)}, {moment:%H:%M} UTC"


def _day(match: re.Match[str]) -> str | None:
    parts = match.groupdict()
    if "either" in parts:
        month, day = sorted((int(parts["either"]), int(parts["other"])))
        if day <= 12 and day != month:
            return None
    else:
        named = parts["month"].casefold()
        month, day = int(named) if named.isdecimal() else _MONTH_NUMBER.get(named, 0), int(parts["day"])
    try:
        found = date(int(parts["year"] or 2000), month, day).isoformat()
    except ValueError:
        return None
    return found if parts["year"] else f"-{found[4:]}"
