"""All the rules, run on one parse in the order that the pipeline runs them."""

from dataclasses import dataclass

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import Chunk, ExtractionResult
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.nlp.acronyms import find_acronyms
from ayextractor.nlp.claims import extract_claims
from ayextractor.nlp.coreference import resolve_references
from ayextractor.nlp.mentions import find_mentions
from ayextractor.nlp.parse import sentences

TITLE = "Harbour Review"


@dataclass
class Analysis:
    mentions: list
    edits: list
    unresolved: list
    claims: list

    @property
    def edges(self):
        return [
            (link.source.name, link.verb, link.target.name)
            for claim in self.claims
            for link in claim.all_links
        ]


def analyze_parse(text, parse, *, resolve=True):
    """Each paragraph is a chunk."""
    identity = DocumentIdentity(title=TITLE)
    read = sentences(text, parse)
    mentions = find_mentions(read)
    starts = [span.start for span in parse.spans]
    chunks = [
        Chunk.model_construct(id=f"chunk_{start}", byte_offset_start=start, byte_offset_end=end)
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
    ]
    found = resolve_references(read, mentions, find_acronyms(text), ChunkMap(chunks), identity)
    document = ExtractionResult(raw_text=text, enriched_text=text)
    claims = extract_claims(document, read, mentions, found.edits if resolve else [], identity)
    return Analysis(mentions, found.edits, found.unresolved, claims)
