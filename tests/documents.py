"""Small documents built in memory, and ways to look at what was read from them."""

import gzip
import io
import re
import zipfile

from PIL import Image

from ayextractor.readers.assembly import assemble
from ayextractor.readers.figures import describe_images
from ayextractor.readers.parsing import parse
from ayextractor.readers.readers import detect_format
from ayextractor.readers.reading import RawDocument, ReadOptions
from ayextractor.readers.source import Source

WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
)


def document(content, filename="note.txt", **limits):
    """Read as `read_file` does, but in this process, which spares each test a child."""
    content = content.encode() if isinstance(content, str) else content
    source, options = Source(filename=filename, content=content), ReadOptions(**limits)
    reading = parse(source, detect_format(source), options)
    return assemble(reading, describe_images(reading), options)


def assembled(elements, **limits):
    reading = RawDocument(format="pdf", elements=elements)
    return assemble(reading, describe_images(reading), ReadOptions(**limits))


def texts(result, **having):
    """The texts of the blocks whose fields have the given values."""
    return [
        result.enriched_text[block.start : block.end]
        for block in result.blocks
        if all(getattr(block, name) == value for name, value in having.items())
    ]


def outline(result):
    return [(section.level, section.title) for section in result.structure.sections]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def files_holding(folder, pattern):
    """Those under a folder whose bytes match, in any case. Blobs are unpacked first."""

    def content(file):
        return gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()

    files = (path for path in folder.rglob("*") if path.is_file())
    return [file for file in files if re.search(pattern, content(file), re.IGNORECASE)]


def png(width=120, height=80):
    buffer = io.BytesIO()
    Image.new("RGB", (width, height), "navy").save(buffer, "PNG")
    return buffer.getvalue()


def word_part(root, inner):
    return f"<w:{root} {WORD_NAMESPACES}>{inner}</w:{root}>"


def docx(body, members=None):
    main = word_part("document", f"<w:body>{body}</w:body>")
    return zipped({"word/document.xml": main, **(members or {})})


def epub(chapters, members=None, manifest=""):
    """`chapters` maps the addresses in the spine to their bodies."""
    items = "".join(f'<item id="c{n}" href="{href}"/>' for n, href in enumerate(chapters))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata>'
        '<title xmlns="http://purl.org/dc/elements/1.1/">Harbour Tales</title></metadata>'
        f"<manifest>{items}{manifest}</manifest><spine>{spine}</spine></package>"
    )
    pages = {
        f"book/{href}": '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">'
        f"<head><title/></head><body>{body}</body></html>"
        for href, body in chapters.items()
        if body is not None
    }
    container = '<container><rootfiles><rootfile full-path="book/a.opf"/></rootfiles></container>'
    files = {"META-INF/container.xml": container, "book/a.opf": package}
    return zipped({**files, **pages, **(members or {})})
