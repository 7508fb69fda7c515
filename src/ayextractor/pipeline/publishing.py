"""Writing a finished run's files, and making it the document's current result."""

import asyncio
import re
from itertools import chain
from pathlib import PurePath

from ayextractor.core.models import SourceMetadata
from ayextractor.library import layout
from ayextractor.library.layout import RunFolder
from ayextractor.library.manifest import RunManifest
from ayextractor.library.stores.output_writer import LocalWriter
from ayextractor.pipeline.writers.agents import agent_files
from ayextractor.pipeline.writers.chunks import chunk_files
from ayextractor.pipeline.writers.concepts import concept_files
from ayextractor.pipeline.writers.extraction import extraction_files, metadata_files
from ayextractor.pipeline.writers.files import FinishedRun, as_json
from ayextractor.pipeline.writers.synthesis import synthesis_files
from ayextractor.pipeline.writers.usage import usage_files
from ayextractor.readers.source import Source

VIEWS = (
    metadata_files,
    extraction_files,
    chunk_files,
    concept_files,
    usage_files,
    agent_files,
    synthesis_files,
)
# Those that the program reads again. A run that lacks one is made anew.
RESULT_FILES = (
    layout.CACHE_ENTRY,
    layout.FINGERPRINT,
    layout.STRUCTURE,
    layout.LANGUAGE,
    layout.ENRICHED_TEXT,
    layout.PASSAGES,
    layout.DENSE_SUMMARY,
    layout.CLAIMS,
    layout.GRAPH,
    layout.COMMUNITIES,
    layout.COMMUNITY_SUMMARIES,
    layout.PROFILES,
    layout.RELATION_PROFILES,
    layout.FINAL_ANALYSIS,
    layout.STATS,
    layout.REPORT,
)
PLAIN_SUFFIX = re.compile(r"\.[a-z0-9]{1,8}")


async def write_run(folder: RunFolder, run: FinishedRun) -> None:
    """The report comes last, so a run that has one has all its files."""
    writer = LocalWriter(folder.document.root)
    files = chain.from_iterable(view(run) for view in VIEWS)
    while file := await asyncio.to_thread(next, files, None):
        await writer.write(f"{folder.document.id}/runs/{folder.id}/{file[0]}", file[1])


def is_whole(run: RunFolder) -> bool:
    return all((run.path / name).is_file() for name in RESULT_FILES)


async def publish(run: RunFolder, manifest: RunManifest, source: Source) -> None:
    """Make `source/` and `latest` show this run. Earlier versions of the source stay as blobs."""
    writer, folder = LocalWriter(run.document.root), run.document.id
    described = f"{folder}/source/source_metadata.json"
    digest = manifest.source.sha256
    if not await writer.exists(described) or digest.encode() not in await writer.read(described):
        original = f"original_document{_suffix(source, manifest.source.format)}"
        await writer.write(f"{folder}/source/{original}", source.content)
        for old in (run.document.path / "source").glob("original_document.*"):
            if old.name != original:
                old.unlink()
        metadata = SourceMetadata(
            original_filename=manifest.source.filename,
            format=manifest.source.format,
            size_bytes=len(source.content),
            sha256=digest,
            stored_at=manifest.created_at,
        )
        await writer.write(described, as_json(metadata))
    await writer.create_symlink(f"runs/{run.id}", f"{folder}/latest")


def _suffix(source: Source, format: str) -> str:
    if format != "image":
        return f".{format}"
    if source.content.startswith(b"PK"):
        return ".zip"
    given = PurePath(source.filename).suffix.lower()
    return given if PLAIN_SUFFIX.fullmatch(given) else ".image"
