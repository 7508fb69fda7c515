"""Word documents, read as if every tracked change were accepted and struck-out text deleted."""

import email
import email.policy
import re
from collections.abc import Iterator

from lxml.etree import _Element as Node

from ayextractor.core.encoding import decode_text
from ayextractor.readers.archives import ZIP_SIGNATURE, Package
from ayextractor.readers.embedded_images import EmbeddedImages
from ayextractor.readers.equations import MIN_RAISE, equation_text, lowered, raised
from ayextractor.readers.formats import WORD_BODY
from ayextractor.readers.grids import GridCell, table_elements
from ayextractor.readers.markup.footnotes import resolve_path
from ayextractor.readers.markup.trees import check_depth, number_attribute, parse_html
from ayextractor.readers.markup.walker import html_elements
from ayextractor.readers.office.anydoc_reader import read_office
from ayextractor.readers.office.charts import office_chart
from ayextractor.readers.office.docx_numbering import ListNumbering
from ayextractor.readers.office.docx_styles import Styles, attribute, is_on, local_name
from ayextractor.readers.office.parts import (
    ParagraphText,
    comment,
    linked_parts,
    mark_page_numbers,
    shown_margins,
    with_bold_headings,
    with_margins,
    xml_part,
)
from ayextractor.readers.reading import Element, RawDocument, ReadOptions
from ayextractor.readers.standard_headings import CAPTION
from ayextractor.readers.symbols import box, symbols_of

MAX_SCRIPT_CHARACTERS = 4

