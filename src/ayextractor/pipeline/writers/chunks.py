"""`02_chunks`."""

from collections import Counter

from ayextractor.core.models import Chunk, ChunkDecontextualization, Edit, ResolvedReference
from ayextractor.core.models.claims import edits_between, with_edits
from ayextractor.library import layout
from ayextractor.pipeline.state import PipelineState
from ayextractor.pipeline.writers.files import Files, FinishedRun, as_json, as_lines
from ayextractor.readers.chunking.records import table_header_before

KEY_ENTITIES = 8
INDEXED = {
    "id",
    "position",
    "source_pages",
    "source_sections",
    "char_count",
    "token_count_est",
    "primary_language",
    "content_type",
    "key_entities",
}


def chunk_files(run: FinishedRun) -> Files:
    state = run.state
    index = []
    for chunk in (enriched(chunk, state) for chunk in state.chunks):
        yield f"02_chunks/{chunk.id}.json", as_json(chunk)
        if chunk.original_content is not None:
            yield f"02_chunks/{chunk.id}_original.txt", chunk.original_content
        confidence = {"decontextualization_confidence": state.edits.confidence.get(chunk.id)}
        index.append(chunk.model_dump(include=INDEXED) | confidence)
    how = ("chunking_strategy", "chunk_target_size", "chunk_overlap", "decontextualization_enabled")
    listing = {"total_chunks": len(index), **run.settings.recorded(how), "chunks": index}
    yield "02_chunks/chunks_index.json", as_json(listing)
    yield layout.PASSAGES, as_lines(state.passages)

    summary = state.summary
    themes = [theme.name for theme in state.revision.themes]
    refined = {"summary": summary.text, "key_points": summary.key_points, "themes": themes}
    yield "02_chunks/refine_summary.json", as_json(refined)
    yield layout.DENSE_SUMMARY, as_json(state.dense_summary)
    if run.wants_text:
        yield "02_chunks/refine_summary.txt", f"{summary.text}\n"
        yield "02_chunks/dense_summary.txt", f"{state.dense_summary.summary}\n"


def enriched(chunk: Chunk, state: PipelineState) -> Chunk:
    """A chunk with its edits applied, and with all that the agents found about it."""
    start, end = chunk.byte_offset_start, chunk.byte_offset_end
    edits = edits_between(state.edits.edits, start, end)
    applied = chunk.id in state.edits.confidence
    record = ChunkDecontextualization(
        applied=True,
        resolved_references=[_resolved(edit, start) for edit in edits],
        context_window_size=min(chunk.position, 1),
        confidence=state.edits.confidence.get(chunk.id, 1.0),
    )
    names = Counter(mention.name for mention in state.names.between(start, end))
    header = table_header_before(state.document, start)
    return chunk.model_copy(
        update={
            "content": header + with_edits(chunk.content, start, edits),
            "original_content": chunk.content if applied else None,
            "decontextualization": record if applied else None,
            "source_file": state.source.filename,
            "embedding_model": state.vectors.model or None,
            "context_summary": state.summary.so_far.get(chunk.id),
            "global_summary": state.dense_summary.summary,
            "key_entities": [name for name, _ in names.most_common(KEY_ENTITIES)],
            "acronyms_expanded": {
                edit.original: state.names.acronyms.get(edit.original, edit.replacement)
                for edit in edits
                if edit.kind == "acronym"
            },
        }
    )


def _resolved(edit: Edit, origin: int) -> ResolvedReference:
    return ResolvedReference(
        original_text=edit.original,
        resolved_text=edit.replacement,
        reference_type=edit.kind,
        resolution_source=edit.source,
        position_in_chunk=edit.start - origin,
    )
