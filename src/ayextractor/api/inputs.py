"""An input as the documents that it stands for: a zip file's, a mailbox's or a message's."""

from pathlib import Path
from typing import Self

from pydantic import PrivateAttr

from ayextractor.api.models import DocumentInput
from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.paths import printable
from ayextractor.readers.containers import in_memory
from ayextractor.readers.files import DISK, Files
from ayextractor.readers.folders import Skipped, documents_in_file
from ayextractor.readers.formats import CONTAINER_EXTENSIONS
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import Source, check_source, load_source


class Listed(DocumentInput):
    """One document of a list that is analysed whole, so its attachments are not looked for."""

    content: Path
    with_folder: bool = False
    """Whether the files beside it are in the list too."""
    _files: Files = PrivateAttr(default_factory=lambda: DISK)

    @classmethod
    def among(cls, files: Files, path: Path) -> Self:
        listed = cls(content=path)
        listed._files = files
        return listed


class Loaded(DocumentInput):
    """A document that has been taken out of its file already."""

    content: bytes = b""
    source: Source


def documents_in(
    document: DocumentInput, options: ReadOptions
) -> tuple[list[DocumentInput], list[Skipped]]:
    """Any other input stands for itself."""
    content, files = document.content, DISK
    if isinstance(document, Listed) or not isinstance(content, Path | bytes):
        return [document], []
    if isinstance(content, bytes):
        content, files = in_memory(name_of(document), content)
    paths, skipped = documents_in_file(content := content.expanduser(), options, files)
    if not paths:
        none_known = "the archive holds no document of a format that can be read"
        raise UnreadableDocument(dict(skipped).get(content, none_known))
    is_container = files is not DISK and content.name.lower().endswith(CONTAINER_EXTENSIONS)
    if paths == [content] and not is_container:
        return [document], skipped
    return [Listed.among(files, path) for path in paths], skipped


def source_of(document: DocumentInput, options: ReadOptions) -> Source:
    content = document.content
    if isinstance(document, Loaded):
        return document.source
    if isinstance(document, Listed):
        path = document.content.expanduser()
        return load_source(path, options, document._files, document.with_folder)
    if isinstance(content, Path | list):
        source = load_source(
            content.expanduser() if isinstance(content, Path) else content, options
        )
    else:
        data = content.encode("utf-8", "replace") if isinstance(content, str) else content
        source = check_source(Source(filename=name_of(document), content=data), options)
    return source.model_copy(
        update={
            "filename": printable(document.filename or source.filename),
            "declared_format": document.format or source.declared_format,
        }
    )


def path_on_disk(document: DocumentInput) -> Path | None:
    is_in_memory = isinstance(document, Listed) and document._files is not DISK
    return document.content if isinstance(document.content, Path) and not is_in_memory else None


def name_of(document: DocumentInput) -> str:
    if isinstance(document.content, Path):
        return printable(str(document.content))
    return printable(document.filename or f"document.{document.format or 'txt'}")
