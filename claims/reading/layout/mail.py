"""Reads a mail's header lines and its signature."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from claims.reading.layout.addresses import address_from, is_postal
from claims.reading.layout.glossary import letters_of
from claims.reading.layout.invoices import detail_name
from claims.reading.layout.labels import DEPARTMENT, EMAIL, has_legal_suffix, is_proper_name
from claims.reading.layout.notes import Note
from claims.reading.layout.parties import is_detail, matches_a_domain
from claims.reading.layout.pieces import Entry
from claims.rules.names import Mention, name_key
from documents.wording import vocabulary

_HEADERS = vocabulary("from to cc bcc date sent subject reply-to attachments attachment")
_SIGN_OFF = re.compile(r"(?i)(?:\w+ )?(?:regards|thanks|thank you|best|cheers|sincerely|wishes|faithfully)[,.!]?")
_JOB = re.compile(
    r"(?i)\b(?:manager|director|officer|engineer|scientist|analyst|lead|head of|president|founder|c[efto]o|vp"
    r"|assistant|coordinator|specialist|consultant|accountant|executive|administrator|representative|partner|owner"
    r"|controller|designer|developer|advis[eo]r|clerk|supervisor|associate|counsel|bookkeeper)\b"
)
_LONGEST_SIGNATURE = 12


@dataclass(frozen=True)
class Mail:
    header: dict[str, Entry]
    address: Entry
    name: str
    signature: list[Entry]

    @property
    def topic(self) -> str:
        subject = self.header.get("subject")
        return re.sub(r"(?i)^(?:(?:re|fwd?|aw|wg): ?)+", "", subject.text) if subject else ""

    @property
    def date(self) -> Entry | None:
        return self.header.get("date") or self.header.get("sent")

    @property
    def organisation(self) -> str:
        domains = set(map(letters_of, self.address.text.partition("@")[2].split(".")[:-1]))
        signed = [entry.text for entry in self.signature if not entry.label and not is_postal(entry.text)]
        names = [name for text in (self.name, *signed) if is_proper_name(name := DEPARTMENT.sub("", text))]
        firms = [name for name in names if has_legal_suffix(name) or matches_a_domain(name, domains)]
        is_department = names and self.name != names[0] and self.name.startswith(names[0])
        return next(iter(firms or names[: bool(is_department)]), "")

    @property
    def person(self) -> Mention:
        is_firm = self.organisation and name_key(DEPARTMENT.sub("", self.name)) == name_key(self.organisation)
        if is_firm:
            return Mention(name=self.organisation)
        return Mention(name=self.name) if is_proper_name(self.name) else Mention(id=self.address.text)

    @property
    def subject(self) -> Mention | None:
        name = self.organisation or self.person.name
        return Mention(name=name) if name else None

    def notes(self) -> list[Note]:
        sender, which = self.person, {"mail": self.date.text if self.date else self.topic}
        about = {"mail subject": self.header.get("subject"), "mail date": self.date}
        notes = [Note(self.address, "email", sender)]
        notes += [Note(entry, name, sender, which) for name, entry in about.items() if entry]
        return notes + [note for at in range(len(self.signature)) if (note := self._signed(at, sender))]

    def _signed(self, at: int, sender: Mention) -> Note | None:
        entry, first = self.signature[at], self.signature[0]
        # A department's mail is signed by one of its people.
        is_person = is_proper_name(first.text) and name_key(first.text) != name_key(self.organisation)
        is_other = (
            is_person and not sender.name.startswith(first.text) and " " in first.text and not _JOB.search(first.text)
        )
        signer = Mention(name=first.text) if is_other else sender
        firm = Mention(name=self.organisation) if self.organisation else signer
        if is_detail(entry):
            return Note(entry, name := detail_name(entry), signer if name in ("phone", "mobile", "email") else firm)
        if entry.label or not at:
            return None
        if is_postal(entry.text) and not any(is_postal(each.text) for each in self.signature[:at]):
            return Note(address_from(self.signature, at), "address", firm)
        if entry.text == self.organisation:
            return Note(entry, "organisation", signer) if signer != firm else None
        job = entry.part(0, len(re.split(r", | at ", entry.text)[0]))
        return Note(job, "job title", signer) if _JOB.search(job.text) and job.text.count(" ") < 6 else None


def mail_among(entries: Sequence[Entry]) -> Mail | None:
    lines = list(takewhile(lambda entry: entry.unit.block == entries[0].unit.block, entries[:30]))
    header = {entry.label.lower(): entry for entry in reversed(lines) if is_header_line(entry)}
    if not lines or not is_header_line(lines[0]) or "from" not in header or len(header) < 2:
        return None
    if not (address := re.search(EMAIL, header["from"].text)):
        return None
    name = header["from"].text[: address.start()].strip(' "<')
    name = " ".join(reversed(name.split(", "))) if name.count(",") == 1 and not has_legal_suffix(name) else name
    body = list(takewhile(lambda entry: not _begins_a_quotation(entry), entries[len(lines) :]))
    return Mail(header, header["from"].part(*address.span()), name, _signature(body, name))


def is_header_line(entry: Entry) -> bool:
    return entry.label.lower() in _HEADERS


def _begins_a_quotation(entry: Entry) -> bool:
    return entry.label.lower() == "from" or entry.unit.text.endswith("wrote:") or entry.unit.text.startswith(">")


def _signature(body: list[Entry], name: str) -> list[Entry]:
    tail = body[-2 * _LONGEST_SIGNATURE :]
    for at in reversed(range(len(tail))):
        if tail[at].text == name and not tail[at].label:
            is_signed_above = any(_SIGN_OFF.fullmatch(entry.text) for entry in tail[max(0, at - 4) : at - 1])
            if not is_signed_above:
                return tail[at : at + _LONGEST_SIGNATURE]
        if _SIGN_OFF.fullmatch(tail[at].text):
            return tail[at + 1 : at + 1 + _LONGEST_SIGNATURE]
    return []
