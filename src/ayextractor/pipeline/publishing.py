"""Making a finished run the document's current result."""

import re
from pathlib import PurePath

from ayextractor.core.models import SourceMetadata
from ayextractor.library import layout
from ayextractor.library.layout import RunFolder
from ayextractor.library.manifest import RunManifest
from ayextractor.library.stores.output_writer import LocalWriter
from ayextractor.pipeline.writers.files import as_json
from ayextractor.readers.source import Source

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
        for old in run.document.originals():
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
