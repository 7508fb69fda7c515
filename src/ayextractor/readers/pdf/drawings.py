"""The rules, shading, curves and pictures of a page, from PDFium's objects."""

import ctypes
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ayextractor.readers.pdf.coordinates import Frame
from ayextractor.readers.pdf.page import Box, Colour, Drawings, Picture

RULE_THICKNESS = 3.0
MAX_OBJECTS = 20_000
"""A map can hold millions of paths, and the first ones tell where it is."""
MAX_SEGMENTS = 2_000
MAX_FORM_DEPTH = 15
LEVEL = 0.5
WHITE = 250
SMALLEST_BOX, LARGEST_BOX = 6.5, 22

Point = tuple[float, float]


def read_drawings(page: pdfium.PdfPage, frame: Frame) -> Drawings:
    drawings = Drawings()
    area = frame.page
    handles = (raw.FPDFPage_GetObject(page, i) for i in range(raw.FPDFPage_CountObjects(page)))
    for handle, kind, placing in islice(_objects(handles, pdfium.PdfMatrix(), 0), MAX_OBJECTS):
        box = _bounds(handle, placing, frame)
        if not box.is_near(area, 0):
            continue
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            shown = _clipped(_clipped(box, area), _clip_of(handle, placing, frame) or area)
            drawings.pictures.append(_picture(handle, shown))
        else:
            _add_path(drawings, handle, _clipped(box, area), placing, frame)
    return drawings


def strike_annotations(page: pdfium.PdfPage, frame: Frame) -> Iterator[Box]:
    """The lines that a reviewer has drawn through words with a viewer's strike-out tool."""
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for part in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, part, quad)
                corners = (quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3)
                box = _spanning([frame.point(*corner) for corner in corners])
                yield Box(box.left, box.middle_y, box.right, box.middle_y)
        raw.FPDFPage_CloseAnnot(note)


def fill_colour(handle: Any) -> Colour | None:
    """None for what is fully transparent."""
    *colour, alpha = (ctypes.c_uint() for _ in range(4))
    is_known = raw.FPDFPageObj_GetFillColor(handle, *colour, alpha)
    return None if is_known and not alpha.value else tuple(part.value for part in colour)


def _objects(
    handles: Iterator[Any], placing: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[Any, int, pdfium.PdfMatrix]]:
    """Paths and images, those inside forms too, each with the matrix that puts it on the page."""
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield handle, kind, placing
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < MAX_FORM_DEPTH:
            count = raw.FPDFFormObj_CountObjects(handle)
            inner = (raw.FPDFFormObj_GetObject(handle, i) for i in range(count))
            yield from _objects(inner, _matrix(handle).multiply(placing), depth + 1)


def _matrix(handle: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(handle: Any, placing: pdfium.PdfMatrix, frame: Frame) -> Box:
    edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *edges)
    return frame.box(placing.on_rect(*(edge.value for edge in edges)))


def _clipped(box: Box, area: Box) -> Box:
    left, top = max(box.left, area.left), max(box.top, area.top)
    right, bottom = min(box.right, area.right), min(box.bottom, area.bottom)
    return Box(left, top, max(left, right), max(top, bottom))


def _clip_of(handle: Any, placing: pdfium.PdfMatrix, frame: Frame) -> Box | None:
    """The part of a picture that is shown. What was cropped off may lie under the text."""
    clip = raw.FPDFPageObj_GetClipPath(handle)
    last = raw.FPDFClipPath_CountPaths(clip) - 1
    count = min(raw.FPDFClipPath_CountPathSegments(clip, last), MAX_SEGMENTS)
    segments = (raw.FPDFClipPath_GetPathSegment(clip, last, index) for index in range(count))
    points = [_point(segment, placing, frame) for segment in segments]
    return _spanning(points) if points else None


def _point(segment: Any, matrix: pdfium.PdfMatrix, frame: Frame) -> Point:
    x, y = ctypes.c_float(), ctypes.c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return frame.point(*matrix.on_point(x.value, y.value))


def _picture(handle: Any, box: Box) -> Picture:
    """A picture's place, size and identity, without decoding it."""
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(handle, width, height)
    stored = ctypes.create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(handle, None, 0))
    raw.FPDFImageObj_GetImageDataRaw(handle, stored, len(stored))
    return Picture(*box.edges, (width.value, height.value), zlib.crc32(stored))


def _add_path(
    drawings: Drawings, handle: Any, box: Box, placing: pdfium.PdfMatrix, frame: Frame
) -> None:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(handle, filled, stroked)
    colour = (fill_colour(handle) if filled.value else None) or (WHITE,) * 3
    if not stroked.value and min(colour) >= WHITE:
        return
    if SMALLEST_BOX < box.width < LARGEST_BOX and abs(box.width - box.height) < box.width / 5:
        drawings.squares.append(box)
    if min(box.width, box.height) <= RULE_THICKNESS:
        drawings.rules.append(box)
        return
    if min(colour) < WHITE:
        drawings.backdrops.append((box, colour))
    outlines = _straight_outlines(handle, _matrix(handle).multiply(placing), frame)
    if outlines is None:
        drawings.curves.append(box)
        return
    for points in outlines:
        if stroked.value:
            drawings.rules += [_spanning(side) for side in pairwise(points)]
        else:
            shape = _spanning(points)
            if min(shape.width, shape.height) <= RULE_THICKNESS:
                drawings.rules.append(shape)
            elif shape.width < frame.page.width - 1:  # A band from edge to edge is an ornament.
                drawings.fills.append(shape)


def _straight_outlines(
    handle: Any, matrix: pdfium.PdfMatrix, frame: Frame
) -> list[list[Point]] | None:
    """The corners of each part of a path; None unless all its sides are level or upright."""
    count = raw.FPDFPath_CountSegments(handle)
    if count > MAX_SEGMENTS:
        return None
    outlines: list[list[Point]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(handle, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        point = _point(segment, matrix, frame)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([point])
            continue
        side = _spanning((outlines[-1][-1], point))
        if kind == raw.FPDF_SEGMENT_BEZIERTO or min(side.width, side.height) > LEVEL:
            return None
        outlines[-1].append(point)
    return outlines


def _spanning(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
