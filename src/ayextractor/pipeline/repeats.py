"""Whether the library already holds an analysis of some content, made with the same settings."""

from dataclasses import dataclass
from pathlib import Path

from ayextractor.core.hashing import content_hash, sha256_hex
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.manifest import RunManifest, RunSource, path_of
from ayextractor.library.near_duplicates import CacheLookupResult
from ayextractor.library.notes import current_manifest, read_notes
from ayextractor.library.run_reader import RunReader
from ayextractor.pipeline.plan import AnalysisPlan
from ayextractor.pipeline.publishing import is_whole
from ayextractor.readers.readers import detect_format
from ayextractor.readers.source import Source
from ayextractor.version import __version__


@dataclass(frozen=True)
class Request:
    """What is asked for, in the terms of a manifest."""

    source: RunSource
    signature: str
    recipe: str

    @classmethod
    def of(cls, source: Source, path: str | None, plan: AnalysisPlan) -> "Request":
        file = RunSource(
            filename=source.filename,
            path=path,
            sha256=sha256_hex(source.content),
            format=detect_format(source),
        )
        content = [file.sha256, file.format, source.attachments]
        return cls(
            source=file,
            signature=content_hash([__version__, *content, plan.signature]),
            recipe=content_hash([__version__, plan.signature]),
        )


def answers(run: RunManifest, request: Request, document: DocumentFolder) -> bool:
    """Whether a run read these bytes, or a file that they are a known copy of."""
    if not _is_reusable(run, document):
        return False
    if run.source.sha256 == request.source.sha256:
        return run.signature == request.signature
    copies = read_notes(document).copies_of(RunReader(document.run(run.run_id)).fingerprint())
    return run.recipe == request.recipe and any(c.sha256 == request.source.sha256 for c in copies)


def run_behind(match: CacheLookupResult, request: Request, root: Path) -> RunManifest | None:
    """The run of a matched entry, if it is still current, whole and of the same settings."""
    if match.matched_entry is None:
        return None
    document = DocumentFolder(root, match.matched_entry.document_id)
    run = current_manifest(document)
    if run is None or run.recipe != request.recipe or not _is_reusable(run, document):
        return None
    held = RunReader(document.run(run.run_id)).fingerprint()
    is_current = held.exact_hash == match.matched_entry.fingerprint.exact_hash
    return run if is_current and not read_notes(document).hides(run) else None


def is_move(given: RunSource, read: RunSource) -> bool:
    """Whether a file is the one that a run read, under a new name."""
    if not (given.path and read.path) or given.path == read.path or given.sha256 != read.sha256:
        return False
    old = path_of(read.path)
    try:
        old.stat()
        # Where file names ignore case, the old spelling still finds the file.
        return read.path.lower() == given.path.lower() and old.samefile(path_of(given.path))
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)


def _is_reusable(run: RunManifest, document: DocumentFolder) -> bool:
    return not run.worth_retrying and is_whole(document.run(run.run_id))
