"""Where the figures of a page are, whether they are pictures or drawn from paths."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ayextractor.readers.pdf.page import (
    Box,
    Figure,
    Line,
    Page,
    Picture,
    Style,
    bounding_box,
    same_size,
)
from ayextractor.readers.pdf.superscripts import plain_text
from ayextractor.readers.pdf.text_patterns import (
    FIGURE_CAPTION,
    ends_sentence,
    is_caption,
    is_wordy,
)

MIN_WIDTH = 60
MIN_HEIGHT = 40
MIN_PIXELS = 32
MIN_CURVES = 6
"""With no caption, fewer curves are an ornament or a box with round corners."""
MAX_TEXT_COVER = 0.12
"""Where running text covers more of a picture or drawing, that is only a background."""
LABEL_REACH = 2.2
"""In ems: how far outside a drawing its scales and labels may stand."""
CAPTION_REACH = 60
CELL = 8
GRID_CELLS = 110
LOGO_AREA = 0.02


def repeated_pictures(pages: Sequence[Page]) -> set[int]:
    """The checksums of logos and backgrounds: pictures on three pages, or on both of two."""
    seen = Counter(
        checksum for page in pages for checksum in {p.checksum for p in page.drawings.pictures}
    )
    least = 2 if len(pages) == 2 else 3
    return {checksum for checksum, count in seen.items() if count >= least}


def take_figures(page: Page, repeated: set[int], body: Style) -> None:
    """Find the page's figures, and move the labels that stand in them out of its lines."""
    drawings = page.drawings
    pictures = [picture for picture in drawings.pictures if picture.checksum not in repeated]
    shapes: list[Box] = [*pictures, *drawings.curves, *drawings.fills, *drawings.rules]
    shapes = [shape for shape in shapes if shape.area < 0.9 * page.width * page.height]
    captions = [line for line in page.lines if FIGURE_CAPTION.match(line.text)]
    if not (captions or pictures or len(drawings.curves) >= MIN_CURVES):
        return
    prose = _running_text(page, body)
    areas = [
        _beside(area, prose)
        for group in _touching(shapes, page)
        if _is_drawing(group, area := bounding_box(group), page, captions)
    ]
    for area in _merged_panels(areas, captions, page):
        labels: list[Line] = []
        # An axis has its scale beside it, its name beside the scale, and the key beside that.
        for _ in range(3):
            reach = bounding_box([area, *labels])
            labels += [
                line
                for line in page.lines
                if line not in prose and _is_label(line, reach, page, body)
            ]
            page.remove(labels)
        text = " ".join(map(plain_text, labels))
        page.figures.append(Figure(*bounding_box([area, *labels]).edges, page.number, text))


def _running_text(page: Page, body: Style) -> set[Line]:
    """The lines in body type that stand in a flush stack of sentences, however narrow it gets."""
    stacks: list[list[Line]] = []
    lines = (line for line in page.lines if same_size(line.size, body.size))
    for line in sorted(lines, key=lambda line: (round(line.left / 2), line.baseline)):
        if not stacks or not stacks[-1][-1].is_near(line, line.size):
            stacks.append([])
        stacks[-1].append(line)
    running = (s for s in stacks if sum(is_wordy(li) and li.text[0].islower() for li in s) > 1)
    return {line for stack in running for line in stack}


def _beside(area: Box, prose: set[Line]) -> Box:
    """The largest side of an area that is free of running text."""
    if not (inside := list(filter(area.holds, prose))):
        return area
    text = bounding_box(inside)
    edges = {"left": text.right, "right": text.left, "top": text.bottom, "bottom": text.top}
    return max((replace(area, **{side: at}) for side, at in edges.items()), key=lambda b: b.area)


