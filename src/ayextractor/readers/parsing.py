"""The reader for each built-in format. A child process imports this, and then only that reader."""

from ayextractor.readers.archives import unpack_pictures
from ayextractor.readers.figures import with_captions
from ayextractor.readers.formats import (
    CAPTION_FORMATS,
    MAIL_FORMATS,
    OFFICE_FORMATS,
    SPREADSHEETS,
    is_picture,
)
from ayextractor.readers.reading import RawDocument, ReadOptions
from ayextractor.readers.source import Source


def parse(source: Source, format_name: str, options: ReadOptions) -> RawDocument:
    """Read a source in this process."""
    if format_name == "pdf":
        from ayextractor.readers.pdf.reader import read_pdf

        return read_pdf(source.content, options)
    if format_name == "image":
        from ayextractor.readers.images import read_pictures

        return read_pictures(_parts(source.content, format_name, options), options)
    if format_name in SPREADSHEETS:
        from ayextractor.readers.sheets.reader import read_spreadsheet

        return read_spreadsheet(source.content, format_name, options)
    reading = _parse_flowing(source, format_name, options)
    update = {"elements": with_captions(reading.elements), "shortened": source.shortened}
    return reading.model_copy(update=update)


def render_page(content: bytes, format_name: str, page: int, options: ReadOptions) -> bytes:
    from ayextractor.readers.ocr.recognition import page_picture

    return page_picture(format_name, _parts(content, format_name, options), page, options)


def _parts(content: bytes, format_name: str, options: ReadOptions) -> list[bytes]:
    is_archive = format_name == "image" and not is_picture(content)
    return unpack_pictures(content, options) if is_archive else [content]


def _parse_flowing(source: Source, format_name: str, options: ReadOptions) -> RawDocument:
    """Read a format whose text has no fixed place on a page."""
    if format_name == "docx":
        from ayextractor.readers.office.docx import read_docx

        return read_docx(source.content, options)
    if format_name == "epub":
        from ayextractor.readers.markup.epub import read_epub

        return read_epub(source.content, options)
    if format_name in OFFICE_FORMATS:
        from ayextractor.readers.office.anydoc_reader import read_office

        return read_office(source.content, format_name, options)
    if format_name in MAIL_FORMATS:
        from ayextractor.readers.mail.reader import read_mail

        return read_mail(source.content, format_name, source.repeated_quotes, options)
    if format_name in CAPTION_FORMATS:
        from ayextractor.readers.transcripts import read_transcript

        return read_transcript(source.content, format_name, options)
    if format_name == "rst":
        from ayextractor.readers.markup.rst import read_rst

        return read_rst(source.content, source.picture, options)
    if format_name == "html":
        from ayextractor.readers.markup.web_pages import read_web_page

        return read_web_page(source.content, source.picture, options)
    if format_name == "md":
        from ayextractor.readers.markup.markdown import read_markdown

        return read_markdown(source.content, source.picture, options)
    from ayextractor.readers.plain_text.reader import read_plain_text

    return read_plain_text(source.content, options)
