import gzip
import os
import random

import pytest

from ayextractor.api.models import DocumentInput
from ayextractor.core.errors import ConfigurationError, DocumentTooLarge, UnreadableDocument
from ayextractor.core.models import ExtractionResult
from ayextractor.pipeline.inputs import source_of
from ayextractor.readers.archives import unpack_pictures
from ayextractor.readers.folders import find_documents
from ayextractor.readers.formats import ADDED_FORMATS
from ayextractor.readers.readers import (
    BaseExtractor,
    detect_format,
    read_file,
    register_extractor,
)
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import Source, check_source, load_source
from tests.documents import docx, epub, outline, png, texts, zipped
from tests.office_files import compound_file

OPTIONS = ReadOptions()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


FORMATS = [
    ("a.txt", b"%PDF-1.7\n", "pdf"),
    ("a.pdf", docx(""), "docx"),
    ("a.docx", epub({}), "epub"),
    ("a.md", png(), "image"),
    ("a.cbz", zipped({"1.PNG": png(), "__MACOSX/._1": b"", "ComicInfo.xml": b""}), "image"),
    ("a.doc", b"<!-- saved --><!DOCTYPE html><p>Minutes", "html"),
    ("A.MD", b"<html> is a tag", "md"),
    ("a.txt", b"# Not Markdown", "txt"),
    ("README", b"# Markdown", "md"),
    ("a.txt", b"A PDF begins with %PDF-1.7 and BMW with BM.", "txt"),
    ("a.txt", b"BMW and MZ make motorcycles.", "txt"),
]


@pytest.mark.parametrize(("filename", "content", "expected"), FORMATS, ids=range(len(FORMATS)))
def test_the_content_decides_the_format(filename, content, expected):
    assert detect_format(Source(filename=filename, content=content)) == expected


@pytest.mark.parametrize("name", ["a.pdf", "a.DOCX", "a.png", "a.zip"])
@pytest.mark.parametrize(("content", "held"), [(b"Gone", "plain text"), (b"<html>", "a web page")])
def test_a_failed_download_is_refused(name, content, held):
    with pytest.raises(UnreadableDocument, match=f"is {held}, and not the .*; download"):
        detect_format(Source(filename=name, content=content))


def test_text_that_a_caller_took_out_of_a_file_may_keep_its_name():
    assert detect_format(source_of(DocumentInput(content="# A", filename="a.pdf"), OPTIONS)) == "md"


def test_a_declared_format_outranks_the_extension():
    assert detect_format(Source(filename="a.txt", content=b"x", declared_format="markdown")) == "md"


