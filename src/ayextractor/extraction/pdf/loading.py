"""One page of a PDF as lines and drawings, turned so that its text is level."""

from contextlib import closing

import pypdfium2 as pdfium

from ayextractor.extraction.pdf.drawings import read_drawings
from ayextractor.extraction.pdf.frame import Frame
from ayextractor.extraction.pdf.lines import line_of, make_lines
from ayextractor.extraction.pdf.page import Line, Page, Word
from ayextractor.extraction.pdf.words import read_words

MARGIN = 0.12
"""The share of a page, from each edge, in which sideways text is a stamp or a running head."""
OWN_PAGE_LETTERS = 200
"""So much sideways text is a table or passage of its own, not labels within the level text."""


def load_page(document: pdfium.PdfDocument, number: int) -> list[Page]:
    """The page, and then any large part of it that is set another way up, as a page too."""
    with closing(document[number - 1]) as stored:
        shown = stored.get_rotation() // 90
        # PDFium breaks lines and guesses spaces by the turn of the page, not by that of the text.
        stored.set_rotation(0)
        visible = stored.get_bbox()
        words = read_words(stored, visible)
        stored.set_rotation(shown * 90)
        turn = max(sorted(words), key=lambda turn: _letters(words[turn]), default=shown)
        frame = Frame(visible, turn)
        lines = make_lines(words.pop(turn, []))
        page = _page(number, frame, lines)
        page.drawings = read_drawings(stored, frame)
    pages = [page]
    for other in (Frame(visible, other_turn) for other_turn in sorted(words)):
        sideways = [line for line in make_lines(words[other.turn]) if not _is_stamp(line, other)]
        if _letters(sideways) >= OWN_PAGE_LETTERS:
            pages.append(_page(number, other, sideways))
        else:
            page.lines += [_levelled(line, other, turn) for line in sideways]
    return pages


def _page(number: int, frame: Frame, lines: list[Line]) -> Page:
    return Page(number, frame.page.width, frame.page.height, lines, turn=frame.turn)


def _letters(pieces: list[Word] | list[Line]) -> int:
    return sum(len(piece.text) for piece in pieces)


def _is_stamp(line: Line, frame: Frame) -> bool:
    return not MARGIN < line.middle_y / frame.page.height < 1 - MARGIN


def _levelled(line: Line, frame: Frame, turn: int) -> Line:
    """A sideways label, such as a column's head, as one word at the foot of where it stands."""
    box = frame.turned(line, turn)
    return line_of([Word(*box.edges, line.text, box.bottom, line.style)])
