"""The authors, affiliations, dates and licence that surround the start of an article."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ayextractor.readers.pdf.page import Style, is_smaller
from ayextractor.readers.pdf.paragraphs import Paragraph
from ayextractor.readers.pdf.text_patterns import ends_sentence

IMPRINT = re.compile(
    r"\b(received|accepted|submitted|published|reçu|accepté):? (\w+ )?\d|correspond(ence|ing|ance)"
    r"|academic editor|how to cite|\bdoi\b|\barxiv:|\bissn\b|creative commons|copyright|©",
    re.IGNORECASE,
)
AFFILIATION = re.compile(r"\b(Universi[td]|Department of|Institut|Laborato|School of)|\w@\w")
ABSTRACT = re.compile(r"(abstract|summary|résumé|(1\.? )?introduction)\b", re.IGNORECASE)
MIN_SIGNS = 2
COVER_LETTERS = 400
NOTICE_LETTERS = 160
PROSE_LETTERS = 300


def mark_front_matter(paragraphs: Sequence[Paragraph], title: Paragraph, body: Style) -> None:
    """Mark the first page's side matter, if that page is a cover or opens an article."""
    page = [paragraph for paragraph in paragraphs if paragraph.page == title.page]
    if _is_a_cover(page, paragraphs, body):
        for paragraph in page:
            paragraph.zone = None if paragraph is title else "front_matter"
    if not _is_an_article(page, body):
        return
    after = page.index(title) + 1
    start = next((i for i in range(after, len(page)) if _starts_the_text(page[i], body)), after)
    imprint_aside = any(p.aside and IMPRINT.search(p.text) for p in page)
    for index, paragraph in enumerate(page):
        is_small_print = is_smaller(paragraph.style.size, body.size) and bool(
            IMPRINT.search(paragraph.text)
            or (paragraph.kind == "footnote" and AFFILIATION.search(paragraph.text))
        )
        is_before = index < start and paragraph is not title
        if is_before or is_small_print or (paragraph.aside and imprint_aside):
            paragraph.zone = "front_matter"


def _is_a_cover(page: list[Paragraph], paragraphs: Sequence[Paragraph], body: Style) -> bool:
    letters = sum(len(paragraph.text) for paragraph in page)
    has_text = any(_starts_the_text(paragraph, body) for paragraph in page)
    return paragraphs[-1].page > 2 and letters < COVER_LETTERS and not has_text


def _is_an_article(page: list[Paragraph], body: Style) -> bool:
    notices = [
        p.text for p in page if len(p.text) < NOTICE_LETTERS or is_smaller(p.style.size, body.size)
    ]
    head = list(takewhile(lambda paragraph: not _starts_the_text(paragraph, body), page))
    signs = (
        any(map(IMPRINT.search, notices)),
        any(AFFILIATION.search(p.text) for p in page if p in head or p.kind == "footnote"),
        any(ABSTRACT.match(paragraph.text) for paragraph in page),
    )
    return sum(signs) >= MIN_SIGNS


def _starts_the_text(paragraph: Paragraph, body: Style) -> bool:
    text = paragraph.text
    if ABSTRACT.match(text):
        return True
    if IMPRINT.search(text) or paragraph.kind == "footnote":
        return False
    if len(text) >= PROSE_LETTERS:
        return len(AFFILIATION.findall(text)) < 3 and sum(map(str.isupper, text)) < len(text) / 10
    return paragraph.style == body and ends_sentence(text) and not AFFILIATION.search(text)
