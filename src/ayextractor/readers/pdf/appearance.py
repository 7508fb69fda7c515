"""What a page shows that its text layer does not tell: hidden, struck-out and ticked text."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from statistics import median

import pypdfium2 as pdfium
from PIL import Image

from ayextractor.readers.equations import fraction_text
from ayextractor.readers.pdf.coordinates import Frame
from ayextractor.readers.pdf.page import Box, Colour, Drawings, Word, bounding_box, word_at
from ayextractor.readers.symbols import EMPTY_BOX, TICKED_BOX, box

PAPER = (255, 255, 255)
FAINT = 12
"""Of 255: a smaller difference between two shades cannot be seen."""
BLANK = 215
"""The darkest shade inside an empty box."""
LEAST_SIZE = 2
MAX_WIDTH = 2000
STRIP = 30
MAX_PICTURE_PIXELS = 25_000_000
MAX_BOXES = 400
LABEL_REACH = 1.6
"""In ems: how far from its box a label may stand."""
TICK = re.compile("[xX×✓✔✕✖✗✘●■★]")

Shades = Callable[[Box], tuple[int, int]]


def shades_of(page: pdfium.PdfPage, frame: Frame, drawings: Drawings) -> Shades:
    """The darkest and the lightest shade in a small box. Only the strips asked about are drawn."""
    scale = min(2, max(MAX_WIDTH / frame.page.width, 0.2))

    @cache
    def strip(top: int) -> Image.Image:
        crop = (0, max(0, frame.page.height - top - 2 * STRIP), 0, top)
        page.set_rotation(frame.turn * 90)
        drawn: Image.Image = page.render(scale, crop=crop, grayscale=True).to_pil().convert("L")
        return drawn

    def shades(area: Box) -> tuple[int, int]:
        is_costly = any(math.prod(each.pixels) > MAX_PICTURE_PIXELS for each in drawings.pictures)
        if is_costly or not 0 <= area.top * scale < frame.page.height * scale - 4:
            return 0, 255
        start = int(area.top // STRIP * STRIP)
        edges = area.left, area.top - start, area.right, min(area.bottom - start, 2 * STRIP)
        left, top, right, bottom = (round(edge * scale) for edge in edges)
        pixels = (
            strip(start).crop((left, top, max(right, left + 1), max(bottom, top + 1))).tobytes()
        )
        return min(pixels), max(pixels)

    return shades


def mark_hidden(words: list[Word], drawings: Drawings, shades: Shades) -> list[Word]:
    """Drop unseen words that lie on others. The rest keep their room, so that lines stay whole."""
    if words and median(word.style.size for word in words) > 2 * LEAST_SIZE:
        words = [word for word in words if word.style.size >= LEAST_SIZE]
    doubtful: set[Word] = set()
    for ink in {word.ink for word in words}:
        inked = (word for word in words if word.ink == ink)
        if ink is None or _is_like(ink, PAPER):
            backdrops = [*(at for at, _ in drawings.backdrops), *drawings.pictures] if ink else []
            doubtful.update(w for w in inked if not any(each.holds(w) for each in backdrops))
        elif fills := [at for at, colour in drawings.backdrops if _is_like(ink, colour)]:
            doubtful.update(w for w in inked if any(fill.holds(w) for fill in fills))
    if not doubtful:
        return words
    level_with = _by_baseline([word for word in words if word not in doubtful])
    covered = {
        word
        for word in doubtful
        if any(word.overlap_x(other) > 1 for other in level_with(word.top, word.bottom + 1))
    }
    for word in doubtful - covered:
        # A scan's text layer has no ink.
        if not any(picture.holds(word) for picture in drawings.pictures):
            darkest, lightest = shades(_inner(word))
            word.erased = lightest - darkest < FAINT
    return [word for word in words if word not in covered]


def strokes_through(words: list[Word], rules: list[Box]) -> list[Box]:
    """The rules that pass through the middle of some words, and end where those do."""
    level_with = _by_baseline(words)
    found = []
    for rule in (rule for rule in rules if rule.width > rule.height):
        near = level_with(rule.top, rule.top + 30)
        crossed = [word for word in near if word.overlap_x(rule) > 1 and word.is_crossed(rule)]
        if crossed and rule.width - rule.overlap_x(bounding_box(crossed)) < crossed[0].style.size:
            found += [rule] * (sum(map(rule.overlap_x, crossed)) > rule.width / 2)
    return found


def with_fractions(words: list[Word], drawings: Drawings) -> list[Word]:
    """Make one word of what stands over and under a bar within a line of text."""
    level_with = _by_baseline(words)
    parts: set[Word] = set()
    fractions = []
    for bar in [rule for rule in drawings.rules if rule.height < rule.width < 120]:
        near = [w for w in level_with(bar.top - 12, bar.top + 18) if w.overlap_x(bar) > -12]
        inside = sorted((w for w in near if w.overlap_x(bar) > 1), key=lambda word: word.left)
        over = [w for w in inside if 0 < bar.top - w.baseline < 0.9 * w.style.size]
        under = [w for w in inside if 0.5 < (w.baseline - bar.top) / w.style.size < 1.3]
        beside = next((w for w in near if w not in inside and w.is_crossed(bar)), None)
        if not (over and under and beside) or not parts.isdisjoint(inside):
            continue
        is_centred = all(abs(bounding_box(s).middle_x - bar.middle_x) < 1.5 for s in (over, under))
        if (
            is_centred
            and abs(bounding_box(over + under).width - bar.width) < 0.5 * beside.style.size
        ):
            text = fraction_text(*("".join(word.text for word in side) for side in (over, under)))
            fractions.append(
                word_at(text, bar.left, bar.right, beside.baseline, beside.style, True)
            )
            parts.update(over + under)
            drawings.rules.remove(bar)
    return [word for word in words if word not in parts] + fractions


def with_tick_boxes(words: list[Word], drawings: Drawings, shades: Shades) -> list[Word]:
    """Each box that is drawn as a shape becomes ☐ or ☒, as does a printed one with a mark on it."""
    marks = [word for word in words if TICK.fullmatch(word.text)]
    ticked: list[Box] = []
    for printed in (word for word in words if word.text[0] in "☐□❏❑"):
        place = Box(printed.left, printed.top, printed.left + printed.height, printed.bottom)
        if any(map(place.holds, [*marks, *drawings.curves])):
            printed.text = TICKED_BOX + printed.text[1:]
            ticked.append(place)
    boxes = dict(_drawn_boxes(words, drawings, shades))
    # An icon is filled too, so a tick counts only in a plain square or beside its like.
    sizes = [at.width for at, word in boxes.items() if word.text == EMPTY_BOX]
    if len(boxes) == 1 and all(word.right <= at.right for at, word in boxes.items()):
        sizes = []  # A lone ring with no label is an ornament.
    boxes = {
        at: word
        for at, word in boxes.items()
        if any(abs(at.width - size) < 2 for size in sizes) or _is_plain_square(at, drawings)
    }
    drawings.rules = [rule for rule in drawings.rules if not any(at.holds(rule) for at in boxes)]
    drawings.curves = [c for c in drawings.curves if not any(at.holds(c) for at in boxes)]
    used = {mark for mark in marks if any(at.holds(mark) for at in (*boxes, *ticked))}
    return [word for word in words if word not in used] + list(boxes.values())


def _is_plain_square(square: Box, drawings: Drawings) -> bool:
    sides = [
        r for r in drawings.rules if square.holds(r) and r.width + r.height > 0.8 * square.width
    ]
    return len(sides) == 4


def _drawn_boxes(
    words: list[Word], drawings: Drawings, shades: Shades
) -> Iterator[tuple[Box, Word]]:
    level_with = _by_baseline(words)
    seen: list[Box] = []
    squares = drawings.squares if len(drawings.squares) <= MAX_BOXES else []
    for square in sorted(squares, key=lambda square: -square.area):
        row = level_with(square.middle_y, square.bottom + 4)
        is_lettered = any(w.overlap_x(square) > 2 and not TICK.fullmatch(w.text) for w in row)
        if not row or is_lettered or any(other.holds(square) for other in seen):
            continue
        seen.append(square)
        # The letters of a logo and the marks of a chart stand close beside other curves.
        beside = (
            c for c in drawings.curves if c.overlap_x(square) > -4 and c.overlap_y(square) > -2
        )
        darkest = shades(_inner(square))[0] if all(map(square.holds, beside)) else None
        if darkest is None or (darkest > BLANK and shades(square)[0] > darkest - FAINT):
            continue
        label = max(row, key=lambda w: (not TICK.fullmatch(w.text), w.overlap_x(square)))
        starts = (w.left for w in row if 0 < w.left - square.right < LABEL_REACH * w.style.size)
        right = min(starts, default=square.right + 3) - 3
        text = box(ticked=darkest < BLANK)
        yield square, word_at(text, square.left, right, label.baseline, label.style, True)


def _by_baseline(words: list[Word]) -> Callable[[float, float], list[Word]]:
    """A look-up of the words whose baseline lies between two heights."""
    ordered = sorted(words, key=lambda word: word.baseline)
    lines = [word.baseline for word in ordered]
    return lambda top, bottom: ordered[bisect_left(lines, top) : bisect_left(lines, bottom)]


def _inner(area: Box) -> Box:
    margin = min(area.width, area.height) / 4
    return Box(area.left + margin, area.top + margin, area.right - margin, area.bottom - margin)


def _is_like(one: Colour, other: Colour) -> bool:
    return all(abs(a - b) < FAINT for a, b in zip(one, other, strict=True))
