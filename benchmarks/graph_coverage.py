"""How much of what the essays say is in their graphs, without the steps that make no edge.

Usage: python benchmarks/graph_coverage.py ESSAYS graph_score.py

ESSAYS holds documents/ and statements.jsonl. The scorer reads each essay's 90 most salient edges.
"""

import json
import runpy
import sys
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Claim, ExtractionResult, Mention
from ayextractor.graph.builder import build_graph
from ayextractor.graph.entities import normalize_entities
from ayextractor.graph.relations import normalize_relations
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.claims import extract_claims
from ayextractor.nlp.coreference import resolve_references
from ayextractor.nlp.document_identity import read_identity
from ayextractor.nlp.mentions import find_mentions
from ayextractor.nlp.parse import Parse, ParsedSpan, sentences
from ayextractor.nlp.parser import load_parser
from ayextractor.readers.chunking.structural import chunk_document
from ayextractor.readers.readers import read_file


def read_claims(
    document: ExtractionResult, models_dir: Path, *, resolve: bool = True
) -> tuple[list[Claim], list[Mention], ChunkMap]:
    """Of English prose."""
    text, identity = document.enriched_text, read_identity(document)
    blocks = [block for block in document.blocks if block.is_prose]
    parses = load_parser("en", models_dir).parse([text[b.start : b.end] for b in blocks])
    spans = [
        ParsedSpan(start=block.start, language="en", parsed=parse)
        for block, parse in zip(blocks, parses, strict=True)
    ]
    found = sentences(text, Parse(spans=spans))
    mentions, chunks = find_mentions(found), ChunkMap(chunk_document(document))
    edits = resolve_references(found, mentions, find_acronyms(text), chunks, identity).edits
    claims = extract_claims(document, found, mentions, edits if resolve else [], identity)
    return claims, mentions, chunks


def coverage(essays: Path, scorer: Path, models_dir: Path, count: int | None = None) -> float:
    """In percent, for the first essays or all."""
    score, covered = runpy.run_path(str(scorer)), []
    for line in (essays / "statements.jsonl").read_text("utf-8").splitlines()[:count]:
        row = json.loads(line)
        document = read_file(essays / "documents" / row["document"])
        claims, mentions, chunks = read_claims(document, models_dir)
        acronyms = find_acronyms(document.enriched_text)
        entities = normalize_entities(claims, mentions, acronyms, chunks, read_identity(document))
        relations = normalize_relations(claims, extensible=True)
        graph = build_graph(document, claims, entities, relations, [], chunks, True)
        edges = score["triples"](graph.model_dump())
        covered += [score["covers"](edges, statement) for statement in row["statements"]]
    return 100 * sum(covered) / len(covered)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(f"coverage: {coverage(Path(sys.argv[1]), Path(sys.argv[2]), Settings().models_dir):.1f}")
