"""HTML as a person sees it in a browser or a mail client."""

import re
from collections.abc import Iterator

from documents.blocks import Block, Extracted, Heading, Paragraph
from documents.formats import limits
from documents.formats.boxes import Box, box_blocks
from documents.formats.decoding import decode
from documents.formats.flow import SOFT_BREAK, TAB, Flow, as_items, lines_of, quoted, words_in
from documents.formats.html_tree import Node, visible_tree
from documents.wording import vocabulary

_CHARSET = re.compile(rb"(?i)<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*[\"']?(?!utf-?16)([\w-]+)")
_BLOCKS = vocabulary(
    "address article aside blockquote body caption center dd details dialog div dt fieldset figcaption figure footer "
    "form header hr legend main nav p pre section summary td th tr"
)
_HEADINGS = vocabulary("h1 h2 h3 h4 h5 h6")
_WIDEST_SPAN = 100


def read(content: bytes) -> Extracted:
    declared = _CHARSET.search(content[:4096])
    return read_markup(decode(content, declared[1].decode() if declared else None))


def read_markup(markup: str, *, is_markdown: bool = False, is_mail: bool = False) -> Extracted:
    extracted = Extracted()
    root = visible_tree(markup if is_markdown else re.sub(f"[{SOFT_BREAK}{TAB}]", " ", markup), extracted.unseen)
    if root is not None:
        extracted.blocks = _Reader(is_mail).blocks(root)
    return extracted


class _Reader:
    def __init__(self, is_mail: bool) -> None:
        self._is_mail = is_mail

    def blocks(self, node: Node) -> list[Block]:
        flow = Flow()
        self._read(node, flow)
        return flow.blocks()

    def _read(self, node: Node, flow: Flow) -> None:
        flow.write(node.text or "")
        for child in node:
            if _is_shown(child):
                self._element(child, flow)
            if child.tail:
                flow.write(child.tail)

    def _element(self, node: Node, flow: Flow) -> None:
        tag = node.tag
        if tag == "br":
            flow.write("\n")
        elif tag in _HEADINGS:
            flow.add(Heading(int(tag[1]), words_in(self.blocks(node))))
        elif tag == "li":
            flow.add(*_item(node, self.blocks(node)))
        elif tag == "dl":
            flow.add(Paragraph(self._definitions(node)))
        elif tag == "table":
            flow.add(*self._table(node))
        elif self._is_mail and (tag == "blockquote" or "yahoo_quoted" in node.get("class", "")):
            flow.add(*quoted(self.blocks(node)))
        elif tag in _BLOCKS or tag in ("ul", "ol") or node.get("data-block") is not None:
            flow.add()
            self._read(node, flow)
            flow.add()
        elif tag == "input":
            flow.write(node.get("value", "") if node.get("type", "text").lower() in ("text", "email", "tel") else "")
        else:
            # Without a mark, a footnote's number would join the figure before it.
            flow.write("^" if tag == "sup" and (node.text or "").isdigit() else "")
            self._read(node, flow)

    def _definitions(self, node: Node) -> list[str]:
        lines: list[str] = []
        term = ""
        for child in filter(_is_shown, node):
            if child.find("dt") is not None:
                lines += self._definitions(child)
            elif child.tag == "dt":
                term = words_in(self.blocks(child)).rstrip(": ")
                lines.append(term)
            elif said := words_in(self.blocks(child)):
                limits.CELLS.spend(len(term))
                if lines[-1:] == [term]:
                    lines.pop()
                lines.append(f"{term}: {said}" if term else said)
        return lines

    def _table(self, table: Node) -> list[Block]:
        strays: list[Block] = []
        rows = [list(self._parts(row, ("td", "th"), strays)) for row in self._parts(table, ("tr",), strays)]
        rows = [row for row in rows if row]
        top = next((row for row in rows if len(row) > 1), rows[0] if rows else [])
        named = [cell for cell in top if cell.tag == "th" or next(cell.iterancestors("thead"), None) is not None]
        has_header = None if not named else len(named) >= max(len(top) - 1, min(len(top), 2))
        grid = self._grid(rows)
        if has_header and grid and not any(grid[0]):
            has_header = False
        is_layout = table.get("role") in ("presentation", "none") and not has_header
        return strays + box_blocks(grid, has_header=has_header, is_layout=is_layout)

    def _parts(self, node: Node, tags: tuple[str, ...], strays: list[Block]) -> Iterator[Node]:
        """A table's rows or a row's cells. A browser shows anything else above the table."""
        for text in (node.text, *(child.tail for child in node)):
            strays += [Paragraph([text])] if text and text.strip() else []
        for child in filter(_is_shown, node):
            if child.tag in tags:
                yield child
            elif child.tag != "table" and any(inner.tag in tags for inner in child):
                yield from self._parts(child, tags, strays)
            else:
                strays += self._table(child) if child.tag == "table" else self.blocks(child)

    def _grid(self, rows: list[list[Node]]) -> list[list[Box]]:
        """A cell that spans rows speaks for each of them."""
        grid = []
        above: dict[int, tuple[Box, int]] = {}  # by column, with the row that it ends before
        for number, cells in enumerate(rows):
            above = {column: held for column, held in above.items() if held[1] > number}
            row = {column: box for column, (box, _) in above.items()}
            column = 0
            for cell in cells:
                while column in row:
                    column += 1
                box, height = self.blocks(cell), _span(cell, "rowspan", len(rows) - number)
                spanned = range(column, column + _span(cell, "colspan", _WIDEST_SPAN))
                row |= {at: [] for at in spanned} | {column: box}
                if height > 1:
                    label = box if len(list(lines_of(box))) == 1 else []
                    limits.CHARACTERS.spend(len(words_in(label)) * (height - 1))
                    above |= {at: ([], number + height) for at in spanned} | {column: (label, number + height)}
            limits.COLUMNS.check(max(row) + 1)  # spans can widen every row, at a few bytes each
            limits.CELLS.spend(max(row) + 1)
            grid.append([row.get(column, []) for column in range(max(row) + 1)])
        return grid


def _is_shown(node: Node) -> bool:
    return isinstance(node.tag, str) and node.get("hidden") is None


def _span(cell: Node, name: str, most: int) -> int:
    digits = cell.get(name, "").strip()[:6]
    return min(max(int(digits), 1), most) if digits.isdecimal() else 1


def _item(node: Node, blocks: list[Block]) -> list[Block]:
    parent = node.getparent()
    if parent is not None and parent.tag == "ol" and blocks and isinstance(blocks[0], Paragraph):
        is_alone = node.getnext() is None and node.getprevious() is None
        if is_alone:  # in Markdown, this may be a date or a year and no list at all
            first, *rest = blocks[0].lines
            return [Paragraph([f"{parent.get('start', '1')}. {first}", *rest]), *blocks[1:]]
    return [as_items(block.lines) if isinstance(block, Paragraph) else block for block in blocks]