FOREIGN = {
    "legacy Office file": compound_file({"VisioDocument": b"Tide"}),
    "XLSB": zipped({"xl/workbook.bin": ""}),
    "flat OpenDocument": b'<?xml version="1.0"?>\n<office:document>Tide</office:document>',
    "compressed archive": gzip.compress(b"Tide"),
    "audio": b"ID3\x03" + bytes(50),
    "executable": b"\x7fELF" + bytes(50),
    "unknown format": b"".join(number.to_bytes(4, "little") for number in range(100)),
    "binary data": random.Random(1).randbytes(4000),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_another_format_is_named_with_the_list_of_those_that_work(name):
    with pytest.raises(UnreadableDocument, match=f"{name}.*PDF, DOCX, .*Markdown"):
        detect_format(Source(filename="a.txt", content=FOREIGN[name]))


def test_a_missing_or_empty_file_is_refused(tmp_path):
    with pytest.raises(UnreadableDocument, match="does not exist"):
        load_source(tmp_path / "absent.txt", OPTIONS)
    with pytest.raises(UnreadableDocument, match="empty"):
        check_source(Source(filename="a.pdf", content=b""), OPTIONS)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_on_it(tmp_path):
    os.mkfifo(tmp_path / "pipe.md")
    assert find_documents(tmp_path, tmp_path / "output")[0] == [tmp_path / "pipe.md"]
    with pytest.raises(UnreadableDocument, match="not a regular file"):
        load_source(tmp_path / "pipe.md", OPTIONS)


@pytest.mark.parametrize(("content", "oversize"), [(b"Tide. ", "reject"), (b"%PDF-1.7 ", "sample")])
def test_a_file_over_the_size_limit_is_refused(content, oversize):
    options = ReadOptions(max_size_mb=0.001, oversize=oversize)
    with pytest.raises(DocumentTooLarge, match="MAX_DOCUMENT_SIZE_MB"):
        check_source(Source(filename="a.txt", content=content * 1000), options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("oversize", ["truncate", "sample"])
def test_text_over_the_size_limit_is_cut_at_line_ends(tmp_path, oversize, encoding):
    lines = [f"Zoë rang bell {number}." for number in range(2000)]
    write(tmp_path, {"log.txt": "\n".join(lines).encode(encoding)})
    result = read_file(tmp_path / "log.txt", ReadOptions(max_size_mb=0.004, oversize=oversize))
    kept = texts(result)
    assert set(kept) < set(lines)
    assert (kept[0], kept[-1] == lines[-1]) == (lines[0], oversize == "sample")
    assert (result.truncated, result.sampled) == (oversize == "truncate", oversize == "sample")


def test_a_folder_of_pictures_is_in_natural_order_and_a_list_in_its_own(tmp_path):
    second, tenth = png(20, 20), png(100, 100)
    write(tmp_path, {"p10.png": tenth, "P2.png": second, ".DS_Store": b"x"})
    folder = load_source(tmp_path, OPTIONS)
    listed = load_source([tmp_path / "p10.png", tmp_path / "P2.png"], OPTIONS)
    assert unpack_pictures(folder.content, OPTIONS) == [second, tenth]
    assert unpack_pictures(listed.content, OPTIONS) == [tenth, second]
    os.utime(tmp_path / "P2.png", (0, 0))
    assert load_source(tmp_path, OPTIONS) == folder


def test_only_pictures_make_one_document_together(tmp_path):
    write(tmp_path, {"a.png": png(), "b.txt": b"Tide"})
    with pytest.raises(UnreadableDocument, match=r"b\.txt is not one"):
        load_source(tmp_path, OPTIONS)


def test_an_archive_is_measured_before_it_is_unpacked():
    with pytest.raises(DocumentTooLarge, match="MAX_ARCHIVE_SIZE_MB"):
        unpack_pictures(zipped({"a.png": bytes(2_000_000)}), ReadOptions(max_archive_mb=1))


def test_only_pictures_inside_a_page_s_own_folder_are_attached(tmp_path):
    page = (
        '![](./art/a%20b.png "t") <img src="c.png"> ![](../out.png) ![](link.png) ![](fake.png)'
        f" ![]({tmp_path / 'out.png'}) ![](http://localhost/c.png)"
    )
    pictures = dict.fromkeys(["site/art/a b.png", "site/c.png", "out.png"], png())
    write(tmp_path, {"site/a.md": page.encode(), "site/fake.png": b"private", **pictures})
    if os.name == "posix":
        (tmp_path / "site/link.png").symlink_to(tmp_path / "out.png")
    assert list(load_source(tmp_path / "site/a.md", OPTIONS).attachments) == [
        "art/a b.png",
        "c.png",
    ]


def test_a_folder_is_searched_for_documents(tmp_path):
    names = "n10.txt n2.PDF data.bin ~$n.docx .git/a.md output/a.md scans/1.png scans/2.png"
    names += " site/img/a.png site/img/b.png site/loose.jpg"
    write(tmp_path, dict.fromkeys(names.split(), b"x"))
    write(tmp_path, {"site/a.md": b"![](img/a.png) ![](img/b.png)"})
    documents, skipped = find_documents(tmp_path, skip=tmp_path / "output")
    found = [path.relative_to(tmp_path).as_posix() for path in documents]
    assert found == ["n2.PDF", "n10.txt", "scans", "site/a.md", "site/loose.jpg"]
    others = [path.relative_to(tmp_path).as_posix() for path, _ in skipped]
    assert others == [".git", "data.bin", "site/img/a.png", "site/img/b.png", "~$n.docx"]


class OrgExtractor(BaseExtractor):
    @property
    def supported_extensions(self):
        return [".org"]

    async def extract(self, content):
        return await super().extract(content.decode().replace("* ", "# "))


class BareExtractor(OrgExtractor):
    async def extract(self, content):
        text = content.decode().replace("* ", "# ")
        return ExtractionResult(raw_text=text, enriched_text=text)


@pytest.fixture
def no_added_formats():
    yield
    ADDED_FORMATS.clear()


@pytest.mark.parametrize("extractor", [OrgExtractor, BareExtractor()])
async def test_a_registered_extractor_reads_its_files(tmp_path, extractor, no_added_formats):
    text = b"* Dues\n\nThey rose.[^1]\n\n|Boat|Dues|\n|-|-|\n|Tern|3|\n\n[^1]: In May."
    write(tmp_path, {"a.ORG": text})
    register_extractor(extractor)
    assert find_documents(tmp_path, tmp_path / "output") == ([tmp_path / "a.ORG"], [])
    result = read_file(tmp_path / "a.ORG")
    assert outline(result) == [(1, "Dues")]
    assert result.tables[0].content_markdown.endswith("| Tern | 3 |")
    assert result.structure.footnotes[0].position == len("Dues\n\nThey rose.")


def test_an_extractor_must_name_an_extension():
    class Nameless(BaseExtractor):
        supported_extensions = ()

    with pytest.raises(ConfigurationError, match="Nameless"):
        register_extractor(Nameless)