def _touching(shapes: list[Box], page: Page) -> Iterator[list[Box]]:
    """Groups of shapes that nearly touch, found on a coarse grid and not pair by pair.

    The grid is one integer with a bit for each cell, and a blank column between its rows.
    """
    cell = max(CELL, max(page.width, page.height) / GRID_CELLS)
    stride = int(page.width / cell) + 2
    covered = corners = 0
    by_corner: defaultdict[int, list[Box]] = defaultdict(list)
    for shape in shapes:
        left, right = (int(min(max(x, 0), page.width) / cell) for x in (shape.left, shape.right))
        top, bottom = (int(min(max(y, 0), page.height) / cell) for y in (shape.top, shape.bottom))
        row = (2 << right) - (1 << left)
        for index in range(top, bottom + 1):
            covered |= row << index * stride
        by_corner[top * stride + left].append(shape)
        corners |= 1 << top * stride + left
    while corners:
        patch, grown = 0, corners & -corners
        while grown != patch:
            patch = grown
            grown |= (patch << 1 | patch >> 1 | patch << stride | patch >> stride) & covered
        yield [shape for corner in _set_bits(patch & corners) for shape in by_corner[corner]]
        corners &= ~patch


def _set_bits(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _is_drawing(group: list[Box], area: Box, page: Page, captions: list[Line]) -> bool:
    if area.width < MIN_WIDTH or area.height < MIN_HEIGHT:
        return False
    prose = sum(line.area for line in page.lines if area.holds(line) and is_wordy(line))
    if prose > MAX_TEXT_COVER * area.area or any(area.holds(table) for table in page.tables):
        return False
    has_caption = any(_belongs_to(caption, area) for caption in captions)
    if any(isinstance(shape, Picture) and max(shape.pixels) >= MIN_PIXELS for shape in group):
        in_margin = not 0.12 < area.middle_y / page.height < 0.88
        return has_caption or not (in_margin and area.area < LOGO_AREA * page.width * page.height)
    if has_caption:
        return True
    curves = sum(area.holds(curve) for curve in page.drawings.curves)
    return curves >= MIN_CURVES and area.area >= LOGO_AREA * page.width * page.height


def _belongs_to(caption: Line, area: Box) -> bool:
    reach = CAPTION_REACH * (1.5 if caption.top > area.bottom else 1)  # Past a scale and a key.
    return caption.overlap_x(area) > -CAPTION_REACH and caption.overlap_y(area) > -reach


def _merged_panels(areas: list[Box], captions: list[Line], page: Page) -> list[Box]:
    """Make one figure of neighbouring drawings that share a caption, and keep captions out."""
    merged: list[Box] = []
    for area in sorted(areas, key=lambda area: (area.top, area.left)):
        area = _without_caption(area, captions)
        for index, other in enumerate(merged):
            if area.is_near(other, CAPTION_REACH) and _are_panels(area, other, captions, page):
                merged[index] = bounding_box([area, other])
                break
        else:
            merged.append(area)
    return merged


def _are_panels(one: Box, other: Box, captions: list[Line], page: Page) -> bool:
    both = bounding_box([one, other])
    own = sum(_belongs_to(caption, both) and caption.top > both.top for caption in captions)
    if own > 1 or not one.is_near(other, CAPTION_REACH if own else 0):
        return False
    return not any(
        both.holds(line) and (is_caption(line.text) or is_wordy(line))
        for line in page.lines
        if not (one.holds(line) or other.holds(line))
    )


def _without_caption(area: Box, captions: list[Line]) -> Box:
    """A frame may go round both a figure and its caption."""
    for caption in filter(area.holds, captions):
        if caption.middle_y > area.middle_y:
            return Box(area.left, area.top, area.right, caption.top - 1)
    return area


def _is_in_prose(line: Line, page: Page) -> bool:
    others = (other for other in page.lines if other is not line)
    return any(other.is_near(line, line.size / 2) and is_wordy(other) for other in others)


def _is_label(line: Line, area: Box, page: Page, body: Style) -> bool:
    if is_caption(line.text):
        return False
    if area.holds(line):
        return not (is_wordy(line) and ends_sentence(line.text) and line.style == body)
    is_drawn = not any(picture.area > area.area / 2 for picture in page.drawings.pictures)
    return (
        is_drawn
        and area.is_near(line, LABEL_REACH * line.size)
        and line.size <= body.size
        and not (ends_sentence(line.text) or line.style.bold or _is_in_prose(line, page))
        and not (is_wordy(line) and line.style == body)
    )
