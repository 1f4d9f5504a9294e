"""Markdown as a Word document, with Word's own headings, lists, tables and links."""

import io
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, RGBColor
from docx.text.paragraph import Paragraph
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from bobcrew.workshops.writing.sections import printable

CODE_STYLE = "Code"
CODE_FONT = "Consolas"
LIST_LEVELS = 3
"""Word's own styles go no deeper."""
LOGO_INCHES, PICTURE_INCHES = (3.0, 1.5), (6.0, 4.0)
"""The width and the height that a picture is fitted into."""

_HIGHLIGHTED = re.compile(r"(\[MISSING: [^\[\]\n]+\]|\[CHECK\])")
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@dataclass(frozen=True)
class _Look:
    strong: bool = False
    em: bool = False
    s: bool = False
    link: Any = None


def render(text: str, title: str, pictures: Sequence[bytes] = ()) -> bytes:
    """The first of `pictures` heads the document, and the others follow its text."""
    pages = _Pages(printable(title))
    for picture in pictures[:1]:
        pages.picture(picture, LOGO_INCHES)
    for node in Node(MARKDOWN.parse(printable(text))).children:
        pages.block(node)
    for picture in pictures[1:]:
        pages.picture(picture, PICTURE_INCHES)
    saved = io.BytesIO()
    pages.document.save(saved)
    return saved.getvalue()


class _Pages:
    def __init__(self, title: str) -> None:
        self.document = docx.Document()
        about = self.document.core_properties
        about.title, about.author, about.comments = title[:255], "", ""
        self.document.styles.add_style(CODE_STYLE, WD_STYLE_TYPE.PARAGRAPH).font.name = CODE_FONT
        self._styles: dict[str, str] = {}
        # The template's bullet is a sign of the Symbol font, and an empty box where that is not installed.
        for level in self.document.part.numbering_part.element.xpath('.//w:lvl[w:numFmt/@w:val="bullet"]'):
            level.find(qn("w:lvlText")).set(qn("w:val"), "•")
            level.remove(level.find(qn("w:rPr")))

    def block(self, node: Node, style: str | None = None, depth: int = 0) -> None:
        if node.type == "heading":
            level = int(node.tag[1])
            self._inline(self._paragraph("Title" if level == 1 else f"Heading {level - 1}"), node, _Look())
        elif node.type == "paragraph":
            self._inline(self._paragraph(style), node, _Look())
        elif node.type in ("fence", "code_block"):
            self._text(self._paragraph(CODE_STYLE), node.content.rstrip("\n"), _Look())
        elif node.type in ("bullet_list", "ordered_list"):
            self._list(node, depth)
        elif node.type == "table":
            self._table(node)
        elif node.type == "hr":
            borders = OxmlElement("w:pBdr")
            borders.append(OxmlElement("w:bottom", {qn("w:val"): "single", qn("w:sz"): "6"}))
            self._paragraph(None)._p.get_or_add_pPr().append(borders)
        else:
            for child in node.children:
                self.block(child, "Quote", depth)

    def picture(self, data: bytes, inches: tuple[float, float]) -> None:
        shape = self.document.add_picture(io.BytesIO(data))
        scale = min(inches[0] / shape.width, inches[1] / shape.height)
        shape.width, shape.height = Inches(shape.width * scale), Inches(shape.height * scale)

    def _paragraph(self, style: str | None) -> Paragraph:
        paragraph = self.document.add_paragraph()
        if style:
            # python-docx would search all the styles for each paragraph.
            if style not in self._styles:
                self._styles[style] = self.document.styles[style].style_id
            paragraph._p.style = self._styles[style]
        return paragraph

    def _list(self, node: Node, depth: int) -> None:
        level = f" {min(depth + 1, LIST_LEVELS)}" if depth else ""
        style = f"List {'Number' if node.type == 'ordered_list' else 'Bullet'}{level}"
        numbering = self._restart(style, int(node.attrs.get("start", 1))) if node.type == "ordered_list" else None
        for item in node.children:
            paragraph, rest = self._paragraph(style), item.children
            if numbering:
                place = paragraph._p.get_or_add_pPr().get_or_add_numPr()
                place.get_or_add_ilvl().val, place.get_or_add_numId().val = 0, numbering
            if rest and rest[0].type == "paragraph":
                self._inline(paragraph, rest[0], _Look())
                rest = rest[1:]
            for child in rest:
                self.block(child, f"List Continue{level}", depth + 1)

    def _restart(self, style: str, start: int) -> int:
        """Otherwise the second recipe's steps would go on from the first's."""
        lists = self.document.part.numbering_part.element
        shared = lists.num_having_numId(self.document.styles[style].element.pPr.numPr.numId.val)
        # A definition of its own, as not every reader honours an override of the start.
        known = lists.findall(qn("w:abstractNum"))
        own = deepcopy(lists.xpath(f'w:abstractNum[@w:abstractNumId="{shared.abstractNumId.val}"]')[0])
        own.set(qn("w:abstractNumId"), str(len(known)))
        for shared_part in list(own.iter(qn("w:nsid"), qn("w:tmpl"), qn("w:pStyle"))):
            shared_part.getparent().remove(shared_part)
        next(own.iter(qn("w:start"))).set(qn("w:val"), str(start))
        known[-1].addnext(own)
        return int(lists.add_num(len(known)).numId)

    def _table(self, node: Node) -> None:
        rows = [row for part in node.children for row in part.children]
        table = self.document.add_table(0, len(rows[0].children), "Table Grid")
        for row in rows:
            for cell, source in zip(table.add_row().cells, row.children, strict=False):
                self._inline(cell.paragraphs[0], source, _Look(strong=source.type == "th"))
        table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        # Two tables that touch become one.
        self._paragraph(None).paragraph_format.space_after = Inches(0)

    def _inline(self, paragraph: Paragraph, node: Node, look: _Look) -> None:
        for child in node.children:
            if child.type in ("text", "code_inline"):
                self._text(paragraph, child.content, look, code=child.type == "code_inline")
            elif child.type in ("softbreak", "hardbreak"):
                # The lines of a poem or an address stay lines.
                self._text(paragraph, "\n", look)
            elif child.type in ("link", "image"):
                address = str(child.attrs.get("href") or child.attrs.get("src") or "")
                self._inline(paragraph, child, replace(look, link=self._link(paragraph, address)))
            else:
                self._inline(paragraph, child, replace(look, **{child.type: True} if child.type != "inline" else {}))

    def _link(self, paragraph: Paragraph, address: str) -> Any:
        if not address.lower().startswith(("http://", "https://", "mailto:", "tel:")):
            return None
        target = self.document.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link = OxmlElement("w:hyperlink", {qn("r:id"): target})
        paragraph._p.append(link)
        return link

    def _text(self, paragraph: Paragraph, text: str, look: _Look, *, code: bool = False) -> None:
        # An entity such as &#12; becomes a control character only now.
        text = printable(text if code else re.sub(r"<br ?/?>", "\n", text))
        for place, piece in enumerate(_HIGHLIGHTED.split(text)):
            if not piece:
                continue
            run = paragraph.add_run(piece)
            for name, wanted in {"bold": look.strong, "italic": look.em, "strike": look.s}.items():
                if wanted:
                    setattr(run.font, name, True)
            if code:
                run.font.name = CODE_FONT
            if place % 2:
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW
            if look.link is not None:
                run.font.underline, run.font.color.rgb = True, RGBColor(0x05, 0x63, 0xC1)
                look.link.append(run._r)