_SKIPPED = frozenset(("del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "sectPr", "rt"))
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_GENERATED_NOTICE = re.compile(r"Description automatically generated.*|AI-generated content may.*")
_NOTE_PARTS = {"footnote": "", "endnote": "e"}
"""The kinds of note, and what sets their numbers apart."""


def read_docx(content: bytes, options: ReadOptions) -> RawDocument:
    package = Package(content, options)
    main = min(filter(WORD_BODY.fullmatch, package.names))
    walker = _DocxWalker(package, main.replace("\\", "/"), options)
    elements = [*with_margins(walker.body(), walker.margins()), *walker.notes(), *walker.comments()]
    properties = xml_part(package, "docProps/core.xml")
    declared = "" if properties is None else properties.findtext("{*}title")
    title = walker.title or declared or ""
    return RawDocument(
        format="docx", elements=elements, title=title, warnings=walker.embedded.warnings
    )


class _DocxWalker:
    def __init__(self, package: Package, main: str, options: ReadOptions) -> None:
        self.title = ""
        self.embedded = EmbeddedImages(options)
        self._package = package
        self._main = main
        self._options = options
        self._styles = Styles(self._sibling("styles.xml"))
        self._numbering = ListNumbering(self._sibling("numbering.xml"))
        self._targets = linked_parts(package, main)
        self._root = xml_part(package, main)
        self._note_labels: dict[tuple[str, str | None], str] = {}
        self._note_counts = dict.fromkeys(_NOTE_PARTS, 0)
        self._fields: list[bool] = []
        """For each open field, whether its code is being read rather than its result."""
        self._bold_lines: set[str] = set()

    def body(self) -> list[Element]:
        elements = [] if self._root is None else self._blocks(self._root, 0)
        return with_bold_headings(elements, self._bold_lines)

    def notes(self) -> Iterator[Element]:
        """The notes that the body calls. One whose call was deleted is gone with it."""
        for kind in _NOTE_PARTS:
            root = self._sibling(f"{kind}s.xml")
            for note in [] if root is None else root:
                if label := self._note_labels.get((kind, attribute(note, "id"))):
                    yield Element(kind="footnote", text=" ".join(self._lines(note)), note_id=label)

    def comments(self) -> Iterator[Element]:
        root = self._sibling("comments.xml")
        for note in [] if root is None else root:
            text = " ".join(self._lines(note))
            yield comment(attribute(note, "author"), text, f"c{attribute(note, 'id')}")

    def margins(self) -> Iterator[tuple[str, str]]:
        """Each line of the headers and footers, with the kind of its part."""
        settings = self._sibling("settings.xml")
        shown = [] if self._root is None else shown_margins(self._root, settings)
        for kind, key in dict.fromkeys(shown):
            if (root := xml_part(self._package, self._targets.get(key, ""))) is not None:
                yield from ((kind, line) for line in self._lines(mark_page_numbers(root)))

    def _lines(self, part: Node) -> list[str]:
        return [block.all_text for block in self._blocks(part, 0) if block.kind != "image"]

    def _sibling(self, name: str) -> Node | None:
        return xml_part(self._package, resolve_path(self._main, name))

    def _parts(self, node: Node, names: tuple[str, ...], depth: int) -> Iterator[Node]:
        """The nearest descendants of some names, through content controls and insertions."""
        check_depth(depth, self._options)
        for child in _kept_children(node):
            if local_name(child) in names:
                yield child
            else:
                yield from self._parts(child, names, depth + 1)

    def _blocks(self, container: Node, depth: int) -> list[Element]:
        elements: list[Element] = []
        line = ParagraphText()
        paragraph = None
        for node in self._parts(container, ("p", "tbl", "altChunk"), depth):
            if local_name(node) == "altChunk":
                elements += self._imported(self._package.read(self._target(node, "id")) or b"")
                continue
            if local_name(node) == "tbl":
                elements += table_elements(list(self._rows(node, depth + 1)))
                continue
            self._inline(paragraph := node, line, depth + 1)
            self._fields = [False] * len(self._fields)  # A broken field hides no more than this.
            if not _is_removed(node.find("{*}pPr/{*}rPr")):  # Otherwise it joins the next one.
                elements += self._paragraph(node, line)
                line = ParagraphText()
        if paragraph is not None and (line.text or line.floats):
            elements += self._paragraph(paragraph, line)
        return elements

    def _imported(self, content: bytes) -> list[Element]:
        """A file that Word takes in when it opens the document, as many programs' exports have."""
        if content.startswith(ZIP_SIGNATURE):
            return read_docx(content, self._options).elements
        if content.startswith(b"{\\rtf"):
            return read_office(content, "rtf", self._options).elements
        page = decode_text(content)
        if b"mime-version:" in content[:1000].lower():
            body = email.message_from_bytes(content, policy=email.policy.default).get_body(["html"])
            page = body.get_content() if body else ""
        return html_elements(parse_html(page, self._options)[1], lambda _: None, self.embedded)

    def _target(self, link: Node, name: str) -> str:
        return self._targets.get(attribute(link, name) or "", "")

    def _paragraph(self, paragraph: Node, line: ParagraphText) -> list[Element]:
        look = self._styles.look_of(paragraph)
        label = self._numbering.next_label(look)  # Empty paragraphs and items count too.
        if not (text := line.text.strip()):
            return line.floats
        if look.is_title and not self.title:
            self.title = text
        kind = "caption" if look.kind == "paragraph" and CAPTION.match(text) else look.kind
        return line.elements(label and f"{label} ", kind, look.level, look.zone, self._bold_lines)

    def _rows(self, table: Node, depth: int) -> Iterator[list[GridCell]]:
        for row in self._parts(table, ("tr",), depth):
            if _is_removed(row.find("{*}trPr")):
                continue
            indent = number_attribute(attribute(row.find("{*}trPr/{*}gridBefore")), 0)
            cells = [GridCell([], indent)] if indent else []
            for cell in self._parts(row, ("tc",), depth):
                span = number_attribute(attribute(cell.find("{*}tcPr/{*}gridSpan")), 1)
                merge = cell.find("{*}tcPr/{*}vMerge")
                continues = merge is not None and attribute(merge) != "restart"
                cells.append(GridCell(self._blocks(cell, depth), span, continues=continues))
            yield cells

    def _inline(self, node: Node, line: ParagraphText, depth: int) -> None:
        check_depth(depth, self._options)
        for child in _kept_children(node):
            name = local_name(child)
            if name == "fldChar":
                self._track_field(attribute(child, "fldCharType"))
                line.text += _form_choice(child)
            elif name == "oMath":
                line.add(equation_text(line.text, child), bold=False)
            elif name in ("t", "sym") or name in _CHARACTERS:
                self._add_text(child, node, line)
            elif name in ("footnoteReference", "endnoteReference", "commentReference"):
                line.call(self._note_label(name.removesuffix("Reference"), attribute(child, "id")))
            elif name == "txbxContent":
                line.floats += self._blocks(child, depth + 1)
            elif name == "chart":
                chart = xml_part(self._package, self._target(child, "id"))
                line.floats += [] if chart is None else office_chart(chart)
            elif name == "relIds":  # SmartArt
                shapes = xml_part(self._package, self._target(child, "dm"))
                line.floats += [
                    Element(kind="list_item", text="".join(each.itertext("{*}t")))
                    for each in ([] if shapes is None else shapes.iter("{*}p"))
                ]
            elif name in ("blip", "imagedata"):
                line.floats += self._picture(child)
            elif name != "r" or self._styles.shows(child):
                self._inline(child, line, depth + 1)

    def _add_text(self, node: Node, run: Node, line: ParagraphText) -> None:
        if any(self._fields):
            return
        properties = self._styles.properties_of(run)
        text = _characters(node, attribute(properties.get("rFonts"), "ascii") or "")
        place = attribute(properties.get("vertAlign"))
        # LibreOffice may shift small type by some half-points instead.
        is_short = len(text) <= MAX_SCRIPT_CHARACTERS
        shift = (attribute(properties.get("position")) if is_short else None) or ""
        if place == "superscript" or number_attribute(shift, 0) >= MIN_RAISE:
            text = raised(line.text, text)
        elif place == "subscript" or shift.startswith("-"):
            text = lowered(line.text, text)
        line.add(text, bold=is_on(run.find("{*}rPr/{*}b")))

    def _track_field(self, mark: str | None) -> None:
        if mark == "begin":
            self._fields.append(True)
        elif self._fields:
            self._fields[-1:] = [False] if mark == "separate" else []

    def _note_label(self, kind: str, note_id: str | None) -> str:
        """Notes are numbered in the order of their calls, as Word shows them."""
        if kind == "comment":
            return f"c{note_id}"
        if (kind, note_id) not in self._note_labels:
            self._note_counts[kind] += 1
            self._note_labels[kind, note_id] = f"{_NOTE_PARTS[kind]}{self._note_counts[kind]}"
        return self._note_labels[kind, note_id]

    def _picture(self, reference: Node) -> list[Element]:
        target = self._target(reference, "embed") or self._target(reference, "id")
        content = self._package.read(target) if target else None
        drawing = next(reference.iterancestors("{*}drawing"), None)
        label = reference.getparent() if drawing is None else drawing.find(".//{*}docPr")
        text = attribute(label, "descr") or attribute(label, "alt") or attribute(label, "title")
        return self.embedded.elements(content, _GENERATED_NOTICE.sub("", text or ""))


def _kept_children(node: Node) -> Iterator[Node]:
    """Word stores a text box or a shape in new and in old markup: only the first is read."""
    if local_name(node) == "AlternateContent":
        yield from node[:1]
    else:
        yield from (child for child in node if local_name(child) not in _SKIPPED)


def _characters(node: Node, font: str) -> str:
    if local_name(node) != "sym":
        return _CHARACTERS.get(local_name(node)) or (node.text or "").translate(symbols_of(font))
    code = re.fullmatch("[0-9A-Fa-f]{2,4}", attribute(node, "char") or "")
    return symbols_of(attribute(node, "font") or "").get(int(code[0], 16), "") if code else ""


def _form_choice(field_mark: Node) -> str:
    """A form's drop-down list or check box, which is a field that has no text."""
    if entries := field_mark.findall("{*}ffData/{*}ddList/{*}listEntry"):
        chosen = number_attribute(attribute(field_mark.find(".//{*}ddList/{*}result")), 0)
        return attribute(entries[chosen % len(entries)]) or ""
    if (form := field_mark.find("{*}ffData/{*}checkBox")) is None:
        return ""
    state = form.find("{*}checked")
    return f" {box(ticked=is_on(form.find('{*}default') if state is None else state))} "


def _is_removed(properties: Node | None) -> bool:
    return properties is not None and any(local_name(c) in ("del", "moveFrom") for c in properties)
