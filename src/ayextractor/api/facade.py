"""Analysing a document."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from ayextractor.api.inputs import documents_in, name_of, source_of, stored_path
from ayextractor.api.models import (
    AnalysisResult,
    ConfigOverrides,
    DocumentInput,
    Metadata,
    Progress,
)
from ayextractor.api.models import Document as Document
from ayextractor.api.paths import library_at
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import (
    AyExtractorError,
    ConfigurationError,
    PictureWithoutText,
    RunStopped,
)
from ayextractor.core.paths import printable
from ayextractor.library.layout import check_document_id, find_run
from ayextractor.models.llm.routing import routes
from ayextractor.pipeline.analysis import Job
from ayextractor.pipeline.run_reuse import mention_earlier_version
from ayextractor.pipeline.tasks.reading import read_options
from ayextractor.pipeline.workflow import analysis_work
from ayextractor.readers.folders import Skipped

__all__ = ["analyze", "analyze_async"]

_FOR_ONE_DOCUMENT = dict.fromkeys(("document_id", "resume_from_run", "resume_from_step"))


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

    A zip file, a mailbox or a message with attachments gives its first document's result, with
    the rest in `others`. One that fails makes the result degraded.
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
    given, metadata, settings = as_input(document), metadata or Metadata(), settings or Settings()
    documents, skipped = await asyncio.to_thread(documents_in, given, read_options(settings))
    results: list[AnalysisResult] = []
    failures: list[tuple[DocumentInput, AyExtractorError]] = []
    for each in documents:
        try:
            job = await asyncio.to_thread(
                job_for, each, metadata, settings, force=force, password=password
            )
            results.append((await analysis_work(job, None, on_progress))[0])
            metadata = metadata.model_copy(update=_FOR_ONE_DOCUMENT)
        except (ConfigurationError, RunStopped):
            raise
        except AyExtractorError as error:
            error.add_note(f"The document was {name_of(each)}.")
            if isinstance(each.content, Path):
                mention_earlier_version(error, library_at(metadata.output_path), each.content)
            failures.append((each, error))
    if not results:
        raise failures[0][1]
    first, *others = results
    skipped += [Skipped(Path(name_of(d)), str(e)) for d, e in failures if _is_skipped(e)]
    missing = [f"{name_of(d)} was not read: {e}" for d, e in failures if not _is_skipped(e)]
    missing += [f"{other.filename}: {part}" for other in others for part in other.missing]
    passed_over = [f"{printable(path)} was skipped: {reason}" for path, reason in skipped]
    is_new = first.status == "cached" and any(other.status != "cached" for other in others)
    return first.model_copy(
        update={
            "others": others,
            "status": "degraded" if missing else "analyzed" if is_new else first.status,
            "missing": first.missing + missing,
            "warnings": first.warnings + missing + passed_over,
        }
    )


def _is_skipped(error: AyExtractorError) -> bool:
    return isinstance(error, PictureWithoutText)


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
