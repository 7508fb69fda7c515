import io

import pypdfium2 as pdfium
import pytest
from PIL import Image

from ayextractor import api
from ayextractor.core.errors import ModelUnavailable, UnreadableDocument
from ayextractor.readers.images import read_pictures
from ayextractor.readers.ocr import figures, tesseract
from ayextractor.readers.ocr.layout import fill_scans
from ayextractor.readers.ocr.recognition import page_picture, recognize
from ayextractor.readers.ocr.tesseract import find_tesseract
from ayextractor.readers.readers import read_file
from ayextractor.readers.reading import ReadOptions
from tests.unit.readers.pdf.sheets import (
    HEIGHT,
    WIDTH,
    Sheet,
    lettering,
    prose,
    read,
    saved,
    text_of,
    wrapped,
)

OPTIONS = ReadOptions()
NOTICE = ["The orchard will close on Sunday.", "Every ladder must be returned", "before the frost."]
FRENCH = (
    "Les élèves ont déjà cueilli les pêches près de la rivière. Après la fête, le maître "
    "a goûté les poires et il a décidé que la récolte serait vendue à côté du château."
)


def photographed(sheet, scale=2):
    return pdfium.PdfDocument(sheet.content())[0].render(scale=scale).to_pil()


def french_page():
    sheet = Sheet()
    sheet.put_lines(60, 100, wrapped(FRENCH, 400, size=13), size=13, leading=18)
    return photographed(sheet).crop((0, 100, 1100, 400))


def through_ocr(reading, parts, models_dir, language=None):
    pages = {
        element.page: recognize(
            page_picture(reading.format, parts, element.page, OPTIONS), language, models_dir, 120
        )
        for element in reading.elements
        if element.kind == "scan"
    }
    return fill_scans(reading, pages)


def read_picture(picture, models_dir, language=None):
    parts = [saved(picture)]
    return through_ocr(read_pictures(parts, OPTIONS), parts, models_dir, language)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_scan_is_read_whichever_way_up_it_lies(turn, models_dir):
    picture = lettering(NOTICE, (750, 300)).rotate(turn, expand=True)

    assert text_of(read_picture(picture, models_dir)) == " ".join(NOTICE)


def test_a_crooked_scan_of_two_columns_is_read_column_by_column(models_dir):
    text, sheet = prose(8), Sheet()
    lines = wrapped(text, 225, size=11)
    for x, part in ((55, lines[:8]), (310, lines[8:])):
        sheet.put_lines(x, 100, part, size=11, leading=14)
    picture = photographed(sheet).crop((0, 0, 1190, 600))
    crooked = picture.rotate(1.5, Image.Resampling.BICUBIC, fillcolor="white")

    assert text_of(read_picture(crooked, models_dir)) == text


def test_a_mixed_file_keeps_its_order(models_dir):
    before, after, sheet = prose(3, 1), prose(3, 2), Sheet()
    sheet.put_lines(60, 100, wrapped(before, 450))
    sheet.showPage()
    sheet.put_picture(lettering(NOTICE, (1000, 1414)), 0, 0, WIDTH, HEIGHT)
    sheet.showPage()
    sheet.put_lines(60, 100, wrapped(after, 450))
    content = sheet.content()

    reading = through_ocr(read(content), [content], models_dir)

    assert text_of(reading) == " ".join([before, *NOTICE, after])


@pytest.mark.parametrize("hint", [None, "fr"])
def test_french_keeps_its_accents(hint, models_dir):
    assert text_of(read_picture(french_page(), models_dir, hint)) == FRENCH


def test_french_is_still_read_with_a_warning_when_its_data_cannot_be_had(models_dir, monkeypatch):
    real = tesseract.Tesseract._program_for

    def only_english(self, language):
        if language == "fra":
            raise ModelUnavailable("there is no network")
        return real(self, language)

    monkeypatch.setattr(tesseract.Tesseract, "_program_for", only_english)

    reading = read_picture(french_page(), models_dir)

    assert "les poires" in text_of(reading)
    assert "'fra'" in reading.warnings[0]


def test_a_blank_picture_gives_a_warning(models_dir):
    reading = read_picture(Image.new("L", (300, 200), "white"), models_dir)

    assert (reading.elements, reading.warnings) == ([], ["page 1 has no legible text"])


