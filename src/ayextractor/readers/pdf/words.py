"""The words of a page's text layer, from PDFium's characters."""

import ctypes
import math
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ayextractor.readers.pdf.bidi import RIGHT_TO_LEFT, word_in_order
from ayextractor.readers.pdf.coordinates import Edges, Frame
from ayextractor.readers.pdf.drawings import fill_colour
from ayextractor.readers.pdf.page import Box, Colour, Style, Word, word_at
from ayextractor.readers.symbols import symbols_of

UNKNOWN = "\ufffd"
WORD_GAP = 0.45
"""In ems. Letters further apart belong to different words, though the file has no space."""
NARROW_SPACE, TOUCHING = 0.15, 0.05
"""In ems: the least gap that is a space among letters which otherwise touch."""
UNDRAWN = raw.FPDF_TEXTRENDERMODE_INVISIBLE
MAX_TILT = 0.15
"""In quarter turns. Text that leans more is a watermark or a label in a drawing."""

BOLD = re.compile(r"bold|black|heavy|demi|-medi|[.-]B[dI]?(\+\w+)?$|^(CM|SF)BX", re.IGNORECASE)
ITALIC = re.compile(r"ital|obli|[.-]B?It?(\+\w+)?$|^CMTI", re.IGNORECASE)
MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|^(CM|SF)S?[LI]?TT", re.IGNORECASE)
ITALIC_FLAG = 1 << 6
BOLD_FLAG = 1 << 18

