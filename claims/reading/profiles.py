"""What a curator has said of one tool, where the general rules read it wrongly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from documents.wording import Words, phrase_of

OWN_TOOLS = "tools"  # which count as one system
_MCP_SERVER = re.compile(r"mcp__(.+?)__")


@dataclass(frozen=True)
class Profile:
    """Fields and arguments are named in plain words, so `address.zip` and `addressZip` are both "address zip"."""

    is_ignored: bool = False
    is_reachable: bool = False
    source: str = ""
    subject: str = ""
    qualifiers: Words = ()
    ignored: Words = ()
    readings: Words = ()
    trusted: Words = ()
    former_sources: Words = ()  # the keys of the names that it has had

    def source_of(self, tool: str) -> tuple[str, str]:
        """The key and the label of a result that declares no source."""
        if self.source:
            return declared_source(self.source), self.source
        server = _MCP_SERVER.match(tool)
        return (f"mcp:{server[1]}", server[1]) if server else (OWN_TOOLS, tool)

    def has_been(self, tool: str, source: str) -> bool:
        return source in (NO_PROFILE.source_of(tool)[0], *self.former_sources)

    def ignores(self, keys: Sequence[str], words: Words) -> bool:
        """A field takes with it all that is under it."""
        return bool(self.ignored) and any(_is_among(self.ignored, keys[: n + 1], words) for n in range(len(keys)))

    def is_reading(self, keys: Sequence[str], words: Words) -> bool:
        return _is_among(self.readings, keys, words)

    def trusts(self, keys: Sequence[str]) -> bool:
        """Only by its whole path: a contact's `notes` may have another author than the record's."""
        return bool(self.trusted) and " ".join(map(phrase_of, keys)) in self.trusted


NO_PROFILE = Profile()


def declared_source(label: str) -> str:
    return f"declared:{label.casefold()}"


def _is_among(names: Words, keys: Sequence[str], words: Words) -> bool:
    """By the attribute that it gives, or by the end of its path."""
    if not names:
        return False
    phrases = [phrase_of(key) for key in keys]
    return " ".join(words) in names or any(" ".join(phrases[at:]) in names for at in range(len(phrases)))
