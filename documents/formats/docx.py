"""Word documents as they read with every tracked change accepted. python-docx skips text boxes and insertions."""

import re
import zipfile
from collections.abc import Iterator

from documents.blocks import Block, Extracted, Heading, Paragraph, text_of
from documents.formats import limits
from documents.formats.archive import open_archive, parse_xml
from documents.formats.boxes import Box, box_blocks
from documents.formats.colours import WHITE, Colour, from_hex
from documents.formats.docx_styles import (
    NAMESPACE,
    Node,
    Properties,
    Styles,
    W,
    heading_level,
    is_item,
    is_legible,
    is_on,
    properties,
)
from documents.formats.errors import Unreadable
from documents.formats.flow import Flow, as_items, lines_of, words_in

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_DELETED = (f"{W}del", f"{W}moveFrom")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page\W*)?\d*(?:\s*(?:of|/)\s*\d*)?\W*")
_WIDEST_SPAN = 63


def read(content: bytes) -> Extracted:
    archive = open_archive(content)
    documents = _parts(archive, r"document\d*")
    if not documents:
        raise Unreadable("The file is an archive with no Word document in it. Set the document type to what it is.")
    reader = _Reader(Styles(next(iter(_parts(archive, "styles")), None)))
    background = documents[0].find(f"{W}background")
    paper = (None if background is None else from_hex(background.get(f"{W}color", ""))) or WHITE
    body = [
        block for root in documents[:1] + _parts(archive, "footnotes|endnotes") for block in reader.blocks(root, paper)
    ]
    headers, footers = (
        _once([reader.blocks(root, paper) for root in _parts(archive, rf"{name}\d*")]) for name in ("header", "footer")
    )
    reader.unseen += [_all_text(note) for root in _parts(archive, "comments") for note in root]
    links = (parse_xml(archive.read(name)) for name in archive.namelist() if name.endswith(".rels"))
    reader.unseen += [link.get("Target", "") for root in links for link in root if link.get("TargetMode")]
    if not text_of(body + headers + footers) and any(name.startswith("word/media/") for name in archive.namelist()):
        raise Unreadable("The document holds only pictures, as a scanned one does. Run OCR on it first.")
    return Extracted([*headers, *body, *footers], reader.unseen)


def _parts(archive: zipfile.ZipFile, pattern: str) -> list[Node]:
    names = sorted({name for name in archive.namelist() if re.fullmatch(rf"word/(?:{pattern})\.xml", name)})
    return [parse_xml(archive.read(name).replace(_STRICT, NAMESPACE.encode())) for name in names]


def _once(margins: list[list[Block]]) -> list[Block]:
    lines = dict.fromkeys(line.strip() for blocks in margins for line in lines_of(blocks))
    return [Paragraph([line for line in lines if len(line) > 40 or not _PAGE_NUMBER.fullmatch(line)])]


def _all_text(node: Node) -> str:
    return "".join(each.text or "\n" for each in node.iter(f"{W}p", f"{W}t", f"{W}delText", f"{W}instrText"))


class _Reader:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self.unseen: list[str] = []

    def blocks(self, node: Node, paper: Colour | None) -> list[Block]:
        blocks: list[Block] = []
        for child in self._within(node, "p", "tbl"):
            blocks += self._paragraph(child, paper) if child.tag == f"{W}p" else self._table(child, paper)
        return blocks

    def _within(self, node: Node, *names: str) -> Iterator[Node]:
        """Looks through content controls, links, insertions and any other wrapper."""
        for child in node:
            if child.tag in _DELETED or (
                child.tag == f"{W}sdt" and child.find(f"{W}sdtPr/{W}showingPlcHdr") is not None
            ):
                self.unseen.append(_all_text(child))
            elif child.tag.removeprefix(W) in names:
                yield child
            elif len(child) and not child.tag.endswith("}Fallback"):  # which repeats the choice before it
                yield from self._within(child, *names)

    def _paragraph(self, node: Node, paper: Colour | None) -> list[Block]:
        style = self._styles.of_paragraph(node)
        flow, boxes, hidden = Flow(), [], []
        for run in self._within(node, "r"):
            look = self._styles.of_run(run, style)
            if not is_legible(look, paper):
                hidden.append(_all_text(run))
                continue
            text = self._text(run)
            flow.write(f"^{text}" if look.get("vertAlign") == "superscript" and text.isdigit() else text)
            for box in self._within(run, "txbxContent"):
                boxes += self.blocks(box, None)  # a shape has a fill of its own
        self.unseen += ["".join(hidden)] if hidden else []
        return _styled(flow.blocks(), style) + boxes

    def _text(self, run: Node) -> str:
        self.unseen += [code.text or "" for code in run.iterchildren(f"{W}instrText")]
        return "".join(child.text or "" if child.tag == f"{W}t" else _CHARACTERS.get(child.tag, "") for child in run)

    def _table(self, table: Node, paper: Colour | None) -> list[Block]:
        own = properties(table.find(f"{W}tblPr"))
        paper = (
            None if "isShaded" in self._styles.named(own.get("tblStyle", "")) else from_hex(own.get("shd", "")) or paper
        )
        grid: list[list[Box]] = []
        has_header = None
        for row in self._within(table, "tr"):
            shape = properties(row.find(f"{W}trPr"))
            if "del" in shape:
                self.unseen.append(_all_text(row))
                continue
            has_header = has_header or is_on(shape, "tblHeader") or None
            grid.append(self._row(row, shape, grid[-1] if grid else [], paper))
        return box_blocks(grid, has_header=has_header)

    def _row(self, row: Node, shape: Properties, above: list[Box], paper: Colour | None) -> list[Box]:
        boxes: list[Box] = [[]] * min(int(shape.get("gridBefore", 0)), _WIDEST_SPAN)
        for cell in self._within(row, "tc"):
            own = properties(cell.find(f"{W}tcPr"))
            box = self.blocks(cell, from_hex(own.get("shd", "")) or paper)
            merge = cell.find(f"{W}tcPr/{W}vMerge")
            if merge is not None and merge.get(f"{W}val") != "restart" and len(boxes) < len(above):
                self.unseen.append(words_in(box))
                box = above[len(boxes)]
                limits.CHARACTERS.spend(len(words_in(box)))
            boxes += [box] + [[]] * (min(int(own.get("gridSpan", 1)), _WIDEST_SPAN) - 1)
        limits.CELLS.spend(len(boxes))
        return boxes


def _styled(blocks: list[Block], style: Properties) -> list[Block]:
    if not blocks:
        return []
    if level := heading_level(style):
        return [Heading(level, words_in(blocks))]
    return [as_items(list(lines_of(blocks)))] if is_item(style) else blocks
