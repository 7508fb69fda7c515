import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.pdfencrypt import StandardEncryption

from ayextractor.core.errors import DocumentTooLarge, UnreadableDocument
from ayextractor.readers.page_limit import choose_pages
from ayextractor.readers.reading import ReadOptions
from tests.unit.readers.pdf.sheets import Sheet, prose, read, text_of, texts, wrapped


def pages(count, **options):
    sheet = Sheet(**options)
    for page in range(1, count + 1):
        sheet.put(60, 300, f"and so the keeper came to row {page} of the orchard where")
        sheet.showPage()
    return sheet.content()


@pytest.mark.parametrize("password", [None, "wrong"])
def test_a_protected_file_asks_for_its_password(password):
    with pytest.raises(UnreadableDocument, match="--password"):
        read(pages(1, encrypt="quince"), password=password)


def test_the_right_password_opens_it():
    assert "row 1" in text_of(read(pages(1, encrypt="quince"), password="quince"))


@pytest.mark.parametrize("password", [None, "meant for another file"])
def test_a_file_locked_only_against_editing_opens(password):
    content = pages(1, encrypt=StandardEncryption("", "owner", canModify=0, canCopy=0))

    assert "row 1" in text_of(read(content, password=password))


@pytest.mark.parametrize("share", [0.01, 0.3, 0.5, 0.7, 0.85])
def test_a_truncated_file_is_called_damaged(share):
    content = pages(5)

    with pytest.raises(UnreadableDocument, match="damaged"):
        read(content[: int(len(content) * share)])


@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(32, 126)), min_size=1, max_size=8))
def test_a_corrupted_file_is_read_or_refused_but_never_crashes(changes):
    sheet = Sheet(pageCompression=0)
    sheet.put_lines(60, 100, wrapped(prose(3), 200))
    sheet.grid([50, 150, 300], [700, 730, 760])
    content = bytearray(sheet.content())
    for place, byte in changes:
        content[place % len(content)] = byte
    try:
        assert read(bytes(content)).format == "pdf"
    except UnreadableDocument as refusal:
        assert refusal.fix


def test_too_many_pages_are_refused_by_the_settings_names():
    with pytest.raises(DocumentTooLarge, match=r"MAX_DOCUMENT_PAGES.*OVERSIZE_STRATEGY"):
        read(pages(4), max_pages=3)


def test_truncation_keeps_the_first_pages():
    reading = read(pages(5), max_pages=2, oversize="truncate")

    assert (reading.page_count, reading.skipped_pages) == (5, [3, 4, 5])
    assert "row 2" in text_of(reading)
    assert "row 3" not in text_of(reading)


def test_no_sentence_is_joined_across_pages_that_a_sample_leaves_out():
    reading = read(pages(9), max_pages=3, oversize="sample")

    assert [element.page for element in reading.elements] == [1, 5, 9]
    assert all(text.count("keeper") == 1 for text in texts(reading))


@given(limit=st.integers(2, 300), excess=st.integers(1, 3000))
def test_a_sample_has_the_allowed_size_and_both_ends(limit, excess):
    count = limit + excess

    chosen, skipped = choose_pages(count, ReadOptions(max_pages=limit, oversize="sample"))

    assert (len(chosen), chosen[0], chosen[-1]) == (limit, 1, count)
    assert sorted(chosen + skipped) == list(range(1, count + 1))
