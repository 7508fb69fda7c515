"""Which format a file is in. Its content decides; its name only tells the text formats apart."""

import io
import re
import zipfile
from pathlib import PurePath
from typing import BinaryIO, Protocol

from ayextractor.core.encoding import HEAD_BYTES, decode_text, looks_like_text
from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.readers.archives import (
    COMPOUND_FILE,
    MEGABYTE,
    PICTURE_EXTENSIONS,
    ZIP_SIGNATURE,
    damaged,
    first_tar_file,
    is_hidden,
    is_picture_name,
    open_zip,
    protected,
    read_member,
)


class Extractor(Protocol):
    async def extract(self, content: bytes) -> ExtractionResult: ...


ADDED_FORMATS: dict[str, Extractor] = {}
"""The registered extractors, by extension without its dot."""

TEXT_FORMATS = {
    **dict.fromkeys(("txt", "text"), "txt"),
    **dict.fromkeys(("md", "markdown", "mdown", "mkd", "mdx"), "md"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("rst", "rest"), "rst"),
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
}
SPREADSHEETS = ("xlsx", "xls", "ods", "csv")
_WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".xls", ".ods")
WORD_BODY = re.compile(r"word[/\\]document\d*\.xml", re.IGNORECASE)
OFFICE_FORMATS = ("odt", "rtf", "doc", "pptx", "odp", "ppt")
MAIL_FORMATS = ("eml", "msg")
CAPTION_FORMATS = ("vtt", "srt")
CONTAINER_EXTENSIONS = (".zip", ".mbox", ".mbx", ".eml", ".msg")
_DOCUMENT_EXTENSIONS = (
    *(f".{name}" for name in ("pdf", "docx", "epub", "cbz", *OFFICE_FORMATS, *CAPTION_FORMATS)),
    *(".docm", ".pptm", ".ppsx", ".pps", *_WORKBOOK_EXTENSIONS, *PICTURE_EXTENSIONS),
    *CONTAINER_EXTENSIONS,
)
"""Of the formats that are no plain text."""
NEVER_PLAIN_TEXT = {*_DOCUMENT_EXTENSIONS} - {".doc", ".rtf", *_WORKBOOK_EXTENSIONS}
"""Word and Excel open text and HTML, and many programs export those under their names."""
_SUPPORTED = (
    "PDF, DOCX, DOC, ODT, RTF, PPTX, PPT, ODP, XLSX, XLS, ODS, CSV, EPUB, Markdown, HTML, "
    "reStructuredText, plain text, EML, MSG, mbox, VTT, SRT, PNG, JPEG, WebP, TIFF, BMP or GIF"
)
_UNPACK = "unpack it and pass the files that are in"

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0{4}...\0", re.DOTALL
)
_PDF = re.compile(rb"%PDF-\d\.\d")
_TAR = re.compile(rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|.{257}ustar[\0 ][0 ]", re.DOTALL)
_COMPOUND_STREAMS = {
    "__properties_version1.0": "msg",
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "xls",
    "Book": "xls",
}
_WORD_97 = 0xC0
"""The first version number of the format that can be read."""
_ZIP_MEMBERS = {
    "meta-inf/container.xml": "epub",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "xlsx",
}
_OPEN_DOCUMENT = re.compile(
    rb"application/vnd\.oasis\.opendocument\.(text|presentation|spreadsheet)"
)
_OPEN_DOCUMENT_BODY = re.compile(rb"<\w+:body>\s*<\w+:(text|presentation|spreadsheet)\b")
_FOREIGN_MEMBERS = {
    "xl/workbook.bin": "a binary Excel workbook (XLSB)",
    "[content_types].xml": "an Office file of another kind than Word, PowerPoint or Excel",
    "meta-inf/manifest.xml": "an OpenDocument drawing, formula or database",
    "meta-inf/manifest.mf": "a Java archive",
    "index/document.iwa": "an Apple Pages, Numbers or Keynote file",
}
_START = rb"(?:\xef\xbb\xbf)?\s*"
_RTF = re.compile(_START + rb"\{\\rtf")
MBOX_SEPARATOR = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?From (?>.{0,300}\d:\d\d).*+\n(?=[!-9;-~]++:)")
_HEADERS = re.compile(_START + rb"((?:[!-9;-~]+:.*\n?(?:[ \t]+\S.*\n?)*+)++)")
_MAIL_HEADER = re.compile(rb"(?im)^(?:from|to|subject|date|content-type):")
_TRANSPORT_HEADER = re.compile(
    rb"(?im)^(?:mime-version|message-id|received|return-path|delivered-to|content-type):"
)
"""A memo that someone typed has From and To lines too, but none of these."""
_SRT = re.compile(r"\s*\d+ *[\r\n]+\d+:\d+:\d+[,.]\d+ *-->")
_RST_SIGN = re.compile(r"^\.\. (?:[\w:-]+::|_[\w -]+:)(?: |\r?$)|:(?:ref|doc):`", re.MULTILINE)
_FOREIGN_SIGNATURES = {
    rb"\s*<\?xml[^>]*>\s*(?:<!--.*?-->\s*)?<office:document\b": "a flat OpenDocument file",
    rb"!BDN": "an Outlook mailbox (PST or OST)",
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
    label = (PurePath(filename).suffix if declared is None else declared).lower().lstrip(".")
    if label in ADDED_FORMATS:
        return label
    return built_in_format(content, label)


def built_in_format(content: bytes, label: str) -> str:
    head = content[:HEAD_BYTES]
    signed = _signed_format(io.BytesIO(content), label)
    if signed in ("zip", "mbox"):
        raise not_one_document(signed)
    if signed:
        return signed
    if _is_pdf(content):
        return "pdf"
    if is_picture(head):
        return "image"
    if _TAR.match(head):
        if is_picture_name(first_tar_file(content) or ""):
            return "image"
        raise _refusal("a tar or compressed archive", remedy=_UNPACK)
    if foreign := _foreign_format(content, label):
        raise _refusal(foreign)
    return _text_format(decode_text(head), label)


def container_format(stream: BinaryIO, filename: str) -> str | None:
    """`zip`, `mbox`, `eml` or `msg`, if the file is of a kind that holds other documents."""
    label = PurePath(filename).suffix.lower()[1:]
    signed = None if label in ADDED_FORMATS else _signed_format(stream, label)
    return signed if signed in ("zip", "mbox", *MAIL_FORMATS) else None


def has_known_extension(filename: str) -> bool:
    label = PurePath(filename).suffix.lower()[1:]
    return label in (*TEXT_FORMATS, *ADDED_FORMATS) or f".{label}" in _DOCUMENT_EXTENSIONS


def is_picture(content: bytes) -> bool:
    return _PICTURE.match(content) is not None


def _is_pdf(content: bytes) -> bool:
    """Viewers accept junk before the header, but a text that only mentions it is not a PDF."""
    header = _PDF.search(content, 0, 1024)
    if header is None:
        return False
    before = content[: header.start()].strip(b"\xef\xbb\xbf \t\r\n\0")
    return not before or (b"%%EOF" in content[-1024:] and b"endobj" in content)


def _signed_format(stream: BinaryIO, label: str) -> str | None:
    """The formats that their first bytes tell, with a look at the list of parts if there is one."""
    head = stream.read(HEAD_BYTES)
    if head.startswith(ZIP_SIGNATURE):
        return _zip_format(open_zip(stream), label)
    if head.startswith(COMPOUND_FILE):
        return _compound_format(stream)
    if _RTF.match(head):
        return "rtf"
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "ignore").encode()
    elif MBOX_SEPARATOR.match(head.lstrip()):
        return "eml" if label == "eml" else "mbox"
    headers = found[1] if (found := _HEADERS.match(head)) else b""
    is_sent = _TRANSPORT_HEADER.search(headers) and (
        len(_MAIL_HEADER.findall(headers)) > 1 or len(headers) > HEAD_BYTES - 200
    )
    is_named = label in ("eml", "msg", "mbox") and (_MAIL_HEADER.search(headers) or headers[2000:])
    return "eml" if is_sent or is_named else None


def _zip_format(archive: zipfile.ZipFile, label: str) -> str:
    members = {each.filename.lower().replace("\\", "/"): each for each in archive.infolist()}
    if any(map(WORD_BODY.fullmatch, members)):
        return "docx"
    if known := next((name for part, name in _ZIP_MEMBERS.items() if part in members), None):
        return known
    for part, sign in (("mimetype", _OPEN_DOCUMENT), ("content.xml", _OPEN_DOCUMENT_BODY)):
        is_small = part in members and members[part].file_size < MEGABYTE
        if is_small and (kind := sign.search(read_member(archive, members[part]))):
            return f"od{kind[1][:1].decode()}"
    for part, description in _FOREIGN_MEMBERS.items():
        if part in members:
            raise _refusal(description)
    if all(is_picture_name(name) or is_hidden(name) or name.endswith("/") for name in members):
        return "image"
    if label not in ("zip", "cbz") and f".{label}" in _DOCUMENT_EXTENSIONS:
        raise damaged()
    return "zip"


def _compound_format(stream: BinaryIO) -> str:
    """By the streams at the top, since a message or a document may hold one of another kind."""
    from olefile import OleFileIO

    try:
        with OleFileIO(stream) as file:
            names = {path[0] for path in file.listdir()}
            word = file.openstream("WordDocument").read(4) if "WordDocument" in names else b""
    except Exception as error:  # The library raises whatever the broken bytes lead to.
        raise damaged() from error
    if "EncryptedPackage" in names:
        raise protected()
    if word and int.from_bytes(word[2:], "little") < _WORD_97:
        raise _refusal("a legacy Word document that is damaged, or from Word 95 or earlier")
    if known := next((name for part, name in _COMPOUND_STREAMS.items() if part in names), None):
        return known
    raise _refusal("a legacy Office file of another kind than Word, PowerPoint, Excel or Outlook")


def _foreign_format(content: bytes, label: str) -> str | None:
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
    if head.lstrip().startswith("WEBVTT"):
        return "vtt"
    if _SRT.match(head):
        return "srt"
    if f".{label}" in NEVER_PLAIN_TEXT:
        held = "a web page" if _HTML_START.match(head) else "plain text"
        raise UnreadableDocument(
            f"the file is {held}, and not the {label.upper()} file that its name says",
            fix="download or export it again, or name it .txt to have that read",
        )
    if named in (None, "txt") and len(_RST_SIGN.findall(head)) > 1:
        return "rst"
    if named != "md" and _HTML_START.match(head):
        return "html"
    if f".{label}" in _WORKBOOK_EXTENSIONS and not head.lstrip().startswith("<"):
        return "csv"  # Many programs export text under Excel's name.
    is_unnamed = not label or f".{label}" in _DOCUMENT_EXTENSIONS
    return named or ("md" if is_unnamed and _MARKDOWN_SIGN.search(head) else "txt")


def not_one_document(format_name: str) -> UnreadableDocument:
    return UnreadableDocument(
        f"the {format_name} file is a folder of documents, where one document is needed",
        fix="add it to a library with `analyze`, or name one of its files",
    )


def _refusal(description: str, remedy: str = "save it in") -> UnreadableDocument:
    supported = ", ".join([*(name.upper() for name in sorted(ADDED_FORMATS)), _SUPPORTED])
    return UnreadableDocument(
        f"the file is {description}, which is not supported",
        fix=f"{remedy} one of these formats: {supported}",
    )
