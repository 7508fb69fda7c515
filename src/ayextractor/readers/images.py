"""Picture files as documents, and pictures as upright PNG of bounded size."""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.page_limit import choose_pages
from ayextractor.readers.reading import Element, RawDocument, ReadOptions

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF")
TIFF_MARKS = (b"II", b"MM")
FIGURE_PIXELS = 2_000_000
PAGE_PIXELS = 9_000_000
"""A4 at 300 dots per inch, beyond which OCR only gets slower."""
DECODER_ERRORS = (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, struct.error)


def read_pictures(images: list[bytes], options: ReadOptions) -> RawDocument:
    """One scan for each picture, or page of a TIFF. Only headers are read."""
    frames = list(_frames(images))
    chosen, skipped = choose_pages(len(frames), options)
    for page in chosen:
        content, frame = frames[page - 1]
        with _opened(content, frame) as picture:
            check_pixels(picture.size, options)
    return RawDocument(
        format="image",
        elements=[Element(kind="scan", page=page) for page in chosen],
        page_count=len(frames),
        skipped_pages=skipped,
    )


def as_png(content: bytes, options: ReadOptions) -> bytes | None:
    """An embedded picture as a figure; None if it cannot be decoded or has too many pixels."""
    try:
        return _decode(content, 0, FIGURE_PIXELS, options)
    except UnreadableDocument:
        return None


def size_of(content: bytes) -> tuple[int, int] | None:
    """From a picture's header; None if it is in no known format."""
    try:
        with _opened(content, 0) as picture:
            return picture.size
    except UnreadableDocument:
        return None


def picture_of_page(images: list[bytes], page: int, options: ReadOptions) -> bytes:
    """One of the pages that `read_pictures` numbered, as PNG."""
    for number, (content, frame) in enumerate(_frames(images), 1):
        if number == page:
            return _decode(content, frame, PAGE_PIXELS, options)
    raise UnreadableDocument(f"the pictures have no page {page}")


def check_pixels(size: tuple[int, int], options: ReadOptions) -> None:
    width, height = size
    if width * height > options.max_image_pixels:
        raise DocumentTooLarge(
            f"a picture has {width} x {height} pixels, "
            f"over the limit of {options.max_image_pixels:,}",
            fix="scale it down, or raise MAX_IMAGE_PIXELS",
        )


def encode_png(picture: Image.Image) -> bytes:
    output = io.BytesIO()
    picture.save(output, "PNG", compress_level=1, icc_profile=None)
    return output.getvalue()


def _frames(images: list[bytes]) -> Iterator[tuple[bytes, int]]:
    """Each page as a file and a frame. Outside TIFF, later frames are animation or previews."""
    for content in images:
        count = 1
        if content.startswith(TIFF_MARKS):
            with _opened(content, 0) as picture:
                count = getattr(picture, "n_frames", 1)
        for frame in range(count):
            yield content, frame


@contextmanager
def _opened(content: bytes, frame: int) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings():
            # `check_pixels` applies the user's own limit in place of Pillow's warning.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            picture = Image.open(io.BytesIO(content), formats=FORMATS)
        with picture:
            picture.seek(frame)
            yield picture
    except Image.DecompressionBombError as error:
        raise DocumentTooLarge(
            "a picture has too many pixels to be decoded safely", fix="scale it down"
        ) from error
    except DECODER_ERRORS as error:
        raise UnreadableDocument(
            "a picture is damaged or truncated", fix="save or download it again"
        ) from error


def _decode(content: bytes, frame: int, max_pixels: int, options: ReadOptions) -> bytes:
    with _opened(content, frame) as stored:
        check_pixels(stored.size, options)
        stored.draft(None, _fitted(stored.size, max_pixels))
        picture = _on_white(ImageOps.exif_transpose(stored))
        return encode_png(picture.resize(_fitted(picture.size, max_pixels)))


def _fitted(size: tuple[int, int], max_pixels: int) -> tuple[int, int]:
    width, height = size
    scale = min(1.0, math.sqrt(max_pixels / (width * height)))
    return max(1, int(width * scale)), max(1, int(height * scale))


def _on_white(picture: Image.Image) -> Image.Image:
    """The picture in 8-bit grey or colour, with paper behind whatever is transparent."""
    if picture.mode.startswith(("I", "F")):
        return _in_eight_bits(picture)
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    return picture.convert("L" if picture.mode in ("1", "L") else "RGB")


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep grey levels, which turns a 16-bit scan white."""
    levels = picture.convert("F")
    brightest = levels.getextrema()[1]
    assert not isinstance(brightest, tuple)
    scale = 255 / brightest if brightest > 0 else 1.0
    return levels.point(lambda level: level * scale).convert("L")
