"""Analysing a document."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from ayextractor.api.models import AnalysisResult, DocumentInput, Metadata, Progress
from ayextractor.config.settings import Settings
from ayextractor.core.blocking import run_blocking
from ayextractor.core.errors import (
    AyExtractorError,
    ConfigurationError,
    PictureWithoutText,
    RunStopped,
)
from ayextractor.core.paths import printable
from ayextractor.library.layout import library_at
from ayextractor.pipeline.inputs import Document, as_input, documents_in, job_for, name_of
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
