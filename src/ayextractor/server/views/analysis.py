"""The exhibits of an analysis's steps. Their long lists keep only the columns worth reading."""

from itertools import groupby
from typing import Any

from pydantic_core import to_jsonable_python

from ayextractor.core.models import Chunk, Claim, ExtractionResult
from ayextractor.graph.entities import Entities
from ayextractor.graph.relations import Relations
from ayextractor.nlp.parse import Parse
from ayextractor.pipeline.outputs import PassageVectors
from ayextractor.pipeline.writers.concepts import relation_taxonomy
from ayextractor.readers.reading import RawDocument
from ayextractor.server.views.documents import OpenDocument
from ayextractor.server.views.exhibits import ClaimsExhibit, Window
from ayextractor.server.views.schemas import QuotedFact, ShownPassage

LONGEST_PASSAGE = 1500


def claims(document: OpenDocument, found: list[Claim], window: Window) -> ClaimsExhibit:
    """Each paragraph with its claims. Where one is very long, each quote stands alone."""
    text = document.text

    def around(claim: Claim) -> tuple[int, int]:
        start, end = claim.evidence.start, claim.evidence.end
        blocks = text.blocks_between(start, end)
        if blocks and blocks[-1].end - blocks[0].start <= LONGEST_PASSAGE:
            return blocks[0].start, blocks[-1].end
        return start, end

    spans = [(span, list(within)) for span, within in groupby(found, around)]
    page, paging = window.on(spans, lambda pair: text.enriched_text[slice(*pair[0])])
    passages = [
        ShownPassage(
            id=within[0].id,
            place=document.citation(start, end),
            text=text.enriched_text[start:end],
            facts=[QuotedFact.of(document.cite(claim)) for claim in within],
        )
        for (start, end), within in page
    ]
    return ClaimsExhibit(claim_count=len(found), passages=passages, paging=paging)


def as_data(value: object) -> Any:
    """JSON-like data for a sheet. Rows with a `start` and an `end` lead to the text."""
    match value:
        case RawDocument():
            elements = [
                {
                    "kind": part.kind,
                    "page": part.page,
                    "text": part.text or part.caption or part.rows,
                }
                for part in value.elements
            ]
            counts = {"format": value.format, "pages": value.page_count}
            return {"title": value.title, **counts, "elements": elements}
        case ExtractionResult():
            return _document(value)
        case [Chunk(), *_]:
            return {"chunks": [_chunk(each) for each in value if isinstance(each, Chunk)]}
        case PassageVectors():
            shape = {"vectors": len(value.matrix), "dimensions": value.dimensions}
            return {"model": value.model, **shape}
        case Parse():
            return _parse(value)
        case Entities():
            columns = {"canonical_name", "aliases", "entity_type", "occurrence_count"}
            return {"entities": [entity.model_dump(include=columns) for entity in value.items]}
        case Relations():
            return {"relations": relation_taxonomy(value)}
    return to_jsonable_python(value)


def _document(document: ExtractionResult) -> dict[str, Any]:
    text = document.enriched_text
    return {
        "title": document.title,
        "language": document.language,
        "characters": len(text),
        "pages": len(document.pages) or None,
        "blocks": [
            {**block.model_dump(exclude={"ref", "language"}), "text": text[block.start : block.end]}
            for block in document.blocks
        ],
        "sections": [
            {"title": s.title, "level": s.level, "start": s.start_position, "end": s.start_position}
            for s in document.structure.sections
        ],
        "tables": to_jsonable_python(document.tables),
        "figures": to_jsonable_python(document.images),
    }


def _chunk(chunk: Chunk) -> dict[str, Any]:
    return {
        "tokens": chunk.token_count_est,
        "language": chunk.primary_language,
        "text": chunk.content,
        "start": chunk.byte_offset_start,
        "end": chunk.byte_offset_end,
    }


def _parse(parse: Parse) -> dict[str, Any]:
    paragraphs: list[dict[str, Any]] = [
        {
            "language": span.language,
            "sentences": len(span.parsed.sentence_starts),
            "tokens": len(span.parsed.starts),
            "names": len(span.parsed.entities),
            "start": span.start,
            "end": span.start + sum(span.parsed.starts[-1:] + span.parsed.lengths[-1:]),
        }
        for span in parse.spans
    ]
    totals = {name: sum(row[name] for row in paragraphs) for name in ("sentences", "tokens")}
    return {**totals, "paragraphs": paragraphs}
