"""Mail: who wrote to whom, the body that a mail client shows, and the attachments."""

import mimetypes
import re
from email import policy
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from email.parser import BytesParser
from typing import Any

from documents.blocks import Block, Extracted, Heading, NewPart, Paragraph, text_of
from documents.formats import extract, html, limits, text, type_of
from documents.formats.decoding import decode
from documents.formats.errors import Unreadable
from documents.formats.flow import lines_of, quoted

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_SIGNATURES = re.compile(r"application/(?:x-)?(?:pgp|pkcs7)-signature")
_OUTLOOK_REPLY = re.compile(r"(?i)-{2,} ?Original Message ?-{2,}|From: .*\n+Sent: ")
_LONGEST_HEADER = 4000


class _Policy(policy.EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """As plain text: the parsers of addresses and parameters are slow, and fail on much that clients accept."""
        value = " ".join(value[:_LONGEST_HEADER].split())
        return value if value.isascii() and "=?" not in value else str(super().header_fetch_parse("Subject", value))


class _Part(Message):
    """Checks the limits while the mail is being parsed."""

    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        limits.MAIL_PART_DEPTH.check(payload.depth)
        limits.MAIL_PARTS.spend(1)
        super().attach(payload)


def read(content: bytes) -> Extracted:
    mail = _parse(content)
    if not any(name in mail for name in (*_SHOWN, "Content-Type")):
        raise Unreadable("The file does not look like a mail: it has no headers. Set the document type to what it is.")
    reader = _Reader()
    return Extracted(reader.mail(mail, 0), reader.unseen, reader.unread)


def _parse(content: bytes) -> Message:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = decode(content).encode()
    return BytesParser(_Part, policy=_Policy()).parsebytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())


class _Reader:
    def __init__(self) -> None:
        self.unseen: list[str] = []
        self.unread: list[str] = []
        self._attachments = self._characters = 0

    def mail(self, mail: Message, depth: int) -> list[Block]:
        limits.MAIL_DEPTH.check(depth)
        if mail.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
            raise Unreadable("The mail is encrypted. Save a decrypted copy.")
        lines = [f"{name}: {value}" for name in _SHOWN if (value := " ".join(mail.get(name, "").split()))]
        self.unseen += [f"{name}: {value}" for name, value in mail.raw_items() if name.title() not in _SHOWN]
        attachments: list[Message] = []
        blocks = [Paragraph(lines), *_with_replies_quoted(self._body(mail, attachments))]
        if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in mail.defects):
            self.unread.append("The mail is cut short, so its last part may be incomplete.")
        limits.ATTACHMENTS.spend(len(attachments))
        for attachment in attachments:
            blocks += self._attachment(attachment, depth)
        return blocks

    def _body(self, part: Message, attachments: list[Message]) -> list[Block]:
        kind, disposition = part.get_content_type(), part.get_content_disposition()
        if part.get_content_maintype() == "multipart" and part.is_multipart():
            bodies = [(inner, self._body(inner, attachments)) for inner in _children(part)]
            if kind != "multipart/alternative":
                return [block for _, blocks in bodies for block in blocks]
            # An HTML part that shows nothing still wins: its plain twin is not what the reader saw.
            bodies.sort(
                key=lambda body: (body[0].is_multipart() or body[0].get_content_subtype() == "html", bool(body[1]))
            )
            self.unseen += ["\n".join(lines_of(blocks)) for _, blocks in bodies[:-1]]
            return bodies[-1][1] if bodies else []
        is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
        if is_text and disposition != "attachment" and not part.get_filename():
            return self._text(part)
        if not _SIGNATURES.fullmatch(kind) and not (kind.startswith("image/") and disposition != "attachment"):
            attachments.append(part)
        return []

    def _text(self, part: Message) -> list[Block]:
        written = decode(_payload(part), _charset(part))
        if part.get_content_subtype() == "html":
            extracted = html.read_markup(written, is_mail=True)
            self.unseen += extracted.unseen
            return extracted.blocks
        if str(part.get_param("format")).lower() == "flowed":
            written = _unflowed(written, drops_space=str(part.get_param("delsp")).lower() == "yes")
        return text.blocks_of(written, is_mail=True)

    def _attachment(self, part: Message, depth: int) -> list[Block]:
        self._attachments += 1
        number, name = self._attachments, part.get_filename() or ""
        try:
            blocks = self._attached(part, name, depth)
        except Unreadable as error:
            self.unread.append(f"Attachment {number} was not read. {error}")
            return []
        return [NewPart(), Heading(1, name), *blocks]

    def _attached(self, part: Message, name: str, depth: int) -> list[Block]:
        number = self._attachments
        kind = type_of(name) or type_of(f"file{mimetypes.guess_extension(part.get_content_type())}")
        if part.is_multipart():
            return self.mail(_children(part)[0], depth + 1)
        if kind == "eml":
            return self.mail(_parse(_payload(part)), depth + 1)
        if not kind:
            raise Unreadable("It is not of a type that can be read.")
        limits.CHARACTERS.check(self._characters)
        content = _payload(part)
        if _charset(part) and kind in ("text", "markdown", "csv", "json"):
            content = decode(content, _charset(part)).encode("utf-8-sig")
        extracted = extract(content, kind)
        self._characters += len(text_of(extracted.blocks))
        limits.CHARACTERS.check(self._characters)
        self.unseen += extracted.unseen
        self.unread += [f"Attachment {number}: {cause}" for cause in extracted.unread]
        return extracted.blocks


def _children(part: Message) -> list[Message]:
    return [inner for inner in part.get_payload() if isinstance(inner, Message)]


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _charset(part: Message) -> str | None:
    """Mailers declare ASCII by default, whatever they send."""
    return None if (charset := part.get_content_charset()) == "us-ascii" else charset


def _unflowed(written: str, *, drops_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on."""
    pieces, open_depth = [], None
    for line in written.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        goes_on = words.endswith(" ") and words != "-- "
        pieces += [] if depth == open_depth and words else ["\n", "> " * bool(depth)]
        pieces.append(words[:-1] if goes_on and drops_space else words)
        open_depth = depth if goes_on else None
    return "".join(pieces)


def _with_replies_quoted(blocks: list[Block]) -> list[Block]:
    """Outlook marks the earlier mail only by repeating its headers."""
    for at, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            ahead = [line[:300] for line in block.lines] + [line[:9] for line in lines_of(blocks[at + 1 : at + 2])]
            for number in range(len(block.lines)):
                if _OUTLOOK_REPLY.match("\n".join(ahead[number : number + 2])):
                    earlier = [Paragraph(block.lines[number:]), *blocks[at + 1 :]]
                    return [*blocks[:at], Paragraph(block.lines[:number]), *quoted(earlier)]
    return blocks
