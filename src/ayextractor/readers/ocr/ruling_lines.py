"""The ruled lines of a scan. Tesseract takes a small grid for a picture and skips its cells."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

INK = 150
LENGTH = 1 / 25
"""The least length of a rule, as a share of the page's longer side."""
THICKNESS = 1 / 300
MIN_RULES = 2
MAX_RULES = 400

Mask = NDArray[np.bool_]
Rule = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


def without_rules(scan: Image.Image) -> tuple[Image.Image, list[Rule]]:
    """A grey scan with its long, thin strokes whitened, and where they were."""
    levels = np.array(scan)
    ink = levels < INK
    length = max(60, round(max(scan.size) * LENGTH))
    thickness = max(7, round(max(scan.size) * THICKNESS))
    long_across = _in_runs(ink, 2 * length)
    if not long_across.any():
        return scan, []
    long_down = _in_runs(ink.T, length).T
    across = long_across & ~_in_runs(ink.T, thickness).T
    down = long_down & ~_in_runs(ink, thickness)
    rules = [(start, y, end, y) for y, start, end in _strokes(across)]
    if not MIN_RULES <= len(rules) <= MAX_RULES:
        return scan, []
    uprights = [(x, start, x, end) for x, start, end in _strokes(down.T)]
    # One pixel more on each side takes the soft edge of a stroke with it.
    for mask, axis in ((across, 0), (down, 1)):
        levels[mask | np.roll(mask, 1, axis) | np.roll(mask, -1, axis)] = 255
    return Image.fromarray(levels), rules + uprights[:MAX_RULES]


def _runs(mask: Mask, length: int) -> Iterator[tuple[int, int, int]]:
    """The row, start and end of each horizontal run of at least some length."""
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    runs = np.column_stack((rows[::2], edges[::2], edges[1::2]))
    yield from runs[runs[:, 2] - runs[:, 1] >= length].tolist()


def _in_runs(mask: Mask, length: int) -> Mask:
    found = np.zeros(mask.shape, dtype=np.bool_)
    for row, start, end in _runs(mask, length):
        found[row, start:end] = True
    return found


def _strokes(mask: Mask) -> Iterator[tuple[int, int, int]]:
    """Each horizontal stroke once, by its uppermost run."""
    for row, start, end in _runs(mask, 20):
        if not (row and mask[row - 1, start:end].all()):
            yield row, start, end
