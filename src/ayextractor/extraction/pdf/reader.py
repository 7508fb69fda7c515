"""The PDF reader."""

from ayextractor.extraction.pdf.opening import open_pdf
from ayextractor.extraction.pdf.page_limit import choose_pages
from ayextractor.extraction.reading import Element, Reading, ReadOptions


def read_pdf(content: bytes, options: ReadOptions) -> Reading:
    with open_pdf(content, options) as document:
        chosen, skipped = choose_pages(len(document), options)
        elements = []
        for number in chosen:
            text = document[number - 1].get_textpage().get_text_range().replace("\ufffe", "")
            kind = "paragraph" if text.strip() else "scan"
            elements.append(Element(kind=kind, text=" ".join(text.split()), page=number))
        return Reading(
            format="pdf", elements=elements, page_count=len(document), skipped_pages=skipped
        )
