"""Whether the library already holds an analysis of some content, made with the same settings."""

import filecmp
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ayextractor.core.encoding import decode_text
from ayextractor.core.errors import AyExtractorError, StorageError
from ayextractor.core.hashing import content_hash, sha256_hex
from ayextractor.core.paths import path_of, printable
from ayextractor.library.document_queries import current_run, documents_at
from ayextractor.library.fingerprints import text_hash
from ayextractor.library.layout import INDEX, DocumentFolder
from ayextractor.library.locations import is_gone
from ayextractor.library.manifest import RunManifest, RunSource
from ayextractor.library.near_duplicates import CacheLookupResult
from ayextractor.library.notes import current_manifest, read_notes
from ayextractor.library.run_reader import RunReader
from ayextractor.pipeline.plan import AnalysisPlan
from ayextractor.pipeline.publishing import is_whole
from ayextractor.readers.formats import MAIL_FORMATS
from ayextractor.readers.readers import detect_format
from ayextractor.readers.source import Source
from ayextractor.version import __version__

PLAIN_FORMATS = ("txt", "md")


@dataclass(frozen=True)
class AnalysisRequest:
    """What is asked for, in the terms of a manifest."""

    source: RunSource
    signature: str
    recipe: str

    @classmethod
    def of(cls, source: Source, path: str | None, plan: AnalysisPlan) -> "AnalysisRequest":
        file = RunSource(
            filename=source.filename,
            path=path,
            sha256=sha256_hex(source.content),
            format=detect_format(source),
        )
        content = [file.sha256, file.format, source.attachments, *source.repeated_quotes]
        return cls(
            source=file,
            signature=content_hash([__version__, *content, plan.signature]),
            recipe=content_hash([__version__, plan.signature]),
        )


def satisfies(run: RunManifest, request: AnalysisRequest, document: DocumentFolder) -> bool:
    """Whether a run read these bytes, or a file that they are a known copy of."""
    if not _is_reusable(run, document):
        return False
    if run.source.sha256 == request.source.sha256:
        # A copy of a message may lie beside other messages, and so leave out other quotes.
        is_copy = run.source.path != request.source.path and not is_gone(run.source.path)
        if is_copy and run.source.format in MAIL_FORMATS:
            return run.recipe == request.recipe
        return run.signature == request.signature
    notes = read_notes(document)
    if replaces(request.source, notes.renamed(run).source):
        return False
    copies = notes.copies_of(RunReader(document.run(run.run_id)).fingerprint())
    return run.recipe == request.recipe and any(c.sha256 == request.source.sha256 for c in copies)


def reusable_run(
    match: CacheLookupResult, request: AnalysisRequest, root: Path, content: bytes
) -> RunManifest | None:
    """The run of a matched entry, if it is still current, whole and of the same settings."""
    if match.matched_entry is None:
        return None
    document = DocumentFolder(root, match.matched_entry.document_id)
    run = current_manifest(document)
    if run is None or run.recipe != request.recipe or not _is_reusable(run, document):
        return None
    held = RunReader(document.run(run.run_id)).fingerprint()
    is_current = held.exact_hash == match.matched_entry.fingerprint.exact_hash
    if not is_current or read_notes(document).hides(run):
        return None
    if match.is_reusable and run.source.format == request.source.format in PLAIN_FORMATS:
        # Extraction drops the spaces that align a figure with its column, so compare the files.
        kept = (file.read_bytes() for file in document.originals())
        wanted = text_hash(decode_text(content))
        return run if any(text_hash(decode_text(each)) == wanted for each in kept) else None
    return run


def replaces(copy: RunSource, original: RunSource) -> bool:
    """A copy in other bytes stands in for an original that is gone, and needs spans of its own."""
    return copy.path is not None and copy.sha256 != original.sha256 and is_gone(original.path)


def is_move(given: RunSource, read: RunSource) -> bool:
    """Whether a file is the one that a run read, under a new name."""
    if not (given.path and read.path) or given.path == read.path or given.sha256 != read.sha256:
        return False
    old, new = path_of(read.path), path_of(given.path)
    with suppress(OSError):
        if old.samefile(new):  # where file names ignore case, the old spelling still finds it
            return read.path.lower() == given.path.lower()
        return old.is_file() and new.is_file() and not filecmp.cmp(old, new, shallow=False)
    return is_gone(read.path)


def mention_earlier_version(error: AyExtractorError, root: Path, file: Path) -> None:
    """Add to a file's failure that the library goes on answering from what it read before."""
    if not (root / INDEX).exists():
        return
    with suppress(StorageError, OSError, RuntimeError):
        earlier = documents_at(root, [printable(file.expanduser().resolve())])
        if document_id := next((key for key in earlier if current_run(root, key)), None):
            note = f"its earlier version still answers, until `docs remove {document_id}`"
            error.fix = f"{error.fix}; {note}" if error.fix else note


def _is_reusable(run: RunManifest, document: DocumentFolder) -> bool:
    return not run.worth_retrying and is_whole(document.run(run.run_id))
