import io

import pytest
from PIL import ExifTags, Image

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.images import FIGURE_PIXELS, as_png, read_pictures
from ayextractor.readers.ocr.recognition import page_picture
from ayextractor.readers.reading import ReadOptions
from tests.unit.readers.pdf.sheets import Sheet, saved

OPTIONS = ReadOptions()
STORED_FOR = {
    1: None,
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def grey(level, size=(40, 20)):
    return Image.new("L", size, level)


def opened(png):
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("L")


def tiff(*levels):
    return saved(grey(levels[0]), "TIFF", save_all=True, append_images=[*map(grey, levels[1:])])


def test_pictures_and_the_pages_of_a_tiff_are_numbered_in_order():
    parts = [saved(grey(10)), tiff(20, 30), saved(grey(40), "BMP")]

    reading = read_pictures(parts, OPTIONS)

    assert [(e.kind, e.page) for e in reading.elements] == [("scan", n) for n in (1, 2, 3, 4)]
    pictures = [opened(page_picture("image", parts, page, OPTIONS)) for page in (1, 2, 3, 4)]
    assert [picture.getpixel((0, 0)) for picture in pictures] == [10, 20, 30, 40]


@pytest.mark.parametrize("orientation", STORED_FOR)
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_every_exif_orientation_is_set_upright(orientation, format):
    upright = grey(255, (64, 32))
    upright.paste(0, (0, 0, 16, 16))
    turn = STORED_FOR[orientation]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    content = saved(upright if turn is None else upright.transpose(turn), format, exif=exif)

    picture = opened(page_picture("image", [content], 1, OPTIONS))

    assert picture.size == (64, 32)
    assert picture.getpixel((4, 4)) < 50


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_what_is_transparent_becomes_white_paper(mode):
    assert opened(as_png(saved(Image.new(mode, (8, 8))), OPTIONS)).getextrema() == (255, 255)


def test_a_sixteen_bit_scan_keeps_its_greys():
    scan = Image.new("I;16", (8, 8), 60_000)
    scan.putpixel((0, 0), 6_000)

    darkest, lightest = opened(as_png(saved(scan), OPTIONS)).getextrema()

    assert darkest < 40 and lightest > 220


def test_a_large_figure_is_scaled_down():
    width, height = opened(as_png(saved(grey(0, (3000, 1000))), OPTIONS)).size

    assert 0.9 * FIGURE_PIXELS < width * height <= FIGURE_PIXELS


def test_too_many_pixels_are_refused_from_the_header_alone():
    header = saved(grey(0, (2000, 2000)))[:100]
    options = ReadOptions(max_image_pixels=1_000_000)

    with pytest.raises(DocumentTooLarge, match="MAX_IMAGE_PIXELS"):
        read_pictures([header], options)
    assert as_png(saved(grey(0, (2000, 2000))), options) is None


def test_the_page_limit_counts_the_pages_of_a_tiff():
    with pytest.raises(DocumentTooLarge, match="3 pages"):
        read_pictures([tiff(1, 2, 3)], ReadOptions(max_pages=2))
    reading = read_pictures([tiff(1, 2, 3)], ReadOptions(max_pages=2, oversize="truncate"))
    assert reading.skipped_pages == [3]


@pytest.mark.parametrize("length", [12, 200])
def test_a_truncated_picture_is_called_damaged(length):
    content = saved(Image.effect_noise((64, 64), 50))[:length]

    with pytest.raises(UnreadableDocument, match="damaged"):
        page_picture("image", [content], 1, OPTIONS)
    assert as_png(content, OPTIONS) is None


def test_a_poster_of_a_pdf_page_is_drawn_within_bounds():
    sheet = Sheet()
    sheet.setPageSize((14_000, 7_000))
    sheet.put(60, 100, "Poster")

    width, height = opened(page_picture("pdf", [sheet.content()], 1, OPTIONS)).size

    assert 8_000_000 < width * height < 9_100_000
