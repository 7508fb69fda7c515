"""An input as the documents that it stands for: a zip file's, a mailbox's or a message's."""

from pathlib import Path
from typing import Self

from pydantic import PrivateAttr

from ayextractor.api.models import DocumentInput
from ayextractor.core.errors import UnreadableDocument
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.paths import printable
from ayextractor.readers.containers import in_memory
from ayextractor.readers.files import DISK, Files
from ayextractor.readers.folders import Skipped, documents_in_file
from ayextractor.readers.formats import CONTAINER_EXTENSIONS, NEVER_PLAIN_TEXT
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import Source, check_source, load_source


class Listed(DocumentInput):
    """One document of a list that is analysed whole, so its attachments are not looked for."""

    content: Path
    with_folder: bool = False
    """Whether the files beside it are in the list too."""
    origin: str | None = None
    """Stands for the folder of a container that came as bytes, so that its members have paths."""
    _files: Files = PrivateAttr(default_factory=lambda: DISK)

    @classmethod
    def among(cls, files: Files, path: Path, origin: str | None) -> Self:
        listed = cls(content=path, origin=origin)
        listed._files = files
        return listed


class Loaded(DocumentInput):
    """A document that has been taken out of its file already."""

    content: bytes = b""
    source: Source
    path: str | None = None


def documents_in(
    document: DocumentInput, options: ReadOptions
) -> tuple[list[DocumentInput], list[Skipped]]:
    """Any other input stands for itself."""
    content, files, origin = document.content, DISK, None
    if isinstance(document, Listed) or not isinstance(content, Path | bytes):
        return [document], []
    if isinstance(content, bytes):
        origin = f"upload:{sha256_hex(content)[:12]}"
        content, files = in_memory(name_of(document), content)
    paths, skipped = documents_in_file(content := content.expanduser(), options, files)
    if not paths:
        none_known = "the archive holds no document of a format that can be read"
        raise UnreadableDocument(dict(skipped).get(content, none_known))
    is_container = files is not DISK and content.name.lower().endswith(CONTAINER_EXTENSIONS)
    if paths == [content] and not is_container:
        return [document], skipped
    return [Listed.among(files, path, origin) for path in paths], skipped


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
        # Text that a caller took out of a file may keep that file's name.
        is_taken_out = (
            isinstance(content, str) and Path(name_of(document)).suffix.lower() in NEVER_PLAIN_TEXT
        )
        source = Source(
            filename=name_of(document), content=data, declared_format="" if is_taken_out else None
        )
        source = check_source(source, options)
    return source.model_copy(
        update={
            "filename": printable(document.filename or source.filename),
            "declared_format": document.format or source.declared_format,
        }
    )


def stored_path(document: DocumentInput) -> str | None:
    if isinstance(document, Loaded):
        return document.path
    if isinstance(document, Listed) and document.origin:
        return printable(document.origin / document.content)
    file = document.content
    return printable(file.expanduser().resolve()) if isinstance(file, Path) else None


def name_of(document: DocumentInput) -> str:
    if isinstance(document.content, Path):
        return printable(str(document.content))
    return printable(document.filename or f"document.{document.format or 'txt'}")