def test_tesseract_is_fetched_when_it_is_not_on_the_path(models_dir, monkeypatch):
    monkeypatch.setenv("PATH", "")

    assert find_tesseract(models_dir).is_relative_to(models_dir)
    assert text_of(read_picture(lettering(NOTICE, (750, 300)), models_dir)) == " ".join(NOTICE)


def test_a_page_that_takes_too_long_names_the_setting(models_dir):
    with pytest.raises(UnreadableDocument, match="READ_TIMEOUT_SECONDS"):
        recognize(saved(lettering(NOTICE)), None, models_dir, timeout=0.001)


def test_a_scanned_page_of_regulations_is_read_in_order(real_documents, models_dir):
    content = (real_documents / "civil-service-rules-page.jpg").read_bytes()

    reading = read_picture(Image.open(io.BytesIO(content)), models_dir)

    assert "CIVIL SERVICE RULES" in reading.title
    assert "shall mean basic eligibility to be noncompetitively selected" in text_of(reading)


def test_a_scanned_grid_is_read_as_a_table(models_dir):
    rows = [["Field", "Crop", "Trees"], ["North wall", "Pears", "310"], ["Pond", "Plums", "85"]]
    sheet = Sheet()
    sheet.put(60, 120, prose(1), size=12)
    sheet.grid([60, 200, 340, 480], [HEIGHT - y for y in (140, 170, 200, 230)])
    for column, cells in enumerate(zip(*rows, strict=True)):
        sheet.put_lines(66 + 140 * column, 160, cells, size=12, leading=30)

    reading = read_picture(photographed(sheet, 3), models_dir)

    assert [element.rows for element in reading.elements] == [[], rows]


def page_with_pictures(folder):
    letter = lettering([*NOTICE, "The keys are kept at the mill."], (800, 330))
    labels = lettering(["Phase One  Intake", "Phase Two  Sorting", "Phase Three  Storage"])
    sheet = Sheet()
    below = sheet.put_lines(60, 80, wrapped(prose(12), 470))
    sheet.put_picture(letter, 60, below + 20, 400, 165)
    sheet.put_picture(labels, 60, below + 220, 400, 180)
    (path := folder / "minutes.pdf").write_bytes(sheet.content())
    return path


def test_sentences_in_a_picture_on_a_page_of_text_are_read_and_labels_are_not(tmp_path):
    result = api.analyze(page_with_pictures(tmp_path), api.Metadata(output_path=tmp_path / "out"))
    text = next(result.run_dir.glob("*/enriched_text.txt")).read_text("utf-8")
    assert "Every ladder must be returned before the frost." in " ".join(text.split())
    assert "Sorting" not in text


def test_a_picture_is_no_reason_to_fetch_tesseract(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "has_tesseract", lambda models_dir: False)
    result = api.analyze(page_with_pictures(tmp_path), api.Metadata(output_path=tmp_path / "out"))
    assert result.status == "analyzed"
    assert any("models --ocr" in warning for warning in result.warnings)


def notes_showing_a_letter(folder, times):
    lettering([*NOTICE, "The keys are kept at the mill."], (800, 330)).save(folder / "letter.png")
    (path := folder / "notes.md").write_text("The board met.\n\n![](letter.png)\n\n" * times)
    return path


def test_a_picture_that_is_shown_again_is_read_once(tmp_path, models_dir):
    find_tesseract(models_dir)
    document = read_file(notes_showing_a_letter(tmp_path, 3), OPTIONS, models_dir)
    assert document.enriched_text.count("ladder") == 1


def test_a_picture_that_ocr_fails_on_leaves_the_text_around_it(tmp_path, models_dir, monkeypatch):
    find_tesseract(models_dir)
    monkeypatch.setattr(figures, "recognize", lambda *given: recognize(*given[:-1], timeout=0))
    document = read_file(notes_showing_a_letter(tmp_path, 1), OPTIONS, models_dir)
    assert document.raw_text == "The board met."


def test_a_half_fetched_tesseract_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (programs := tmp_path / "tesseract" / "bin").mkdir(parents=True)
    (programs / "tesseract").touch()
    assert not tesseract.has_tesseract(tmp_path)
