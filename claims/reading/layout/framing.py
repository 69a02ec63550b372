"""Finds what each part of a document is about."""

import re

from claims.reading.frames import Frame
from claims.reading.layout.forms import entity_above
from claims.reading.layout.labels import entity_in
from claims.reading.layout.papers import day_in, is_bank_letter, title_in
from claims.reading.layout.parts import Part, parts_of
from claims.reading.layout.pieces import Entry
from claims.reading.subjects import could_be_name
from claims.rules.names import Mention
from documents.outline import Form, Outline, Segment

_SAYS_NOTHING = re.compile(
    r"(?i)(?:\d+\W+)?(?:(?:sheet|table|tab|page|part|section|chapter|feuil|tabelle|blad|hoja|foglio) ?[\divx]*|data"
    r"|untitled|introduction|overview|summary"
    r"|(?:table of )?contents|purpose|background|notes?|draft|memo|attachment.*|\d+)"
)
_NAMES_A_DOCUMENT = re.compile(r"(?i)^(?>.*?\w ).*\b(?:agreement|contract|policy|terms|handbook|manual|guide|report)\b")


def frames_of(outline: Outline, *, subject: Mention | None, title: str) -> list[Frame]:
    """One for each part, by its number. A declared subject wins."""
    parts = parts_of(outline)
    covering, frames = parts[0].mail, []
    for part in parts:
        # An attachment comes from whoever sent the mail.
        mail, paper = part.mail or covering, part.paper
        issuer = part.parties.issuer if paper else None
        dates = (day_in(each.date.text) for each in (paper, mail) if each and each.date)
        frames.append(
            Frame(
                subject=subject or (Mention(name=issuer.text) if issuer else mail.subject if mail else None),
                title=_title_of(part) or title,
                qualifiers=paper.qualifiers if paper else {},
                sender=mail.address.text.lower() if mail else "",
                dated=next(filter(None, dates), None),
                is_outsiders=paper is not None or (not mail and is_bank_letter(part.units)),
            )
        )
    return frames


def named_owner(frame: Frame, unit: Segment) -> Mention | None:
    return frame.subject or (None if frame.is_outsiders else entity_above(unit.headings))


def owner_of(frame: Frame, unit: Segment) -> Mention | None:
    """Whose a line is that names nobody."""
    if owner := named_owner(frame, unit):
        return owner
    return Mention(name=entity_in(frame.title) or frame.title) if could_be_name(frame.title) else None


def _title_of(part: Part) -> str:
    if part.mail:
        return part.mail.topic if could_be_name(part.mail.topic) else ""
    top = next((unit for unit in part.units[:3] if unit.form == Form.HEADING), None)
    if not top or _SAYS_NOTHING.fullmatch(top.text) or title_in(Entry(top, top.text, 0, 0)):
        return ""
    # The first of several headings of one rank is a section's.
    is_alone = all(unit.headings[:1] == top.headings[:1] for unit in part.units[3:])
    is_above_another = any(unit.form == Form.HEADING for unit in part.units[1:2]) and top is part.units[0]
    is_title = is_alone or is_above_another or _NAMES_A_DOCUMENT.search(top.text)
    return top.text if is_title and could_be_name(top.text) else ""
