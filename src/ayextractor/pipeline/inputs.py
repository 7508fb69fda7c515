"""What a caller hands in, the documents that it holds, and the job that analyses each."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, PrivateAttr, SecretStr

from ayextractor.config.settings import Settings
from ayextractor.core.errors import (
    ConfigurationError,
    UnreadableDocument,
)
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.paths import FilePath, printable
from ayextractor.library.layout import DEFAULT_LIBRARY, check_document_id, find_run, library_at
from ayextractor.models.llm.routing import routes
from ayextractor.pipeline.analysis import Job
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.readers.containers import in_memory
from ayextractor.readers.files import DISK, Files
from ayextractor.readers.folders import Skipped, documents_in_file
from ayextractor.readers.formats import CONTAINER_EXTENSIONS, NEVER_PLAIN_TEXT
from ayextractor.readers.reading import ReadOptions
from ayextractor.readers.source import Source, check_source, load_source


class _Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class DocumentInput(_Input):
    content: bytes | str | Path | list[Path]
    """The file's bytes, the text itself, a file or folder, or the pages' pictures in order."""
    format: str | None = None
    """Only tells md, html and txt apart; any other format is known by its content."""
    filename: str | None = None


Document = DocumentInput | FilePath


class ConfigOverrides(_Input):
    """Settings for one document."""

    llm_assignments: dict[str, str] | None = None
    chunking_strategy: str | None = None
    chunk_target_size: int | None = None
    chunk_overlap: int | None = None
    density_iterations: int | None = None
    decontextualization_enabled: bool | None = None
    critic_agent_enabled: bool | None = None
    output_format: str | None = None
    entity_similarity_threshold: float | None = None
    relation_taxonomy_extensible: bool | None = None
    community_detection_resolution: float | None = None
    community_detection_seed: int | None = None
    community_summary_enabled: bool | None = None
    profile_generation_enabled: bool | None = None
    consolidator_enabled: bool | None = None


class Metadata(_Input):
    document_id: str | None = None
    document_type: str = "document"
    output_path: Path = DEFAULT_LIBRARY
    language: str | None = None
    resume_from_run: str | None = None
    resume_from_step: int | str | None = None
    """A phase from 1 to 4, or a step's name. What comes before it is carried."""
    config_overrides: ConfigOverrides | None = None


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
    """The members of a zip file, a mailbox or a message; any other input is one document."""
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


def as_input(document: Document) -> DocumentInput:
    return (
        document if isinstance(document, DocumentInput) else DocumentInput(content=Path(document))
    )


def secret(password: str | None) -> SecretStr | None:
    return None if password is None else SecretStr(password)


def job_for(
    given: Document,
    metadata: Metadata,
    settings: Settings | None,
    *,
    force: bool = False,
    password: str | None = None,
) -> Job:
    document = as_input(given)
    overrides = (metadata.config_overrides or ConfigOverrides()).model_dump(exclude_none=True)
    settings = _with_overrides(settings or Settings(), overrides, metadata.language)
    settings.open_log()
    library = library_at(metadata.output_path)
    settings = settings.for_library(library)
    document_id = metadata.document_id
    if document_id is not None:
        check_document_id(document_id)
    from_run = None
    if metadata.resume_from_run is not None:
        from_run = find_run(library, metadata.resume_from_run)
        if document_id not in (None, from_run.document.id):
            raise ConfigurationError(f"run {from_run.id} is not a run of document {document_id}")
        document_id = from_run.document.id
    elif metadata.resume_from_step is not None:
        raise ConfigurationError("resume_from_step needs a run", fix="set resume_from_run")
    return Job(
        source=source_of(document, read_options(settings)),
        library=library,
        settings=settings,
        path=stored_path(document),
        document_id=document_id,
        document_type=metadata.document_type,
        overrides=overrides,
        from_run=from_run,
        from_step=metadata.resume_from_step,
        force=force,
        password=secret(password),
    )


def _with_overrides(
    settings: Settings, overrides: dict[str, Any], language: str | None
) -> Settings:
    changes = dict(overrides)
    assignments = changes.pop("llm_assignments", {})
    routes(settings, assignments)  # refuses an unknown component or provider by its name
    changes |= {f"llm_{component}": route for component, route in assignments.items()}
    if language:
        changes["document_language"] = language
    return settings.changed(changes) if changes else settings
