"""One document's record, with its summary, themes and near-duplicates."""

from pathlib import Path

from pydantic import BaseModel

from ayextractor.config.settings import Settings
from ayextractor.core.models import Theme
from ayextractor.library import fingerprint_table, index, layout
from ayextractor.library.contribution import DocumentRecord
from ayextractor.library.layout import DocumentFolder
from ayextractor.library.lookup import NotInLibrary
from ayextractor.library.near_duplicates import HitLevel, compare
from ayextractor.library.run_reader import RunReader


class NearDuplicate(BaseModel):
    document_id: str
    level: HitLevel
    similarity: float


class DocumentDetails(DocumentRecord):
    summary: str
    themes: list[Theme]
    warnings: list[str]
    near_duplicates: list[NearDuplicate]
    """The documents with which it counts as one source."""
    run_dir: Path
    report_path: Path


def details_of(document: DocumentFolder, settings: Settings) -> DocumentDetails:
    with index.opened(document.root) as db:
        record, entry = index.record_of(db, document.id), fingerprint_table.get(db, document.id)
        if record is None or entry is None:
            raise NotInLibrary(f"document {document.id} has just been removed")
        others = list(fingerprint_table.candidates(db, entry.fingerprint))
    run = document.run(record.run_id)
    manifest = run.manifest()
    overview = RunReader(run).overview()
    return DocumentDetails(
        **record.model_dump(),
        summary=overview.summary,
        themes=overview.themes,
        warnings=manifest.missing + manifest.warnings,
        near_duplicates=[
            NearDuplicate(document_id=other.document_id, level=like.level, similarity=like.score)
            for other in others
            if other != entry and (like := compare(entry.fingerprint, other.fingerprint, settings))
        ],
        run_dir=run.path,
        report_path=run.path / layout.REPORT,
    )
