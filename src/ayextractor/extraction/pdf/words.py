"""The words of a page's text layer, from PDFium's characters."""

import ctypes
import math
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ayextractor.extraction.pdf.frame import Edges, Frame
from ayextractor.extraction.pdf.page import Style, Word, word_at

UNKNOWN = "\ufffd"
WORD_GAP = 0.45
"""In ems. Letters further apart belong to different words, though the file has no space."""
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
DOUBTFUL_SPACE = re.compile(f"(?<=[A-Z]) (?=[A-Z])| (?={LOOSE_ACCENT.pattern})")
"""PDFium guesses a space between spaced capitals and before an accent, where there is none."""
LINE_ENDS = "\r\n"
"""After these, only the distance tells whether there is a space."""
ACCENT_STEPS = (1, 2, *range(-1, -100, -1))
"""Where its letter may be: PDFium moves an accent behind the rest of the text that it is over."""
REPAIRS: dict[int, str | None] = {
    **dict.fromkeys([*range(32), *range(127, 160), 0xFFFF], UNKNOWN),
    **dict.fromkeys([0x200B, 0xFEFF]),
    # PDFium's marks for a hyphen at the end of a line.
    **dict.fromkeys([0x02, 0xFFFE, 0x2010, 0x2011], "-"),
    # Bullets in Symbol and Wingdings, which word processors store as private characters.
    **dict.fromkeys([0xF0B7, 0xF0A7, 0xF076, 0xF0D8, 0xF0FC], "•"),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
}


class Setting(NamedTuple):
    """How one of the file's text objects is set."""

    style: Style
    turn: int | None
    """The clockwise quarter turns that make it level; None if it is slanted."""


@dataclass(slots=True)
class Run:
    """Characters that follow each other closely, in the file's own coordinates."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    origin: tuple[float, float]
    setting: Setting
    spaced: bool | None

    def distance(self, box: Any) -> float:
        gaps: tuple[float, ...] = (
            box.left - self.right,
            self.left - box.right,
            box.bottom - self.top,
            self.bottom - box.top,
        )
        return max(gaps)

    def add(self, char: str, box: Any) -> None:
        self.text += char
        self.left, self.right = min(self.left, box.left), max(self.right, box.right)
        self.bottom, self.top = min(self.bottom, box.bottom), max(self.top, box.top)


def read_words(page: pdfium.PdfPage, visible: Edges) -> dict[int, list[Word]]:
    """The visible words by the turn that makes them level, each in the frame of that turn."""
    frames = [Frame(visible, turn) for turn in range(4)]
    areas = [frame.page for frame in frames]
    words = defaultdict(list)
    with closing(page.get_textpage()) as layer:
        for run in _runs(layer.raw):
            style, turn = run.setting
            if turn is None or not (text := _repaired(run.text)):
                continue
            box = frames[turn].box((run.left, run.bottom, run.right, run.top))
            baseline = frames[turn].point(*run.origin)[1]
            if areas[turn].holds(box):
                words[turn].append(word_at(text, box.left, box.right, baseline, style, run.spaced))
    return words


def _runs(layer: Any) -> Iterator[Run]:
    """This loop is most of the cost of reading a PDF, so it asks PDFium as little as it can."""
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    run: Run | None = None
    spaced: bool | None = None
    source, setting = b"", Setting(Style(0), None)
    for index, char in enumerate(_characters(layer)):
        if not char or char.isspace():
            if char:
                spaced = None if char in LINE_ENDS else True
            continue
        raw.FPDFText_GetLooseCharBox(layer, index, box)
        previous, source = source, bytes(raw.FPDFText_GetTextObject(layer, index))
        if source != previous:
            setting = _setting(layer, index)
        if run and spaced is False and run.distance(box) > WORD_GAP * setting.style.size:
            spaced = None
        if run and spaced is False and source == previous:
            run.add(char, box)
            continue
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        origin = x.value, y.value
        if run and spaced is False and run.setting == setting and _in_line(run, origin):
            run.add(char, box)
            continue
        if run:
            yield run
        run = Run(char, box.left, box.bottom, box.right, box.top, origin, setting, spaced)
        spaced = False
    if run:
        yield run


def _characters(layer: Any) -> list[str]:
    """The characters by their index, with each loose accent put on its letter."""
    codes = [raw.FPDFText_GetUnicode(layer, i) for i in range(raw.FPDFText_CountChars(layer))]
    chars = [chr(code) if code <= sys.maxunicode else UNKNOWN for code in codes]
    text = "".join(chars)
    for space in DOUBTFUL_SPACE.finditer(text):
        if raw.FPDFText_IsGenerated(layer, space.start()):
            chars[space.start()] = LINE_ENDS[0]
    for accent in LOOSE_ACCENT.finditer(text):
        if (letter := _letter_under(layer, accent.start(), text)) is not None:
            chars[letter] = chars[letter].replace("ı", "i") + ACCENTS[accent[0]]
            chars[accent.start()] = ""
    return chars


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


def _in_line(run: Run, origin: tuple[float, float]) -> bool:
    axis = 0 if run.setting.turn in (1, 3) else 1
    return abs(run.origin[axis] - origin[axis]) < 0.3 * run.setting.style.size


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
    return Setting(_style(name.value, flags.value, round(size, 1)), turn)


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
