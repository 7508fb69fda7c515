"""The library as a source: a document's current analysis, as a run holds it."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.library import index
from ayextractor.library.fingerprints import TextFingerprints
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.notes import read_notes, tagged, tagged_date
from ayextractor.library.run_reader import RunReader
from ayextractor.readers.chunking.cuts import SENTENCE_END, split_at
from ayextractor.research.sources import urls
from ayextractor.research.sources.texts import SourceOrigin, SourceText, lean

KIND_TAG = "found:"
TEXTS_KEPT, SAMPLE = 32, 16


def _rows(root: Path, query: str, *values: str) -> list[Any]:
    if not root.is_dir():
        return []
    with index.opened(root) as db:
        return db.execute(query, values).fetchall()


def sample(root: Path) -> dict[str, str]:
    """The runs of some documents. An id ends in random digits."""
    index.heal_if_touched(root)
    query = (
        f"SELECT document_id, run_id FROM documents ORDER BY substr(document_id, -8) LIMIT {SAMPLE}"
    )
    return dict(sorted(_rows(root, query)))


def current_run(root: Path, document_id: str) -> RunFolder | None:
    rows = _rows(root, "SELECT run_id FROM documents WHERE document_id = ?", document_id)
    return DocumentFolder(root, document_id).run(rows[0][0]) if rows else None


def documents_at(root: Path, places: list[str]) -> list[str]:
    """Those that were read from one of these paths or URLs."""
    query = (
        "SELECT DISTINCT document_id FROM sources"
        " WHERE NOT is_copy AND path IN (SELECT value FROM json_each(?))"
    )
    return [id for (id,) in _rows(root, query, json.dumps(places))]


def run_of_bytes(root: Path, sha256: str) -> RunFolder | None:
    """The current analysis of exactly this content."""
    query = (
        "SELECT document_id, run_id FROM sources JOIN documents USING (document_id)"
        " WHERE sha256 = ? AND NOT is_copy ORDER BY document_id"
    )
    runs = (DocumentFolder(root, id).run(run_id) for id, run_id in _rows(root, query, sha256))
    return next((run for run in runs if run.manifest().source.sha256 == sha256), None)


def text_of_run(run: RunFolder) -> SourceText:
    notes = read_notes(run.document)
    source = notes.renamed(run.manifest()).source
    text = _analysed(run, source.sha256)
    url = source.path if source.path and urls.web_address(source.path) else None
    origin = SourceOrigin(
        kind=tagged(notes.tags, KIND_TAG) or "library",
        filename=source.filename,
        path=None if url else source.path,
        url=url,
        published=tagged_date(notes.tags) or text.origin.published,
    )
    return text.model_copy(update={"origin": origin})


def original_of(document: DocumentFolder) -> Path | None:
    """The file of its current version."""
    return next((document.path / "source").glob("original_document.*"), None)


@lru_cache(TEXTS_KEPT)
def _analysed(run: RunFolder, sha256: str) -> SourceText:
    """A finished run never changes, so the next question need not read it again."""
    reader, file = RunReader(run), original_of(run.document)
    document = reader.document()
    with index.opened(run.document.root) as db:
        record = index.record_of(db, run.document.id)
    return SourceText(
        document_id=run.document.id,
        origin=SourceOrigin(kind="library", filename="", published=reader.outline().published),
        format=run.manifest().source.format,
        sha256=sha256,
        size_bytes=file.stat().st_size if file else None,
        library_run=run.id,
        document=lean(document),
        spans=[(passage.id, passage.start, passage.end) for passage in reader.passages()],
        fingerprints=TextFingerprints(
            **reader.fingerprint().model_dump(include=set(TextFingerprints.model_fields))
        ),
        key_sentences=_key_sentences(reader.dense_summary(), document.enriched_text),
        themes=[theme.name for theme in reader.overview().themes],
        identity=record.identity if record else DocumentIdentity(),
    )


def _key_sentences(summary: str, text: str) -> list[int]:
    sentences = (
        summary[start:end] for start, end, _ in split_at(SENTENCE_END, summary, 0, len(summary))
    )
    return [at for sentence in sentences if (at := text.find(sentence)) >= 0]
