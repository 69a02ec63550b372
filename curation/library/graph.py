"""Places a tree's nodes, in columns for a wide screen and indented for a narrow one. Widths are percentages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

HEIGHT = 76
_WIDE_STEP, _NARROW_STEP = HEIGHT + 10, HEIGHT + 8
# The left edge and the width of each.
_COLUMNS = {"version": (0, 10), "unit": (13, 24), "claim": (40, 22), "successor": (65, 17), "runs": (85, 15)}
_INDENT = 6


@dataclass
class Node:
    kind: str
    html: SafeString
    children: list["Node"] = field(default_factory=list)


class Box(NamedTuple):
    node: Node
    x: int
    y: int
    width: int


@dataclass
class Drawing:
    boxes: list[Box] = field(default_factory=list)
    edges: str = ""  # as one path
    height: int = 0

    @property
    def nodes(self) -> SafeString:
        """As HTML within the drawing, so that words in any script wrap and are cut to fit."""
        return mark_safe(
            "".join(
                f'<foreignObject x="{x}%" y="{y}" width="{width}%" height="{HEIGHT}">'
                f'<div class="node {node.kind}">{node.html}</div></foreignObject>'
                for node, x, y, width in self.boxes
            )
        )


def in_columns(roots: Sequence[Node]) -> Drawing:
    """A node is level with its first child, and each leaf has a row."""
    drawing = Drawing()

    def place(node: Node) -> Box:
        left, width = _COLUMNS[node.kind]
        drawing.boxes.append(box := Box(node, left, drawing.height, width))
        drawing.height += 0 if node.children else _WIDE_STEP
        for child in map(place, node.children):
            start, y, child_y = left + width, box.y + HEIGHT // 2, child.y + HEIGHT // 2
            turn = f"h1q1 0 1 12V{child_y - 12}q0 12 1 12" if child_y > y else ""
            drawing.edges += f"M{start} {y}{turn}H{child.x}"
        return box

    for root in roots:
        place(root)
    return drawing


def indented(roots: Sequence[Node]) -> Drawing:
    drawing = Drawing()

    def place(node: Node, left: int) -> Box:
        drawing.boxes.append(box := Box(node, left, drawing.height, 100 - left))
        drawing.height += _NARROW_STEP
        for child in (place(each, left + _INDENT) for each in node.children):
            drawing.edges += f"M{left + 2} {box.y + HEIGHT}V{child.y + HEIGHT // 2 - 6}q0 6 2 6H{child.x}"
        return box

    for root in roots:
        place(root, 0)
    return drawing
