"""Slides, OpenDocument text, RTF and old Word files, from the anydoc library's document model."""

from collections.abc import Iterator
from itertools import pairwise

import anydoc

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.core.models.documents import BlockKind
from ayextractor.readers.archives import damaged, protected
from ayextractor.readers.embedded_images import EmbeddedImages
from ayextractor.readers.grids import GridCell, table_elements
from ayextractor.readers.numerals import formatted_number
from ayextractor.readers.office.anydoc_input import Inserts, prepared
from ayextractor.readers.office.parts import ParagraphText, with_bold_headings, with_margins
from ayextractor.readers.page_limit import choose_pages
from ayextractor.readers.reading import Element, RawDocument, ReadOptions
from ayextractor.readers.standard_headings import CAPTION
from ayextractor.readers.symbols import UNKNOWN_FONT

SLIDE_FORMATS = ("pptx", "odp", "ppt")


def read_office(content: bytes, format_name: str, options: ReadOptions) -> RawDocument:
    inserts = Inserts(content)
    document = _converted(prepared(content, format_name, inserts, options), format_name)
    walker = _Walker(document, inserts, format_name, options)
    elements = [*with_margins(walker.body(), inserts.margins), *walker.notes()]
    if format_name == "doc" and not elements:
        cause = "the legacy Word document gives no text: it is blank or damaged, or only has shapes"
        raise UnreadableDocument(cause, fix="save it as DOCX")
    reading = RawDocument(
        format=format_name, elements=elements, title=inserts.title, warnings=walker.images.warnings
    )
    return _as_slides(reading, options) if format_name in ("pptx", "odp") else reading


def _converted(content: bytes, format_name: str) -> anydoc.Document:
    try:
        return anydoc.to_document(content, anydoc.format_from_extension(format_name))
    except anydoc.EncryptedError as error:
        raise protected() from error
    except anydoc.ResourceLimitError as error:
        cause = f"the file is too large or too deeply nested to read ({error})"
        raise DocumentTooLarge(cause, fix="split it, or save it as PDF") from error
    except anydoc.UnsupportedError as error:
        cause = f"this kind of {format_name.upper()} file is not supported ({error})"
        raise UnreadableDocument(cause, fix="save it in a newer format, or as PDF") from error
    except anydoc.ConvertError as error:
        raise damaged() from error


def _as_slides(reading: RawDocument, options: ReadOptions) -> RawDocument:
    """Each slide is a page and a section. Only the elements that start one have a page so far."""
    slides: list[list[Element]] = []
    for element in reading.elements:
        if element.page:
            slides.append([])
        elif slides:
            slides[-1].append(element)
    wanted, skipped = choose_pages(len(slides), options)
    elements: list[Element] = []
    for page in wanted:
        if slide := slides[page - 1]:
            untitled = Element(kind="heading", text=f"Slide {page}")
            title = next((element for element in slide if element.kind == "heading"), untitled)
            elements.append(title.model_copy(update={"page": page, "level": 1}))
            elements += [e.model_copy(update={"page": page}) for e in slide if e is not title]
    opening = sorted(slides[0] if slides else [], key=lambda element: element.kind != "heading")
    update = {
        "elements": elements,
        "title": next((e.text for e in opening if e.kind != "image" and e.text.strip()), ""),
        "page_count": len(slides),
        "skipped_pages": skipped,
    }
    return reading.model_copy(update=update)


