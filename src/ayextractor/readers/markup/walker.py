"""From an HTML tree to elements. Web pages, EPUB chapters and Markdown all come through here."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lxml.etree import _Element as Node

from ayextractor.core.models.documents import BlockKind, Zone
from ayextractor.readers.embedded_images import EmbeddedImages
from ayextractor.readers.equations import equation_text, lowered, raised
from ayextractor.readers.grids import GridCell, table_elements
from ayextractor.readers.markup.trees import check_depth, node_text, number_attribute, roles
from ayextractor.readers.numerals import formatted_number
from ayextractor.readers.reading import Element, NoteCall
from ayextractor.readers.standard_headings import CAPTION
from ayextractor.readers.symbols import box
from ayextractor.readers.token_limit import refuse_long_text

NOTE_ATTRIBUTE = "data-ay-note"
CALL_ATTRIBUTE = "data-ay-call"
MIN_LINK_ROW = 3
"""This many links with no words between them are a menu."""

HEADING_TAGS = {f"h{level}": level for level in range(1, 7)}
BLOCK_TAGS = {
    *("address", "article", "aside", "blockquote", "body", "center", "dd", "details", "div", "dl"),
    *("dt", "fieldset", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "main"),
    *("nav", "ol", "p", "section", "summary", "td", "th", "tr", "ul"),
}
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(HEADING_TAGS, "heading"),
    "li": "list_item",
    "figcaption": "caption",
    "caption": "caption",
}
_ZONE_ROLES: dict[str, Zone] = {
    **dict.fromkeys(("toc", "loi", "lot", "landmarks", "page-list"), "toc"),
    **dict.fromkeys(("cover", "titlepage", "halftitlepage", "dedication"), "front_matter"),
    **dict.fromkeys(("copyright-page", "colophon", "imprint", "acknowledgments"), "boilerplate"),
    "bibliography": "bibliography",
    "index": "index",
    "appendix": "annex",
}
_TABLE_PARTS = frozenset(("caption", "thead", "tbody", "tfoot", "form", "tr", "td", "th"))
_LIST_STYLE = re.compile(r"list-style(?:-type)?: ?([\w-]+)")
_LIST_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_PERMALINK_MARKS = ("#", "¶", "§", "🔗")
_BADGE = re.compile(r"shields\.io|badge|badgen|/workflows?/|codecov|travis-ci|[-_/]button", re.I)
_DATA_ADDRESS = re.compile(r"data:image/[\w+.-]+;base64,")

LoadPicture = Callable[[str], bytes | None]
"""Gives the bytes at a local address. Nothing is ever fetched."""


@dataclass(slots=True)
class _Line:
    """The text gathered since the last block ended."""

    pieces: list[str] = field(default_factory=list)
    length: int = 0
    calls: list[NoteCall] = field(default_factory=list)
    floats: list[Element] = field(default_factory=list)
    """The pictures and notes met in the line, which follow it."""
    badges: list[str] = field(default_factory=list)
    links: int = 0
    has_unlinked_words: bool = False

    @property
    def is_menu(self) -> bool:
        return self.links >= MIN_LINK_ROW and not self.has_unlinked_words


@dataclass(frozen=True, slots=True)
class _Setting:
    """What the enclosing tags make of the text in them."""

    kind: BlockKind = "paragraph"
    level: int = 0
    zone: Zone | None = None
    caption: str = ""
    number: str = ""
    """Of the enclosing item, in a list that is numbered in digits."""


def html_elements(root: Node, load_picture: LoadPicture, embedded: EmbeddedImages) -> list[Element]:
    refuse_long_text("\n".join(root.itertext()), embedded.options)
    return _HtmlWalker(load_picture, embedded).blocks_of(root, 0)


def _notation(node: Node, tag: str, before: str) -> str | None:
    """The text of an inline element whose meaning lies in how it is drawn."""
    if tag.rpartition(":")[2] == "math":
        return equation_text(before, node)
    if tag == "input" and node.get("type", "").lower() in ("checkbox", "radio"):
        return f" {box(ticked='checked' in node.attrib)} "
    if tag in ("sup", "sub") and node.find(f".//*[@{CALL_ATTRIBUTE}]") is None:
        return (raised if tag == "sup" else lowered)(before, node_text(node))
    # Wikipedia's fractions, whose slash and space are for screen readers and so are removed.
    if tag == "span" and node.get("class") == "num" and node.find("../*[@class='den']") is not None:
        return f" {node_text(node)}" if before[-1:].isdigit() else None
    if tag == "span" and node.get("class") == "den" and before[-1:].isalnum():
        return f"/{node_text(node)}"
    return None


class _HtmlWalker:
    def __init__(self, load_picture: LoadPicture, embedded: EmbeddedImages) -> None:
        self._embedded = embedded
        self._load_picture = load_picture
        self._elements: list[Element] = []
        self._line = _Line()
        self._setting = _Setting()
        self._open_links = 0
        self._counts: dict[Node, int] = {}
        self._label = ""
        """An item's number, until its first words are found."""

    def blocks_of(self, node: Node, depth: int) -> list[Element]:
        """The blocks inside a node, apart from those around it."""
        outer = self._elements, self._line
        self._elements, self._line = [], _Line()
        with self._block(node):
            self._children(node, depth)
        found = self._elements
        self._elements, self._line = outer
        return found

    def _children(self, node: Node, depth: int) -> None:
        check_depth(depth, self._embedded.options)
        self._add(node.text)
        for child in node:
            if isinstance(child.tag, str):
                self._visit(child, child.tag, depth + 1)
            self._add(child.tail)

    def _visit(self, node: Node, tag: str, depth: int) -> None:
        if label := node.get(CALL_ATTRIBUTE):
            self._line.calls.append(NoteCall(offset=self._line.length, note_id=label))
        elif label := node.get(NOTE_ATTRIBUTE):
            self._note(node, label, depth)
        elif tag in ("img", "image"):
            self._picture(node)
        elif tag == "table":
            self._table(node, depth)
        elif tag == "pre":
            self._end_block()
            self._elements.append(
                Element(kind="code", text=node_text(node), zone=self._setting.zone)
            )
        elif tag == "br":
            self._line_break(node)
        elif tag in BLOCK_TAGS or tag in _KINDS:
            with self._block(node):
                self._children(node, depth)
        else:
            self._inline(node, tag, depth)

    def _inline(self, node: Node, tag: str, depth: int) -> None:
        if (text := _notation(node, tag, "".join(self._line.pieces[-2:]))) is not None:
            self._add(text)
            return
        is_link = tag == "a" and "href" in node.attrib
        if is_link and self._setting.kind == "heading" and node.text in _PERMALINK_MARKS:
            return
        before = self._line.length
        self._open_links += is_link
        self._children(node, depth)
        self._open_links -= is_link
        self._line.links += is_link and self._line.length != before

    def _line_break(self, node: Node) -> None:
        """Two breaks in a row part paragraphs on pages that use no tag for them."""
        previous = node.getprevious()
        is_second = (
            previous is not None and previous.tag == "br" and not (previous.tail or "").strip()
        )
        if is_second and self._setting.kind == "paragraph":
            self._end_block()
        self._add(" ")

    @contextmanager
    def _block(self, node: Node) -> Iterator[None]:
        self._end_block()
        outer = self._setting
        tag = str(node.tag)
        zones = [_ZONE_ROLES[role] for role in roles(node) if role in _ZONE_ROLES]
        caption = node.find("figcaption") if tag == "figure" else None
        if tag == "li":
            self._label = self._next_label(node)
        is_counted = tag == "li" and self._label[:1].isdigit()
        self._setting = _Setting(
            number=self._label.strip() if is_counted else "" if tag == "li" else outer.number,
            kind=_KINDS.get(tag, outer.kind),
            level=HEADING_TAGS.get(tag, outer.level),
            zone=zones[0] if zones else outer.zone,
            caption=outer.caption if caption is None else node_text(caption),
        )
        yield
        self._end_block()
        self._setting = outer
        self._label = "" if tag == "li" else self._label

    def _next_label(self, item: Node) -> str:
        """The number that a browser shows. In a nested list it is "8.4.", as the text cites it."""
        owner = item.getparent()
        is_apparatus = self._setting.zone == "toc" or NOTE_ATTRIBUTE in item.attrib
        if owner is None or owner.tag != "ol" or is_apparatus:
            return ""
        following = self._counts.get(owner, number_attribute(owner.get("start"), 1))
        count = number_attribute(item.get("value"), following)
        self._counts[owner] = count + (1 if owner.get("reversed") is None else -1)
        style = _LIST_STYLE.search(owner.get("style", ""))
        kind = style[1] if style else owner.get("type", "")
        label = formatted_number(count, _LIST_TYPES.get(kind, kind))
        return label and f"{'' if label.isalpha() else self._setting.number}{label}. "

    def _add(self, text: str | None) -> None:
        if text:
            if self._label and not text.isspace():
                text, self._label = self._label + text.lstrip(), ""
            line = self._line
            line.pieces.append(text)
            line.length += len(text)
            if not line.has_unlinked_words and not self._open_links:
                line.has_unlinked_words = any(map(str.isalpha, text))

    def _end_block(self) -> None:
        line, self._line = self._line, _Line()
        text = "".join(line.pieces)
        setting = self._setting
        if text.strip() and (not line.badges or any(map(str.isalnum, text))):
            kind = "paragraph" if line.is_menu else setting.kind
            element = Element(
                kind="caption" if kind == "paragraph" and CAPTION.match(text.lstrip()) else kind,
                text=text,
                level=setting.level,
                note_calls=line.calls,
                zone=setting.zone or ("boilerplate" if line.is_menu else None),
            )
            self._elements.append(element)
        if any(line.badges):
            badges = " · ".join(filter(None, line.badges))
            self._elements.append(Element(kind="paragraph", text=badges, zone="boilerplate"))
        self._elements += line.floats

    def _note(self, node: Node, label: str, depth: int) -> None:
        text = " ".join(block.all_text for block in self.blocks_of(node, depth))
        self._line.floats.append(Element(kind="footnote", text=text, note_id=label))

    def _picture(self, node: Node) -> None:
        address = node.get("src") or node.get("href") or node.get("xlink:href") or ""
        alternative = (node.get("alt") or node.get("title") or "").strip()
        if "//" in address[:8] and _BADGE.search(address):
            self._line.badges.append(alternative)
            return
        content, setting = self._content_at(address), self._setting
        self._line.floats += self._embedded.elements(
            content, alternative, setting.caption, setting.zone
        )

    def _content_at(self, address: str) -> bytes | None:
        if not (embedded := _DATA_ADDRESS.match(address)):
            return self._load_picture(address)
        try:
            return base64.b64decode(address[embedded.end() :])
        except ValueError:
            return None

    def _table(self, table: Node, depth: int) -> None:
        self._end_block()
        caption = table.find("caption")
        if caption is not None:
            self._elements += self.blocks_of(caption, depth)
        groups = [
            table,
            *table.iterchildren("thead", "tbody", "form"),
            *table.iterchildren("tfoot"),
        ]
        rows = [row for group in groups for row in group.iterchildren("tr")]
        cells = [
            [self._cell(cell, depth + 1) for cell in row.iterchildren("td", "th")] for row in rows
        ]
        if not any(cells):
            self._children(table, depth)
            return
        title = self._setting.caption if caption is None else node_text(caption)
        zone = self._setting.zone
        for element in table_elements(cells, title):
            self._elements.append(element.model_copy(update={"zone": element.zone or zone}))
        self._strays([*groups, *rows], depth)

    def _strays(self, parts: list[Node], depth: int) -> None:
        """What stands in a table but in no cell, as all does that follows a missing end tag."""
        for part in parts:
            self._add((part.text or "").strip())
            for child in part:
                if isinstance(child.tag, str) and child.tag not in _TABLE_PARTS:
                    self._visit(child, child.tag, depth + 1)
                if child.tail and not child.tail.isspace():
                    self._add(child.tail)
        self._end_block()

    def _cell(self, cell: Node, depth: int) -> GridCell:
        columns, rows = (number_attribute(cell.get(name), 1) for name in ("colspan", "rowspan"))
        return GridCell(self.blocks_of(cell, depth), columns, rows)
