"""`00_metadata` and `01_extraction`."""

from ayextractor.library import layout
from ayextractor.pipeline.writers.files import Files, FinishedRun, as_json
from ayextractor.readers.dates import date_of
from ayextractor.readers.figures import pictures_by_id


def metadata_files(run: FinishedRun) -> Files:
    manifest, document = run.manifest, run.state.document
    fingerprint = run.state.fingerprint.of_file(
        manifest.source.sha256, manifest.source.format, manifest.created_at
    )
    given = {
        "document_id": manifest.document_id,
        "document_type": manifest.document_type,
        "filename": manifest.source.filename,
        "format": manifest.source.format,
        "language": run.settings.document_language,
        "config_overrides": manifest.config_overrides_applied,
    }
    cache_entry = {
        "document_id": manifest.document_id,
        "fingerprint": fingerprint,
        "result_path": f"{manifest.document_id}/runs/{manifest.run_id}",
        "created_at": manifest.created_at,
        "pipeline_version": manifest.pipeline_version,
    }
    about = {
        "title": document.title,
        "published": date_of(run.state.source.content, document.enriched_text),
        "pages": document.pages,
        "blocks": document.blocks,
        **({"mail": document.mail} if document.mail else {}),
    }
    yield "00_metadata/input_metadata.json", as_json(given)
    yield layout.FINGERPRINT, as_json(fingerprint)
    yield layout.CACHE_ENTRY, as_json(cache_entry)
    yield layout.LANGUAGE, f"{document.language}\n"
    yield layout.STRUCTURE, as_json(dict(document.structure) | about)


def extraction_files(run: FinishedRun) -> Files:
    state, document = run.state, run.state.document
    yield "01_extraction/raw_text.txt", document.raw_text
    yield layout.ENRICHED_TEXT, document.enriched_text
    references = [
        reference.model_copy(update={"source_chunk_id": state.chunk_map.id_at(reference.start)})
        for reference in state.references
    ]
    yield "01_extraction/references.json", as_json(references)
    spans = {b.ref: {"start": b.start, "end": b.end} for b in document.blocks if b.ref}
    yield from _tables(run, spans)
    yield from _images(run, spans)


def _tables(run: FinishedRun, spans: dict[str, dict[str, int]]) -> Files:
    index = []
    for number, table in enumerate(run.state.document.tables, start=1):
        name = f"table_{number:03}.md"
        yield f"01_extraction/tables/{name}", f"{table.content_markdown}\n"
        facts = table.model_dump(exclude={"content_markdown"})
        index.append({**facts, "file": name, **spans.get(table.id, {})})
    yield "01_extraction/tables/tables_index.json", as_json(index)


def _images(run: FinishedRun, spans: dict[str, dict[str, int]]) -> Files:
    pictures = {key: element.image for key, element in pictures_by_id(run.state.scans).items()}
    index = []
    for image in run.state.document.images:
        if picture := pictures.get(image.id):
            yield f"01_extraction/images/{image.id}.png", picture
        yield f"01_extraction/images/{image.id}_analysis.txt", f"{image.description}\n"
        file = f"{image.id}.png" if picture else None
        index.append({**image.model_dump(), "file": file, **spans.get(image.id, {})})
    yield "01_extraction/images/images_index.json", as_json(index)