class _Walker:
    def __init__(
        self, document: anydoc.Document, inserts: Inserts, format_name: str, options: ReadOptions
    ) -> None:
        self.images = EmbeddedImages(options)
        self._document = document
        self._assets = document.assets
        self._inserts = inserts
        self._format, self._has_slides = format_name, format_name in SLIDE_FORMATS
        self._labels: dict[str | None, str] = {}
        self._bold_lines: set[str] = set()

    def body(self) -> list[Element]:
        elements = self._blocks(self._document.blocks)
        return elements if self._has_slides else with_bold_headings(elements, self._bold_lines)

    def notes(self) -> Iterator[Element]:
        for note in self._document.notes:
            text = " ".join(element.all_text for element in self._blocks(note.blocks))
            yield Element(kind="footnote", text=text, note_id=self._label(note.id))

    def _blocks(
        self, blocks: list[anydoc.Block], kind: BlockKind = "paragraph", label: str = ""
    ) -> list[Element]:
        """`label` goes before the first paragraph."""
        elements: list[Element] = []
        for block in blocks:
            if block.list:
                elements += self._items(block.list, "" if elements else label)
            elif block.table:
                elements += table_elements([list(self._cells(row)) for row in block.table.grid])
            elif block.kind == "block_quote":
                notes = "Speaker notes: " if self._has_slides else ""
                elements += self._blocks(block.blocks or [], kind, notes)
            elif block.text:
                own: BlockKind = "code" if block.kind == "code_block" else kind
                text, floats = self._inserts.taken_from("", block.text)
                elements += [Element(kind=own, text=text), *floats]
            elif block.content:
                elements += self._paragraph(block, kind, "" if elements else label)
        return elements

    def _paragraph(self, block: anydoc.Block, kind: BlockKind, label: str) -> list[Element]:
        line = ParagraphText()
        self._inline(block.content or [], line)
        if not line.text.strip() and not line.calls:
            return line.floats
        kind = "heading" if block.level else "caption" if CAPTION.match(line.text.strip()) else kind
        return line.elements(label, kind, block.level or 0, None, self._bold_lines)

    def _items(self, items: anydoc.List, label: str) -> Iterator[Element]:
        for number, item in enumerate(items.items, items.start):
            own = item.marker_label or f"{formatted_number(number, items.marker)}."
            is_wrapper = any(block.list for block in item.blocks[:1])
            mark = "" if items.marker == "bullet" or is_wrapper else f"{own} "
            yield from self._blocks(item.blocks, "list_item", label + mark)
            label = ""

    def _cells(self, row: list[anydoc.CellSlot]) -> Iterator[GridCell]:
        for slot in row:
            if cell := slot.cell:
                yield GridCell(self._blocks(cell.blocks), cell.col_span, cell.row_span)

    def _inline(self, parts: list[anydoc.Inline], line: ParagraphText) -> None:
        pending = ""
        for part, following in pairwise([*parts, None]):
            assert part
            if part.kind == "link":
                self._inline(part.content or [], line)
            elif part.kind == "note_ref":
                line.call(self._label(part.note_id))
            elif part.kind == "image":
                asset = part.source.asset_id if part.source else None
                content = None if asset is None else self._assets[asset].data
                line.floats += self.images.elements(content, part.alt or "")
            elif part.kind == "checkbox":
                line.text += "☒ " if part.checked else "☐ "
            elif part.kind == "line_break":
                line.text += "\n"
            elif following and self._look(part) and self._look(part) == self._look(following):
                pending += part.text or ""  # anydoc parts a run at each escaped character.
            else:
                whole, pending, look = pending + (part.text or ""), "", self._look(part)
                if look in ("raised", "lowered"):
                    whole = self._inserts.scripted(whole, is_raised=look == "raised")
                if look != "struck":
                    text, floats = self._inserts.taken_from(line.text, whole)
                    line.add(
                        text.translate(UNKNOWN_FONT), bold=bool(part.style and part.style.bold)
                    )
                    line.floats += floats

    def _look(self, part: anydoc.Inline) -> str | None:
        if part.kind != "text" or not (style := part.style):
            return None
        if style.italic and self._format in ("doc", "ppt"):  # see `legacy_formatting`
            return "lowered" if (style.bold if self._has_slides else style.strike) else "raised"
        return "struck" if style.strike else "bold" if style.bold else "plain"

    def _label(self, note_id: str | None) -> str:
        """Notes are numbered in the order of their calls."""
        return self._labels.setdefault(note_id, str(len(self._labels) + 1))
