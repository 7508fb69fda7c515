"""Analysing a document."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from ayextractor.api.blocking import run_blocking
from ayextractor.api.models import (
    AnalysisResult,
    ConfigOverrides,
    DocumentInput,
    Metadata,
    Progress,
)
from ayextractor.api.places import FilePath, library_at
from ayextractor.config.settings import Settings
from ayextractor.core.errors import (
    AyExtractorError,
    ConfigurationError,
    RunStopped,
)
from ayextractor.library.layout import check_document_id, find_run
from ayextractor.library.manifest import printable
from ayextractor.models.llm.routing import routes
from ayextractor.pipeline.analysis import Job
from ayextractor.pipeline.repeats import mention_earlier_version
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.pipeline.workflow import analysis_work
from ayextractor.readers.source import Source, check_source, load_source

__all__ = ["analyze", "analyze_async"]

Document = DocumentInput | FilePath


def analyze(
    document: Document,
    metadata: Metadata | None = None,
    *,
    settings: Settings | None = None,
    force: bool = False,
    password: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> AnalysisResult:
    """Turn a document into a knowledge graph, and store it in the library `metadata.output_path`.

    A plain string is a path; to pass text, use `DocumentInput(content=text)`. A finished analysis
    of the same content with the same settings is returned as it is, unless `force` is set, and an
    interrupted one goes on where it stopped. Every failure is an `AyExtractorError`.
    """
    return run_blocking(
        analyze_async(
            document,
            metadata,
            settings=settings,
            force=force,
            password=password,
            on_progress=on_progress,
        )
    )


async def analyze_async(
    document: Document,
    metadata: Metadata | None = None,
    *,
    settings: Settings | None = None,
    force: bool = False,
    password: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> AnalysisResult:
    """`analyze`, for use with `await`."""
    document, metadata = as_input(document), metadata or Metadata()
    try:
        job = await asyncio.to_thread(
            job_for, document, metadata, settings, force=force, password=password
        )
        result, _ = await analysis_work(job, None, on_progress)
        return result
    except (ConfigurationError, RunStopped):
        raise
    except AyExtractorError as error:
        error.add_note(f"The document was {_name(document)}.")
        if isinstance(document.content, Path):
            mention_earlier_version(error, library_at(metadata.output_path), document.content)
        raise


def as_input(document: Document) -> DocumentInput:
    return (
        document if isinstance(document, DocumentInput) else DocumentInput(content=Path(document))
    )


def secret(password: str | None) -> SecretStr | None:
    return None if password is None else SecretStr(password)


def job_for(
    document: DocumentInput,
    metadata: Metadata,
    settings: Settings | None,
    *,
    force: bool = False,
    password: str | None = None,
) -> Job:
    overrides = (metadata.config_overrides or ConfigOverrides()).model_dump(exclude_none=True)
    settings = _with_overrides(settings or Settings(), overrides, metadata.language)
    settings.open_log()
    library = library_at(metadata.output_path)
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
    content = document.content
    return Job(
        source=_source(document, settings),
        library=library,
        settings=settings,
        path=printable(str(content.expanduser().resolve())) if isinstance(content, Path) else None,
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


def _source(document: DocumentInput, settings: Settings) -> Source:
    content, options = document.content, read_options(settings)
    if isinstance(content, Path | list):
        source = load_source(
            content.expanduser() if isinstance(content, Path) else content, options
        )
    else:
        data = content.encode("utf-8", "replace") if isinstance(content, str) else content
        source = check_source(Source(filename=_name(document), content=data), options)
    return source.model_copy(
        update={
            "filename": printable(document.filename or source.filename),
            "declared_format": document.format or source.declared_format,
        }
    )


def _name(document: DocumentInput) -> str:
    if isinstance(document.content, Path):
        return printable(str(document.content))
    return printable(document.filename or f"document.{document.format or 'txt'}")
