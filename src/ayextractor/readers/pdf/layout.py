"""Pages into elements in reading order. Text layers and OCR both end here."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, pairwise, zip_longest

from ayextractor.readers.pdf.columns import TextColumn, page_columns
from ayextractor.readers.pdf.continuation import Item, join_continued
from ayextractor.readers.pdf.elements import float_element, text_element
from ayextractor.readers.pdf.footnotes import mark_footnotes
from ayextractor.readers.pdf.front_matter import mark_front_matter
from ayextractor.readers.pdf.headers_footers import remove_running_text
from ayextractor.readers.pdf.headings import Bookmark, mark_headings, title_paragraph
from ayextractor.readers.pdf.hyphenation import Spelling
from ayextractor.readers.pdf.page import (
    Figure,
    Line,
    Page,
    PdfTable,
    Style,
    bounding_box,
    is_smaller,
    main_style,
)
from ayextractor.readers.pdf.paragraphs import Paragraph, Typography, paragraphs_of
from ayextractor.readers.pdf.superscripts import plain_text
from ayextractor.readers.pdf.tables import take_ruled_tables, with_unruled_tables
from ayextractor.readers.pdf.text_patterns import (
    BULLET,
    ENUMERATOR,
    FIGURE_CAPTION,
    NUMBER,
    ends_sentence,
    is_caption,
    is_wordy,
)
from ayextractor.readers.reading import Element

CAPTION_REACH = 70
FEW_LINES = 2
RIVAL_SHARE = 0.2
RIVAL_LETTERS = 1000

Piece = Line | PdfTable | Figure


class Flow:
    """The pages of one document. Making it takes their ruled tables and running text out."""

    def __init__(self, pages: list[Page]) -> None:
        lines = [line for page in pages for line in page.lines]
        self._spelling = Spelling(line.text for line in lines)
        for page in pages:
            take_ruled_tables(page, self._spelling)
        prose = [line for page in pages for line in page.lines if is_wordy(line)]
        self.body = _body_style(prose) if len(prose) > FEW_LINES else main_style(lines)
        remove_running_text(pages, self.body)

    def read(
        self, pages: Sequence[Page], unread: Container[int], outline: Sequence[Bookmark] = ()
    ) -> tuple[list[Element], str]:
        """The elements of some of the pages, and the title if the first page shows one."""
        items = self._items(pages)
        paragraphs = [item for item in items if isinstance(item, Paragraph)]
        title = title_paragraph(paragraphs, self.body)
        if title:
            mark_front_matter(paragraphs, title, self.body)
        mark_headings(paragraphs, title, outline, self.body)
        items = join_continued(items, unread)
        _repeat_headers([item for item in items if isinstance(item, PdfTable)])
        notes: defaultdict[int, set[str]] = defaultdict(set)
        for paragraph in paragraphs:
            if paragraph.mark:
                notes[paragraph.page].add(paragraph.mark)
            if paragraph.kind == "paragraph" and _is_list_item(paragraph.lines[0].text):
                paragraph.kind = "list_item"
        elements = [
            text_element(item, notes, self._spelling)
            if isinstance(item, Paragraph)
            else float_element(item)
            for item in items
        ]
        return elements, text_element(title, notes, self._spelling).text if title else ""

    def _items(self, pages: Sequence[Page]) -> list[Item]:
        columns = [
            [(column.aside, list(self._pieces(column, page))) for column in page_columns(page)]
            for page in pages
        ]
        every = (pieces for of_page in columns for _, pieces in of_page)
        typography = Typography(self.body, ([p for p in c if isinstance(p, Line)] for c in every))
        items: list[Item] = []
        for page, of_page in zip(pages, columns, strict=True):
            found = [
                item
                for aside, pieces in of_page
                for item in _grouped(pieces, page.number, aside, typography)
            ]
            self._attach_captions(found)
            kept = set(mark_footnotes([i for i in found if isinstance(i, Paragraph)], self.body))
            items += [item for item in found if item in kept or not isinstance(item, Paragraph)]
        return items

    def _pieces(self, column: TextColumn, page: Page) -> Iterator[Piece]:
        """A column's whole lines, tables and figures, from top to bottom."""
        ordered = sorted(column.items, key=lambda item: item.middle_y)
        for _, group in groupby(ordered, lambda item: isinstance(item, Line)):
            items = list(group)
            yield from (item for item in items if isinstance(item, PdfTable | Figure))
            lines = [item for item in items if isinstance(item, Line)]
            yield from with_unruled_tables(lines, page.number, self.body, self._spelling)

    def _attach_captions(self, items: list[Item]) -> None:
        """Give each caption of a page to the nearest table or figure that still has none."""
        floats = [item for item in items if not isinstance(item, Paragraph)]
        for item, following in zip_longest(items, items[1:]):
            if not isinstance(item, Paragraph):
                continue
            if not (is_caption(item.lines[0].text) or self._names(item, following)):
                continue
            item.kind = "caption"
            box = bounding_box(item.lines)
            wanted = Figure if FIGURE_CAPTION.match(item.text) else PdfTable
            near = [f for f in floats if not f.caption and f.is_near(box, CAPTION_REACH)]
            if near:
                owner = max(
                    near,
                    key=lambda f: (isinstance(f, wanted), f.overlap_x(box) > 0, f.overlap_y(box)),
                )
                owner.caption = self._spelling.join(map(plain_text, item.lines))

    def _names(self, paragraph: Paragraph, following: Item | None) -> bool:
        """Whether a paragraph is an unnumbered caption: a small line centred over a table."""
        line = paragraph.lines[0]
        return (
            isinstance(following, PdfTable)
            and len(paragraph.lines) == 1
            and line.size <= self.body.size
            and not ends_sentence(line.text)
            and following.is_near(line, 3 * line.size)
            and abs(following.middle_x - line.middle_x) < 2 * line.size
            and line.left > following.left + 2 * line.size
        )


def _body_style(prose: list[Line]) -> Style:
    """The type of the running text. A long list of references or notes is set smaller."""
    usual = main_style(prose)
    larger = [line for line in prose if is_smaller(usual.size, line.size) and not line.style.bold]
    rival = main_style(larger)
    letters = sum(len(line.text) for line in larger if line.style == rival)
    needed = max(RIVAL_LETTERS, RIVAL_SHARE * sum(len(line.text) for line in prose))
    return rival if letters > needed else usual


def _grouped(pieces: list[Piece], page: int, aside: bool, typography: Typography) -> Iterator[Item]:
    for _, group in groupby(pieces, lambda piece: isinstance(piece, Line)):
        run = list(group)
        yield from (piece for piece in run if not isinstance(piece, Line))
        if lines := [piece for piece in run if isinstance(piece, Line)]:
            for paragraph in paragraphs_of(lines, page, typography):
                paragraph.aside = aside
                yield paragraph


def _is_list_item(text: str) -> bool:
    return bool(BULLET.match(text) or ENUMERATOR.match(text))


def _repeat_headers(tables: list[PdfTable]) -> None:
    """Give a table that goes on over a page without its header that of its first part."""
    for start, rest in pairwise(tables):
        header, first = start.rows[0], rest.rows[0]
        if (
            rest.page == start.page + 1
            and not rest.caption
            and len(first) == len(header)
            and abs(rest.width - start.width) < start.width / 3
            and any(map(NUMBER.fullmatch, first))
            and not any(map(NUMBER.fullmatch, header))
        ):
            rest.rows.insert(0, header)
