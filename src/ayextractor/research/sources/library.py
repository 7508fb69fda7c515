"""The library as a source: a document's current analysis, as a run holds it."""

from functools import lru_cache

from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.library import index
from ayextractor.library.fingerprints import TextFingerprints
from ayextractor.library.layout import RunFolder
from ayextractor.library.notes import read_notes, tagged, tagged_date
from ayextractor.library.run_reader import RunReader
from ayextractor.readers.chunking.cuts import sentences_in
from ayextractor.research.sources import urls
from ayextractor.research.sources.texts import SourceOrigin, SourceText, without_copies

KIND_TAG = "found:"
TEXTS_KEPT = 32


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


@lru_cache(TEXTS_KEPT)
def _analysed(run: RunFolder, sha256: str) -> SourceText:
    """A finished run never changes, so the next question need not read it again."""
    reader, file = RunReader(run), next(iter(run.document.originals()), None)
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
        document=without_copies(document),
        spans=[(passage.id, passage.start, passage.end) for passage in reader.passages()],
        fingerprints=TextFingerprints(
            **reader.fingerprint().model_dump(include=set(TextFingerprints.model_fields))
        ),
        key_sentences=_key_sentences(reader.dense_summary(), document.enriched_text),
        themes=[theme.name for theme in reader.overview().themes],
        identity=record.identity if record else DocumentIdentity(),
    )


def _key_sentences(summary: str, text: str) -> list[int]:
    return [at for sentence in sentences_in(summary) if (at := text.find(sentence)) >= 0]