# TeX and some other writers print an accent as a character of its own, over its letter.
ACCENTS = dict(
    zip("´`¨ˆ˜ˇ¸˚˘", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u030a\u0306", strict=True)
)
LOOSE_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
DOUBTFUL_SPACE = re.compile(
    f" (?:(?<=[A-Z] )(?=[A-Z])|(?={LOOSE_ACCENT.pattern})|(?<={LOOSE_ACCENT.pattern} ))"
)
"""PDFium guesses a space between spaced capitals and around an accent, where there is none."""
LINE_END = "\n"
"""After it, only the distance tells whether there is a space."""
PLAIN_WORD = re.compile(r"\D{2,}")
"""Digits are looked at one by one, as some writers space the cells of a row like letters."""
PARTABLE = re.compile(r"(?![\d.,]\d)[!-\u052f‘-”ﬀ-ﬆ]{2}")
"""Two characters of a script that uses spaces, and not within a number."""
TOKEN = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
"""No line end follows the hyphen of a split word, so the hyphen itself ends a token."""
ACCENT_STEPS = (1, 2, *range(-1, -100, -1))
"""Where its letter may be: PDFium moves an accent behind the rest of the text that it is over."""
REPAIRS: dict[int, str | None] = {
    **dict.fromkeys([*range(32), *range(127, 160), 0xFFFF], UNKNOWN),
    **dict.fromkeys([0x200B, 0xFEFF]),
    # PDFium's marks for a hyphen at the end of a line, and what some fonts call theirs.
    **dict.fromkeys([0x02, 0xFFFE, 0xAD, 0x2010, 0x2011], "-"),
    # Bullets in Symbol and Wingdings, which word processors store as private characters.
    **dict.fromkeys([0xF0B7, 0xF0A7, 0xF076, 0xF0D8, 0xF0FC], "•"),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
}


class Setting(NamedTuple):
    """How one of the file's text objects is set."""

    style: Style
    turn: int | None
    """The clockwise quarter turns that make it level; None if it is slanted."""
    font: str = ""
    ink: Colour | None = None
    """None where the text is not drawn."""


class CharacterRun(NamedTuple):
    """Characters of one text object with no space among them."""

    start: int
    end: int
    edges: Edges
    setting: Setting
    after_gap: bool = False
    text: str = ""
    """Where it is not the layer's own, from `start` to `end`."""


def read_words(
    page: pdfium.PdfPage, visible: Edges, strokes: Sequence[Box] = ()
) -> dict[int, list[Word]]:
    """The visible words by the turn that makes them level, each in the frame of that turn.

    The letters that one of the strokes passes through are erased words of their own.
    """
    frames = [Frame(visible, turn) for turn in range(4)]
    words: defaultdict[int, list[Word]] = defaultdict(list)
    x, y = ctypes.c_double(), ctypes.c_double()
    with closing(page.get_textpage()) as layer:
        text, accents = _with_loose_accents_placed(layer.raw, _text(layer))
        for piece in _pieces(layer.raw, text, by_letter=bool(strokes)):
            start, end, edges, (style, turn, font, ink), after_gap, own_text = piece
            if turn is None:
                continue
            raw.FPDFText_GetCharOrigin(layer.raw, start, x, y)
            box, baseline = frames[turn].box(edges), frames[turn].point(x.value, y.value)[1]
            letters = text[start:end]
            if accents:
                letters = "".join(accents.get(index, text[index]) for index in range(start, end))
            letters = (own_text or letters).translate(symbols_of(font))
            spaced = after_gap or _spaced(text, start)
            word = word_at(letters, box.left, box.right, baseline, style, spaced)
            word.ink = ink
            word.erased = any(
                s.left < box.middle_x < s.right and word.is_crossed(s) for s in strokes
            )
            _add(words[turn], word)
    for turn, frame in enumerate(frames):
        area = frame.page
        for word in words[turn]:
            word.text = _repaired(word.text)
        words[turn] = [word for word in words[turn] if word.text and area.holds(word)]
    return {turn: found for turn, found in words.items() if found}


def _text(layer: pdfium.PdfTextPage) -> str:
    """The layer's characters, each at its own index."""
    count = layer.count_chars()
    text: str = layer.get_text_range() if count else ""
    if len(text) == count:
        return text
    codes = (raw.FPDFText_GetUnicode(layer, index) for index in range(count))
    return "".join(chr(code) if code <= sys.maxunicode else UNKNOWN for code in codes)


def _pieces(layer: Any, text: str, *, by_letter: bool) -> Iterator[CharacterRun]:
    """Calls to PDFium dominate the cost, so only a plain word's two ends are measured."""
    box = raw.FS_RECTF()
    settings: dict[bytes, Setting] = {}
    widths: defaultdict[tuple[str, float], dict[str, float]] = defaultdict(dict)

    def at(index: int) -> CharacterRun:
        source = bytes(raw.FPDFText_GetTextObject(layer, index))
        if source not in settings:
            settings[source] = _setting(layer, index)
        raw.FPDFText_GetLooseCharBox(layer, index, box)
        return CharacterRun(
            index, index + 1, (box.left, box.bottom, box.right, box.top), settings[source]
        )

    for token in TOKEN.finditer(text):
        start, end = token.span()
        first = at(start)
        known = widths[first.setting.font, first.setting.style.size]
        is_plain = (
            PLAIN_WORD.fullmatch(token[0]) and known.keys() >= set(token[0]) and not by_letter
        )
        if is_plain and (
            whole := _spanning(first, at(end - 1), sum(map(known.__getitem__, token[0])))
        ):
            yield whole
            continue
        letters = [first, *map(at, range(start + 1, end))]
        if RIGHT_TO_LEFT.search(token[0]):
            ordered = word_in_order([(text[each.start], each.edges[0]) for each in letters])
            yield first._replace(edges=reduce(_union, (e.edges for e in letters)), text=ordered)
            continue
        # The letters of a ligature share one box, which is the width of neither.
        if len({e.edges for e in letters if e.setting == first.setting}) == len(letters):
            known |= {text[each.start]: _length(each.edges, each.setting) for each in letters}
        yield from _with_gaps_marked(letters, text)


def _with_gaps_marked(letters: list[CharacterRun], text: str) -> Iterator[CharacterRun]:
    """Ghostscript writes some spaces as the spacing of two letters, where PDFium sees none."""
    gaps = [_gap(*pair) for pair in pairwise(letters)]
    is_tight = sum(gap < TOUCHING for gap in gaps) > len(gaps) / 2
    yield letters[0]
    for (before, letter), gap in zip(pairwise(letters), gaps, strict=True):
        is_space = is_tight and gap > NARROW_SPACE and before.setting == letter.setting
        if is_space and PARTABLE.fullmatch(text, before.start, letter.end):
            yield letter._replace(after_gap=True)
        else:
            yield letter


def _gap(one: CharacterRun, other: CharacterRun) -> float:
    """In ems, whichever way the line runs."""
    (left, bottom, right, top), edges = one.edges, other.edges
    gap = max(edges[0] - right, left - edges[2], edges[1] - top, bottom - edges[3])
    return gap / max(one.setting.style.size, 1)


def _spanning(first: CharacterRun, last: CharacterRun, width: float) -> CharacterRun | None:
    """All from one letter to another, unless it is longer than its letters, and so has a gap."""
    edges = _union(first.edges, last.edges)
    surplus = (_length(edges, first.setting) - width) / first.setting.style.size
    if first.setting is not last.setting or surplus > NARROW_SPACE / 2:
        return None
    return CharacterRun(first.start, last.end, edges, first.setting)


def _union(one: Edges, other: Edges) -> Edges:
    (left, bottom, right, top) = one
    return min(left, other[0]), min(bottom, other[1]), max(right, other[2]), max(top, other[3])


def _length(edges: Edges, setting: Setting) -> float:
    return edges[3] - edges[1] if setting.turn in (1, 3) else edges[2] - edges[0]


def _spaced(text: str, start: int) -> bool | None:
    before = text[start - 1] if start else LINE_END
    return None if before in "\r\n" else before.isspace()


def _add(words: list[Word], word: Word) -> None:
    """Append a word, or lengthen the last one if this is more of it."""
    if word.spaced is False:
        last, size = words[-1] if words else None, word.style.size
        if not last or last.overlap_x(word) < -WORD_GAP * size or last.overlap_y(word) <= 0:
            word.spaced = None
        elif (last.style, last.ink, last.erased) == (word.style, word.ink, word.erased) and abs(
            last.baseline - word.baseline
        ) < 0.3 * size:
            last.text += word.text
            last.left, last.right = min(last.left, word.left), max(last.right, word.right)
            return
    words.append(word)


def _with_loose_accents_placed(layer: Any, text: str) -> tuple[str, dict[int, str]]:
    """The text less its doubtful spaces, and what the accents and their letters become."""
    changed = {}
    for accent in LOOSE_ACCENT.finditer(text):
        if (letter := _letter_under(layer, accent.start(), text)) is not None:
            changed[letter] = text[letter].replace("ı", "i") + ACCENTS[accent[0]]
            changed[accent.start()] = ""

    def judged(space: re.Match[str]) -> str:
        return LINE_END if raw.FPDFText_IsGenerated(layer, space.start()) else " "

    return DOUBTFUL_SPACE.sub(judged, text), changed


def _letter_under(layer: Any, accent: int, text: str) -> int | None:
    x, y = _middle(layer, accent)
    size = _setting(layer, accent).style.size
    for index in (accent + step for step in ACCENT_STEPS):
        if 0 <= index < len(text) and text[index].isalpha() and text[index] not in ACCENTS:
            letter_x, letter_y = _middle(layer, index)
            if abs(letter_x - x) < 0.2 * size and abs(letter_y - y) < 0.6 * size:
                return index
    return None


def _middle(layer: Any, index: int) -> tuple[float, float]:
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(layer, index, box)
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2


def _setting(layer: Any, index: int) -> Setting:
    matrix, flags, name = raw.FS_MATRIX(), ctypes.c_int(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), flags)
    stated = raw.FPDFText_GetFontSize(layer, index)
    stretch = math.hypot(matrix.a, matrix.b) or 1.0
    size = abs(stated * (matrix.a * matrix.d - matrix.b * matrix.c)) / stretch
    turns = math.atan2(matrix.b * stated, matrix.a * stated) / (math.pi / 2)
    if not math.isfinite(size + turns):
        return Setting(Style(0), None)
    if size <= 1:  # Bitmap fonts keep their scale in the glyphs.
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(layer, index, box)
        size = max(1.0, box.top - box.bottom)
    turn = round(turns) % 4 if abs(turns - round(turns)) <= MAX_TILT else None
    source = raw.FPDFText_GetTextObject(layer, index)
    is_drawn = raw.FPDFTextObj_GetTextRenderMode(source) != UNDRAWN
    style = _style(name.value, flags.value, round(size, 1))
    return Setting(
        style, turn, name.value.decode("latin-1"), fill_colour(source) if is_drawn else None
    )


@lru_cache(maxsize=1024)
def _style(font: bytes, flags: int, size: float) -> Style:
    name = re.sub(r"^[A-Z]{6}\+", "", font.decode("latin-1"))
    return Style(
        size,
        bold=bool(flags & BOLD_FLAG or BOLD.search(name)),
        italic=bool(flags & ITALIC_FLAG or ITALIC.search(name)),
        monospaced=bool(MONOSPACED.search(name)),
    )


def _repaired(text: str) -> str:
    text = text.translate(REPAIRS)
    if text.isascii():
        return text
    text = text.replace("‘‘", "“").replace("’’", "”")
    # PDFium hands over a character beyond U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", text)
