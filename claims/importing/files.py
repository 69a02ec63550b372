"""The JSON values in a file of any size, each with its line. A broken one costs only itself."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BufferedReader, TextIOWrapper
from typing import Any

from django.conf import settings

from documents.formats.decoding import encoding_of
from hyperstruck import jsontext

BLOCK = 2**20
_NOT_ASCII = bytes(range(128, 256))
_SEPARATORS = re.compile(r"[\s,\ufeff\x00\x1a]*+")
_UNDECODED = re.compile("[\udc80-\udcff]")
_FINDER = json.JSONDecoder(parse_int=str, strict=False)  # it only finds where a value ends
_LONGEST_TOKEN = 16  # an error this near the end of what has been read may be only a cut


@dataclass(frozen=True)
class Fault:
    cause: str


class ListEdge:
    pass


def values_in(file: BufferedReader, advanced: Callable[[int], object]) -> Iterator[tuple[int, Any]]:
    """A list at the top gives its items, between two ListEdges. `advanced` is told how many characters were passed."""
    encoding = encoding_of(file.read(4 * BLOCK).rstrip(_NOT_ASCII))  # half a character would mislead
    file.seek(0)
    stream = TextIOWrapper(file, "utf-8" if encoding == "ascii" else encoding, errors="surrogateescape")
    text, opened_on = _Text(stream, advanced), 0
    while first := text.next_character():
        line = text.line
        if first == ("]" if opened_on else "["):
            text.advance(text.at + 1)
            opened_on = 0 if opened_on else line
            yield line, ListEdge()
            continue
        try:
            yield line, text.take_value()
        except ValueError as error:
            has_more = text.skip_to_sibling()
            is_inline = opened_on == line
            lost = " The rest of its list was not read." if is_inline or (opened_on and not has_more) else ""
            yield line, Fault(f"{error}{lost}")
            if is_inline or not has_more:
                opened_on = 0
                yield line, ListEdge()
    if opened_on:
        yield opened_on, Fault("The list that opens here never closes, so the file may be cut short.")


def too_large() -> str:
    return f"It is over the limit of {settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MiB for one run."


class _Text:
    def __init__(self, stream: TextIOWrapper, advanced: Callable[[int], object]) -> None:
        self._stream, self._advanced, self._held, self._indent = stream, advanced, "", 0
        self.at, self.line = 0, 1

    def next_character(self) -> str:
        while True:
            gap = _SEPARATORS.match(self._held, self.at)
            assert gap
            if gap.end() < len(self._held) or not self._read_more():
                break
        if "\n" in gap[0]:
            self._indent = len(gap[0].rpartition("\n")[2])
        self.advance(gap.end())
        return self._held[self.at : self.at + 1]

    def advance(self, to: int) -> None:
        self.line += self._held.count("\n", self.at, to)
        self._advanced(to - self.at)
        self.at = to

    def take_value(self) -> Any:
        """What was read but cannot be used is a Fault. Broken JSON, whose end is unknown, is a ValueError."""
        end = self._end_of_value()
        written = self._held[self.at : end]
        self.advance(end)
        if _UNDECODED.search(written):
            return Fault(f"It has bytes that are not {self._stream.encoding}, as the file's start is.")
        return jsontext.loads(written)

    def skip_to_sibling(self) -> bool:
        """To the next line that opens a value, and is indented no further than the broken one."""
        sibling = re.compile(rf"\n(?=[ \t]{{0,{self._indent}}}[{{\[])")
        while not (found := sibling.search(self._held, self.at)):
            self.advance(max(self.at, len(self._held) - self._indent - 1))
            if not self._read_more():
                self.advance(len(self._held))
                return False
        self.advance(found.start())
        return True

    def _end_of_value(self) -> int:
        while True:
            try:
                return _FINDER.raw_decode(self._held, self.at)[1]
            except RecursionError:
                raise ValueError("It is nested too deeply.") from None
            except json.JSONDecodeError as error:
                may_be_cut = error.msg.startswith("Unterminated") or error.pos > len(self._held) - _LONGEST_TOKEN
                if may_be_cut and len(self._held) - self.at > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
                    raise ValueError(too_large()) from None
                if not (may_be_cut and self._read_more()):
                    line = self.line + self._held.count("\n", self.at, error.pos)
                    raise ValueError(f"It is not JSON: {error.msg.removesuffix(' at')}, on line {line}.") from None

    def _read_more(self) -> bool:
        if more := self._stream.read(min(max(BLOCK, len(self._held) - self.at), 8 * BLOCK)):
            self._held, self.at = self._held[self.at :] + more, 0
        return bool(more)
