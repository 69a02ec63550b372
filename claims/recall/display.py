"""A source's words for a person to judge: nothing in them hides, and nothing invites a click."""

import regex

from claims.statements import Json

_HIDDEN = regex.compile(r"(?![\n\t])[\p{Cc}\p{Cf}\U000e0000-\U000e01ef]")
_LINK = regex.compile(r"(?i)\bhttp(?=s?://)")


def exposed(text: str) -> str:
    return _HIDDEN.sub(lambda hidden: f"[U+{ord(hidden[0]):04X}]", text.replace("\r\n", "\n"))


def rendered(text: str) -> Json:
    return {
        "raw_text": text,
        "display_text": _LINK.sub("hxxp", exposed(text)).replace("www.", "www[.]"),
        "raw_char_count": len(text),
        "visible_char_count": len(_HIDDEN.sub("", text)),
    }
