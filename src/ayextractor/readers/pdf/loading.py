"""One page of a PDF as lines and drawings, turned so that its text is level."""

from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ayextractor.readers.pdf.appearance import (
    mark_hidden,
    shades_of,
    strokes_through,
    with_fractions,
    with_tick_boxes,
)
from ayextractor.readers.pdf.coordinates import Frame
from ayextractor.readers.pdf.drawings import read_drawings, strike_annotations
from ayextractor.readers.pdf.headers_footers import line_numbers
from ayextractor.readers.pdf.lines import line_of, make_lines
from ayextractor.readers.pdf.page import Box, Drawings, Line, Page, Word, word_at
from ayextractor.readers.pdf.words import read_words

MARGIN = 0.12
"""The share of a page, from each edge, in which sideways text is a stamp or a running head."""
HEAD_GAP = 30
MAX_DOT = 6.5
OWN_PAGE_LETTERS = 200
"""So much sideways text is a table or passage of its own, not labels within the level text."""


def load_page(document: pdfium.PdfDocument, number: int) -> list[Page]:
    """The page, and then any large part of it that is set another way up, as a page too."""
    _print_fields(document, number)
    with closing(document[number - 1]) as stored:
        shown = stored.get_rotation() // 90
        # PDFium breaks lines and guesses spaces by the turn of the page, not by that of the text.
        stored.set_rotation(0)
        visible = stored.get_bbox()
        if not Frame(visible, 0).page.area:
            return []
        words = read_words(stored, visible)
        turn = max(sorted(words), key=lambda turn: _letters(words[turn]), default=shown)
        frame = Frame(visible, turn)
        drawings = read_drawings(stored, frame)
        words[turn] = _as_shown(words.get(turn, []), stored, frame, drawings)
        stored.set_rotation(shown * 90)
    page = _page(number, frame, _with_drawn_bullets(make_lines(words.pop(turn, [])), drawings))
    page.drawings = drawings
    page.remove(line_numbers(page))
    if not any(rule.height > rule.width for rule in drawings.rules):
        for line in page.lines:
            _compact(line)
    pages = [page]
    level = [line for line in page.lines if not _is_in_margin(line, frame)]
    for other in (Frame(visible, other_turn) for other_turn in sorted(words)):
        sideways = [
            line
            for line in make_lines(words[other.turn])
            if not _is_in_margin(line, other) or _heads_text(other.turned(line, turn), level)
        ]
        if _letters(sideways) >= OWN_PAGE_LETTERS:
            pages.append(_page(number, other, sideways))
        else:
            page.lines += [_levelled(line, other, turn) for line in sideways]
    return pages


def _as_shown(
    words: list[Word], stored: pdfium.PdfPage, frame: Frame, drawings: Drawings
) -> list[Word]:
    if strokes := strokes_through(words, [*drawings.rules, *strike_annotations(stored, frame)]):
        words = read_words(stored, frame.visible, strokes)[frame.turn]
        drawings.rules = [rule for rule in drawings.rules if rule not in strokes]
    shades = shades_of(stored, frame, drawings)
    words = with_fractions(mark_hidden(words, drawings, shades), drawings)
    return with_tick_boxes(words, drawings, shades)


def _print_fields(document: pdfium.PdfDocument, number: int) -> None:
    """Make what was filled into a form's fields part of the page, from its next loading on."""
    if document.get_formtype() == raw.FORMTYPE_NONE:
        return
    with closing(document[number - 1]) as stored:
        # Flattening overlooks a size that the page inherits, and would crop it to US Letter.
        visible = stored.get_bbox()
        stored.set_mediabox(*visible)
        stored.set_cropbox(*visible)
        raw.FPDFPage_Flatten(stored, raw.FLAT_NORMALDISPLAY)


def _page(number: int, frame: Frame, lines: list[Line]) -> Page:
    return Page(number, frame.page.width, frame.page.height, lines, turn=frame.turn)


def _with_drawn_bullets(lines: list[Line], drawings: Drawings) -> list[Line]:
    """Browsers draw a bullet as a shape. It becomes the character that it stands for."""
    shapes = (*drawings.curves, *drawings.fills, *drawings.rules)
    dots = [s for s in shapes if 1.5 < s.width < MAX_DOT and abs(s.width - s.height) < 0.5]
    if not 0 < len(dots) <= len(lines):
        return lines

    def with_bullet(line: Line) -> Line:
        for dot in dots:
            if line.top < dot.top < line.baseline and 1 < line.left - dot.right < 1.5 * line.size:
                bullet = word_at("•", dot.left, dot.right, line.baseline, line.style)
                return line_of([bullet, *line.words])
        return line

    return [with_bullet(line) for line in lines]


def _compact(line: Line) -> None:
    """Hold a plain line as one word. With no rule to cut it at, its words only cost memory."""
    first = line.words[0]
    is_plain = all(w.style == first.style and w.baseline == first.baseline for w in line.words)
    is_plain = is_plain and not any(word.erased for word in line.words)
    if is_plain and len(line.words) > 4 and not first.style.monospaced:
        line.words = [Word(*line.edges, line.text, line.baseline, line.style, first.spaced)]


def _letters(pieces: list[Word] | list[Line]) -> int:
    return sum(len(piece.text) for piece in pieces)


def _is_in_margin(line: Line, frame: Frame) -> bool:
    return not MARGIN < line.middle_y / frame.page.height < 1 - MARGIN


def _heads_text(label: Box, level: list[Line]) -> bool:
    """Whether a sideways line stands over some level text, as the head of a column does."""
    return any(label.overlap_x(line) > 0 and label.is_near(line, HEAD_GAP) for line in level)


def _levelled(line: Line, frame: Frame, turn: int) -> Line:
    """A sideways label, such as a column's head, as one word at the foot of where it stands."""
    box = frame.turned(line, turn)
    return line_of([Word(*box.edges, line.text, box.bottom, line.style)])
