"""Whether text can be told from what is behind it."""

import re

Colour = tuple[float, float, float]  # red, green and blue, from 0 to 1

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (1, 1, 1)
_FAINTEST = 0.07


def from_hex(value: str) -> Colour | None:
    if not re.fullmatch("[0-9A-Fa-f]{6}", value):
        return None
    red, green, blue = bytes.fromhex(value)
    return red / 255, green / 255, blue / 255


def blends_in(ink: Colour, paper: Colour | None, opacity: float = 1) -> bool:
    """`paper` is None over a picture, where any colour may show."""
    contrast = max(abs(a - b) for a, b in zip(ink, paper, strict=True)) if paper else 1
    return contrast * opacity < _FAINTEST
