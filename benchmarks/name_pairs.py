"""Count the aliases and the look-alikes that end up in one node of the graph.

Usage: python benchmarks/name_pairs.py

Each line of labels/name_pairs.txt is analysed as a document of its own, by the real parser. A
pair is joined if one node bears both names, or is mentioned within both marks.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ayextractor.config.settings import Settings
from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Block, ExtractionResult
from ayextractor.core.models.graph import DocumentIdentity, Entity
from ayextractor.graph.builder import build_graph
from ayextractor.graph.entities import normalize_entities
from ayextractor.graph.relations import normalize_relations
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.claims import extract_claims
from ayextractor.nlp.mentions import find_mentions
from ayextractor.nlp.parse import Parse, ParsedSpan, sentences
from ayextractor.nlp.parser import load_parser
from ayextractor.readers.chunking.structural import chunk_document

PAIRS = Path(__file__).parent / "labels" / "name_pairs.txt"
MARK = re.compile(r"\[([^\]]+)\]")


@dataclass(frozen=True)
class Pair:
    marked: str
    label: str
    language: str = "en"


def read_pairs() -> Iterator[Pair]:
    heading: list[str] = []
    for line in PAIRS.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            heading = line.removeprefix("== ").split(", ")
        elif line and not line.startswith("#"):
            yield Pair(line, *heading)


def entities_of(text: str, language: str, models_dir: Path) -> list[Entity]:
    """The entities that become nodes."""
    block = Block(kind="paragraph", start=0, end=len(text), language=language)
    document = ExtractionResult(raw_text=text, enriched_text=text, blocks=[block])
    [parsed] = load_parser(language, models_dir).parse([text])
    read = sentences(text, Parse(spans=[ParsedSpan(start=0, language=language, parsed=parsed)]))
    mentions, chunks = find_mentions(read), ChunkMap(chunk_document(document))
    claims = extract_claims(document, read, mentions, [], DocumentIdentity())
    entities = normalize_entities(claims, mentions, find_acronyms(text), chunks, DocumentIdentity())
    relations = normalize_relations(claims, extensible=True)
    graph = build_graph(document, claims, entities, relations, [], chunks, True)
    return [entity for entity in entities.items if any(n.id == entity.id for n in graph.nodes)]


def is_joined(pair: Pair, models_dir: Path) -> bool:
    marks = list(MARK.finditer(pair.marked))
    spans = [range(m.start() - 2 * n, m.end() - 2 * (n + 1)) for n, m in enumerate(marks)]
    return any(
        all(mark[1] in (entity.canonical_name, *entity.aliases) for mark in marks)
        or all(any(offset in span for offset in entity.offsets) for span in spans)
        for entity in entities_of(MARK.sub(r"\1", pair.marked), pair.language, models_dir)
    )


def outcomes(label: str, models_dir: Path) -> dict[str, bool]:
    return {p.marked: is_joined(p, models_dir) for p in read_pairs() if p.label == label}


def main() -> None:
    models_dir = Settings().models_dir
    for label in ("aliases", "look-alikes"):
        joined = outcomes(label, models_dir)
        print(f"{sum(joined.values())} of {len(joined)} {label} are joined")
        for marked in joined:
            if joined[marked] != (label == "aliases"):
                print(f"    {marked}")


if __name__ == "__main__":
    main()
