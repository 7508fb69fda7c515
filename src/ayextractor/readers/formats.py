"""Which format a file is in. Its content decides; its name only tells the text formats apart."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Protocol

from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.readers.archives import (
    PICTURE_EXTENSIONS,
    ZIP_SIGNATURE,
    first_tar_file,
    is_hidden,
    is_picture_name,
    open_zip,
)
from ayextractor.readers.encoding import HEAD_BYTES, decode_text, looks_like_text


class Extractor(Protocol):
    async def extract(self, content: bytes) -> ExtractionResult: ...


ADDED_FORMATS: dict[str, Extractor] = {}
"""The registered extractors, by extension without its dot."""

TEXT_FORMATS = {
    **dict.fromkeys(("txt", "text"), "txt"),
    **dict.fromkeys(("md", "markdown", "mdown", "mkd", "mdx"), "md"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
}
SPREADSHEETS = ("xlsx", "xls", "ods", "csv")
_WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".xls", ".ods")
WORD_BODY = re.compile(r"word[/\\]document\d*\.xml", re.IGNORECASE)
_DOCUMENT_EXTENSIONS = (
    ".pdf",
    ".docx",
    ".epub",
    ".cbz",
    *_WORKBOOK_EXTENSIONS,
    *PICTURE_EXTENSIONS,
)
_SUPPORTED = (
    "PDF, DOCX, EPUB, Markdown, HTML, plain text, XLSX, XLS, ODS, CSV, PNG, JPEG, WebP, TIFF, BMP "
    "or GIF"
)
_UNPACK = "unpack it and pass the files that are in"

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0{4}...\0", re.DOTALL
)
_PDF = re.compile(rb"%PDF-\d\.\d")
_TAR = re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|.{257}ustar[\0 ][0 ]", re.DOTALL)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_COMPOUND_STREAMS = {
    "EncryptedPackage": "an Office file encrypted with a password",
    "WordDocument": "a Word 97-2003 document",
    "PowerPoint Document": "a PowerPoint 97-2003 presentation",
    "__substg1.0_": "an Outlook message",
}
_ZIP_MEMBERS = {
    "xl/": "a binary Excel workbook (XLSB)",
    "ppt/": "a PowerPoint presentation (PPTX)",
    "content.xml": "an OpenDocument file (ODT or ODP)",
    "index/document.iwa": "an Apple Pages, Numbers or Keynote file",
}
_FOREIGN_SIGNATURES = {
    rb"\s*\{\\rtf": "a Rich Text (RTF) document",
    rb"%!PS": "a PostScript file",
    rb"AT&TFORM": "a DjVu document",
    rb".{60}BOOKMOBI": "a Kindle (MOBI) book",
    rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!DOCTYPE svg|<svg\b)": "an SVG drawing",
    rb"....ftyp(?:hei[cx]|mif1|avif)": "a HEIC or AVIF picture",
    rb"ID3[\2-\4]|OggS\0|fLaC[\0\x80]|RIFF....WAVE|\xff[\xf2\xf3\xfb]|....ftypM4A": "an audio file",
    rb"\0...ftyp|RIFF....AVI |\x1a\x45\xdf\xa3": "a video file",
    rb"\x7fELF|MZ.[\0\1]|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe": "an executable program",
    rb"Rar!\x1a": "a RAR archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"PK\x05\x06": "an empty zip archive",
    rb"SQLite format 3\0": "an SQLite database",
}
_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype html|html|head|body)\b",
    re.IGNORECASE | re.DOTALL,
)
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} \S|```|\|? ?:?-{3,}:? ?\|)|\]\(\S", re.MULTILINE)


def format_of(content: bytes, filename: str, declared: str | None = None) -> str:
    """Name the format, or refuse it with the list of those that work."""
    label = (declared or PurePath(filename).suffix).lower().lstrip(".")
    if label in ADDED_FORMATS:
        return label
    return built_in_format(content, label)


def built_in_format(content: bytes, label: str) -> str:
    head = content[:HEAD_BYTES]
    if head.startswith(ZIP_SIGNATURE):
        return _zip_format(content)
    if _is_pdf(content):
        return "pdf"
    if is_picture(head):
        return "image"
    if _TAR.match(head):
        if is_picture_name(first_tar_file(content) or ""):
            return "image"
        raise _refusal("a tar or compressed archive", remedy=_UNPACK)
    if head.startswith(_COMPOUND_FILE) and _is_workbook(content):
        return "xls"
    if foreign := _foreign_format(content, label):
        raise _refusal(foreign)
    return _text_format(decode_text(head), label)


def has_known_extension(filename: str) -> bool:
    extension = PurePath(filename).suffix.lower()
    return extension in _DOCUMENT_EXTENSIONS or extension[1:] in (*TEXT_FORMATS, *ADDED_FORMATS)


def is_picture(content: bytes) -> bool:
    return _PICTURE.match(content) is not None


def _is_pdf(content: bytes) -> bool:
    """Viewers accept junk before the header, but a text that only mentions it is not a PDF."""
    header = _PDF.search(content, 0, 1024)
    if header is None:
        return False
    before = content[: header.start()].strip(b"\xef\xbb\xbf \t\r\n\0")
    return not before or (b"%%EOF" in content[-1024:] and b"endobj" in content)


def _is_workbook(content: bytes) -> bool:
    """Other Office files can hold a workbook too."""
    own, other = (
        any(name.encode("utf-16-le") in content for name in names)
        for names in (("Workbook\0", "Book\0"), _COMPOUND_STREAMS)
    )
    return own and not other


def _zip_format(content: bytes) -> str:
    archive = open_zip(content)
    names = [name.lower().replace("\\", "/") for name in archive.namelist()]
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "mimetype" in archive.namelist():
        with suppress(Exception), archive.open("mimetype") as declared:
            if b"opendocument.spreadsheet" in declared.read(100):
                return "ods"
    if any(map(WORD_BODY.fullmatch, names)):
        return "docx"
    if "meta-inf/container.xml" in names:
        return "epub"
    for prefix, description in _ZIP_MEMBERS.items():
        if any(name.startswith(prefix) for name in names):
            raise _refusal(description)
    if all(is_picture_name(name) or is_hidden(name) or name.endswith("/") for name in names):
        return "image"
    raise _refusal("a zip archive of other files than pictures", remedy=_UNPACK)


def _foreign_format(content: bytes, label: str) -> str | None:
    if content.startswith(_COMPOUND_FILE):
        for stream, description in _COMPOUND_STREAMS.items():
            if stream.encode("utf-16-le") in content:
                return description
        return "a legacy Office file (Word 97-2003 or the like)"
    for signature, description in _FOREIGN_SIGNATURES.items():
        if re.match(signature, content[:HEAD_BYTES], re.DOTALL):
            return description
    if looks_like_text(content):
        return None
    if f".{label}" in _DOCUMENT_EXTENSIONS:
        return f"damaged, or not the {label.upper()} file that its name says"
    return "binary data in an unknown format"


def _text_format(head: str, label: str) -> str:
    named = TEXT_FORMATS.get(label)
    if named != "md" and _HTML_START.match(head):
        return "html"
    if f".{label}" in _WORKBOOK_EXTENSIONS and not head.lstrip().startswith("<"):
        return "csv"  # Many programs export text under Excel's name.
    is_unnamed = not label or f".{label}" in _DOCUMENT_EXTENSIONS
    return named or ("md" if is_unnamed and _MARKDOWN_SIGN.search(head) else "txt")


def _refusal(description: str, remedy: str = "save it in") -> UnreadableDocument:
    supported = ", ".join([*(name.upper() for name in sorted(ADDED_FORMATS)), _SUPPORTED])
    return UnreadableDocument(
        f"the file is {description}, which is not supported",
        fix=f"{remedy} one of these formats: {supported}",
    )
