"""Tells a line that was wrapped from one that was meant to end."""

import re
from itertools import pairwise

import regex

from documents.blocks import ENDS_SENTENCE, PAIR
from documents.wording import vocabulary

BULLET = re.compile(r"[-*+–][ \t]+(?=\S)|[•◦▪▫■●○‣⁃∙·・➢►✓\uf0a7\uf0b7\uf0d8\uf0fc]\s*(?=\S)")
NUMBER = re.compile(r"(\d{1,3})[.)][ \t]+(?=\S)")
GAP = re.compile(r"(?<=[^\s.!?]) {3,}+(?=\S)")  # typed in place of a tab

_CLAUSE = re.compile(r"\(?[a-z][.)]\s|\([ivx\d]{1,4}\)\s|\d{1,2}(?:\.\d{1,2})+\.?\s+[A-Z]")
_CANNOT_END = vocabulary(
    "a an the of to in on at by for from with and or but nor as is are was were be been has have had that which than "
    "its their our your per into under between within must shall will may not de la le les des du et der die das und"
)
_GREETING = re.compile(r"(?i)(?:dear|hi|hello|thanks|thank you|cheers|yours|sincerely|(?:\w+ ){0,2}regards|best)\b")
_ADDRESS = re.compile(r"(?:\S[^\s@]*+@|https?://|www\.)\S++(?<![.,])$")
_PLAIN_WORD = regex.compile(r"(?<!\S)[\p{Ll}\p{Lo}][\p{L}\p{M}]+(?![@\w])")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー、。，！？」）]")
_STOP = re.compile(r"[.!?](?:\s|$)|[。！？।؟]")
_NARROWEST = 28


def unwrapped(lines: list[str]) -> list[str]:
    """One paragraph's lines, as typed, with the soft wraps joined."""
    lines = [line.strip() for line in lines if line.strip()]
    if len(lines) < 2:
        return lines
    width = max(map(_width, lines))
    is_prose = bool(_STOP.search(lines[-1])) or lines[-1].endswith(":") or any(". " in line for line in lines)
    kept = [[lines[0]]]
    for line, following in pairwise(lines):
        is_full = _width(line) >= _NARROWEST and _width(line) + len(following.split()[0]) >= min(width, 80) * 0.85
        if is_wrapped(line, following, is_full=is_full and is_prose, goes_on=len(kept[-1]) > 1):
            kept[-1].append(following)
        else:
            kept.append([following])
    return [joined(pieces) for pieces in kept]


def is_wrapped(line: str, following: str, *, is_full: bool, goes_on: bool) -> bool:
    """`is_full`: the next word would not have fitted. `goes_on`: the line itself continues the one before."""
    if "\t" in line or "\t" in following or BULLET.match(following) or not any(map(str.isalnum, following[:80])):
        return False
    words = line[-200:].split()
    is_pair = not goes_on and bool(PAIR.match(line))
    is_open = words[-1] in _CANNOT_END and len(words) > 1
    if NUMBER.match(following) or _CLAUSE.match(following):
        is_within = line.endswith((", and", ", or")) and following[0] == "(" and not _CLAUSE.match(line)
        return is_full and (is_within or (is_open and words[-1] not in ("and", "or")))
    if PAIR.match(following):
        return not is_pair and (is_open or (is_full and following[0].islower() and not ENDS_SENTENCE.search(line[-9:])))
    if is_open:
        return True
    if _ADDRESS.match(following) or (len(words) <= 4 and line.endswith(",") and _GREETING.match(line)):
        return False
    if following[0].islower() and (is_full or len(line) > 50 or (not is_pair and _STOP.search(following))):
        return True
    if is_pair and not (is_full and len(_PLAIN_WORD.findall(line[-200:])) >= 4):
        return False
    if not _PLAIN_WORD.search(line[-200:]):
        return is_full and (goes_on or len(words) >= 8)
    if ENDS_SENTENCE.search(line[-9:]):
        return bool(_PLAIN_WORD.search(following[:200])) and (bool(_STOP.search(following)) or len(following) > 40)
    return (is_full and not line.endswith(":")) or (following[0].islower() and (goes_on or line.endswith(",")))


def joined(pieces: list[str]) -> str:
    kept = pieces[:1]
    for before, piece in pairwise(pieces):
        is_tight = (_UNSPACED.match(before[-1]) and _UNSPACED.match(piece)) or (
            before.endswith("-") and before[-2:-1].isalnum() and not piece.startswith(("and ", "or "))
        )
        kept += [piece] if is_tight else [" ", piece]
    return "".join(kept)


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_UNSPACED.findall(line[:200]))
