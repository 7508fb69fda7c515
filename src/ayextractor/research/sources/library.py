"""The library as a source: the analyses that were current when the run began."""

import json
from pathlib import Path

from ayextractor.core.models import DocumentStructure, ExtractionResult
from ayextractor.library import index, layout
from ayextractor.library.database import column
from ayextractor.library.fingerprints import TextFingerprints
from ayextractor.library.layout import DocumentFolder, RunFolder
from ayextractor.library.notes import read_notes, tagged, tagged_date
from ayextractor.readers.chunking.cuts import SENTENCE_END, split_at
from ayextractor.research.sources import urls
from ayextractor.research.sources.texts import Origin, SourceText

KIND_TAG = "found:"


def current_runs(root: Path) -> dict[str, str]:
    """The id of each document's run."""
    if not root.is_dir():
        return {}
    with index.opened(root) as db:
        return dict(db.execute("SELECT document_id, run_id FROM documents ORDER BY document_id"))


def documents_at(root: Path, places: list[str]) -> list[str]:
    """Those that were read from one of these paths or URLs."""
    query = (
        "SELECT DISTINCT document_id FROM sources"
        " WHERE NOT is_copy AND path IN (SELECT value FROM json_each(?))"
    )
    with index.opened(root) as db:
        return column(db, query, json.dumps(places))


def run_of_bytes(root: Path, sha256: str) -> RunFolder | None:
    """The current analysis of exactly this content."""
    if not root.is_dir():
        return None
    query = (
        "SELECT document_id, run_id FROM sources JOIN documents USING (document_id)"
        " WHERE sha256 = ? AND NOT is_copy ORDER BY document_id"
    )
    with index.opened(root) as db:
        rows = db.execute(query, (sha256,)).fetchall()
    runs = (DocumentFolder(root, document_id).run(run_id) for document_id, run_id in rows)
    return next((run for run in runs if run.manifest().source.sha256 == sha256), None)


def text_of_run(run: RunFolder) -> SourceText:
    with run.reading():
        return _text_of(run)


def original_of(document: DocumentFolder) -> Path | None:
    """The file of its current version."""
    return next((document.path / "source").glob("original_document.*"), None)


def _text_of(run: RunFolder) -> SourceText:
    notes = read_notes(run.document)
    source = notes.renamed(run.manifest()).source
    structure, prints = (
        json.loads((run.path / name).read_bytes())
        for name in (layout.STRUCTURE, layout.FINGERPRINT)
    )
    passages = map(json.loads, (run.path / layout.PASSAGES).read_bytes().splitlines())
    document = ExtractionResult(
        raw_text="",
        enriched_text=(run.path / layout.ENRICHED_TEXT).read_bytes().decode(),
        structure=DocumentStructure(sections=structure["sections"]),
        language=(run.path / layout.LANGUAGE).read_text("utf-8").strip(),
        **{name: structure[name] for name in ("title", "blocks", "pages")},
    )
    tags, file = notes.tags, original_of(run.document)
    url = source.path if source.path and urls.web_address(source.path) else None
    return SourceText(
        document_id=run.document.id,
        origin=Origin(
            kind=tagged(tags, KIND_TAG) or "library",
            filename=source.filename,
            path=None if url else source.path,
            url=url,
            published=tagged_date(tags) or structure.get("published"),
        ),
        format=source.format,
        sha256=source.sha256,
        size_bytes=file.stat().st_size if file else None,
        library_run=run.id,
        key_sentences=_key_sentences(run, document.enriched_text),
        document=document,
        spans=[(passage["id"], passage["start"], passage["end"]) for passage in passages],
        fingerprints=TextFingerprints(**{n: prints[n] for n in TextFingerprints.model_fields}),
    )


def _key_sentences(run: RunFolder, text: str) -> list[int]:
    summary = json.loads((run.path / layout.DENSE_SUMMARY).read_bytes())["summary"]
    sentences = (
        summary[start:end] for start, end, _ in split_at(SENTENCE_END, summary, 0, len(summary))
    )
    return [at for sentence in sentences if (at := text.find(sentence)) >= 0]
