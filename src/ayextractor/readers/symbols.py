"""Tick boxes, and the characters that symbol fonts show in place of letters."""

import re
from functools import lru_cache

EMPTY_BOX, TICKED_BOX = "☐", "☒"

_FONTS = {
    "symbol": (
        "abcdefghiklmnopqrstuwxyzDFGLPQSWXY£¥®°±³´¸¹»",
        "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤∞→°±≥×÷≠≈",
    ),
    "wingdings2": ("£*0QRSTOP", "☐☐☐☒☒☒☒✗✓"),
    "wingdings": ("opqr¨xýþûü", "☐☐□□☐☒☒☒✗✓"),
}
_PRIVATE = 0xF000
"""Word processors store a symbol font's characters this far above their codes."""
_TABLES = {
    font: {
        ord(code) + base: shown for code, shown in zip(*pair, strict=True) for base in (0, _PRIVATE)
    }
    for font, pair in _FONTS.items()
}
_TABLES["symbol"] |= {
    _PRIVATE + ord(code): shown
    for code, shown in zip("-¢²Ö0123456789+=<>%().,/", "−′″√0123456789+=<>%().,/", strict=True)
}
UNKNOWN_FONT = {
    code: shown
    for code, shown in (_TABLES["wingdings"] | _TABLES["symbol"]).items()
    if code > _PRIVATE
} | {_PRIVATE + ord("o"): EMPTY_BOX, _PRIVATE + ord("x"): TICKED_BOX}
"""For symbols whose font is not told, by what each code most often stands for."""
_HAS_BOXES = re.compile(r"^\s*(?:[\d.]+ )?\[[xX✓✔]\] |(?<!\S)\[ \] ")
_TYPED_BOX = re.compile(r"(?<!\S)\[([ xX✓✔])\](?= +\S)")


@lru_cache(maxsize=256)
def symbols_of(font: str) -> dict[int, str]:
    """What a font shows for each code, to translate by. Without it, "5 μg" would read "5 g"."""
    name = re.sub(r"^[a-z]{6}\+|['\" _-]|regular|mt$|,.*", "", font.lower())
    return _TABLES.get(name, {})


def box(*, ticked: bool) -> str:
    return TICKED_BOX if ticked else EMPTY_BOX


def with_boxes(text: str) -> str:
    """Boxes typed as [ ] and [x]. A lone [x] within a sentence is a variable or a note's mark."""
    if "] " not in text or not _HAS_BOXES.search(text):
        return text
    return _TYPED_BOX.sub(lambda typed: box(ticked=typed[1] != " "), text)
