"""What stands on a page. Lengths are points from the top left corner of the upright page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

ASCENT = 0.75
DESCENT = 0.2
SIZE_TOLERANCE = 0.07

Colour = tuple[int, ...]


@dataclass(slots=True, eq=False)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def middle_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle_y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    def overlap_x(self, other: "Box") -> float:
        """The width that two boxes share; if negative, the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def overlap_y(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def is_near(self, other: "Box", distance: float) -> bool:
        return self.overlap_x(other) >= -distance and self.overlap_y(other) >= -distance

    def holds(self, other: "Box") -> bool:
        """Whether the middle of the other box is inside this one."""
        return (
            self.top <= other.middle_y <= self.bottom and self.left <= other.middle_x <= self.right
        )


class Style(NamedTuple):
    size: float
    bold: bool = False
    italic: bool = False
    monospaced: bool = False


@dataclass(slots=True, eq=False)
class Word(Box):
    """A word, or the part of one that is set in one style."""

    text: str
    baseline: float
    style: Style
    spaced: bool | None = None
    """Whether a space comes before it, where the file tells."""
    ink: Colour | None = (0, 0, 0)
    erased: bool = False
    """Struck out or hidden: it takes up its room in the layout, and is left out of the text."""

    def is_crossed(self, rule: Box) -> bool:
        """Whether a rule is as high as the middle of its small letters."""
        return 0.14 < (self.baseline - rule.middle_y) / self.style.size < 0.48


@dataclass(slots=True, eq=False)
class Line(Box):
    """Words side by side. Until columns are known, a line ends at any wide gap."""

    words: list[Word]
    text: str
    baseline: float
    style: Style
    """That of most of its letters."""

    @property
    def size(self) -> float:
        return self.style.size


@dataclass(slots=True, eq=False)
class Picture(Box):
    pixels: tuple[int, int]
    checksum: int


@dataclass(slots=True, eq=False)
class PdfTable(Box):
    page: int
    rows: list[list[str]]
    caption: str = ""


@dataclass(slots=True, eq=False)
class Figure(Box):
    page: int
    labels: str = ""
    caption: str = ""
    png: bytes | None = None


@dataclass(slots=True)
class Drawings:
    """All that is not text."""

    rules: list[Box] = field(default_factory=list)
    """Horizontal and vertical strokes."""
    fills: list[Box] = field(default_factory=list)
    """Shaded rectangles."""
    curves: list[Box] = field(default_factory=list)
    """Paths with a curved or slanted part."""
    pictures: list[Picture] = field(default_factory=list)
    backdrops: list[tuple[Box, Colour]] = field(default_factory=list)
    """Filled paths of any shape."""
    squares: list[Box] = field(default_factory=list)
    """Paths of the size and shape of a tick box."""


@dataclass(slots=True)
class Page:
    """A page being worked on. Tables, figures and running heads are taken out of its lines."""

    number: int
    width: float
    height: float
    lines: list[Line]
    drawings: Drawings = field(default_factory=Drawings)
    turn: int = 0
    """The quarter turns, clockwise, that set the stored page upright."""
    tables: list[PdfTable] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)

    def remove(self, lines: Iterable[Line]) -> None:
        taken = set(lines)
        self.lines = [line for line in self.lines if line not in taken]


def bounding_box(boxes: Sequence[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*(box.edges for box in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def word_at(
    text: str, left: float, right: float, baseline: float, style: Style, spaced: bool | None = None
) -> Word:
    """A word whose height follows from its size, as fonts misreport their own."""
    top, bottom = baseline - ASCENT * style.size, baseline + DESCENT * style.size
    return Word(left, top, right, bottom, text, baseline, style, spaced)


def main_style(pieces: Iterable[Word | Line]) -> Style:
    """The style in which most of the letters are set."""
    letters: defaultdict[Style, int] = defaultdict(int)
    for piece in pieces:
        letters[piece.style] += len(piece.text)
    return max(letters, key=lambda style: (letters[style], style), default=Style(10))


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= SIZE_TOLERANCE * max(one, other)


def is_smaller(one: float, other: float) -> bool:
    return one < other and not same_size(one, other)
