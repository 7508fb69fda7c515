"""Documents whose claims are written out, so that the graph is tested without a parser."""

import re
from dataclasses import dataclass

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models import (
    Block,
    Claim,
    DocumentStructure,
    Evidence,
    ExtractionResult,
    Mention,
    Section,
)
from ayextractor.core.models.graph import DocumentIdentity
from ayextractor.graph.builder import build_graph
from ayextractor.graph.communities import detect_communities, integrate_communities
from ayextractor.graph.digests.profiles import profile_entities, profile_relations
from ayextractor.graph.digests.summaries import summarize_communities
from ayextractor.graph.entities import normalize_entities
from ayextractor.graph.relations import normalize_relations
from ayextractor.readers.chunking.structural import chunk_document

TYPES = {"p": "person", "o": "organization", "l": "location", "d": "document", "t": "technology"}
MARKED = re.compile(r"\[([^\]|]+)(?:\|(\w))?\]")


@dataclass
class Script:
    document: ExtractionResult
    claims: list[Claim]
    mentions: list[Mention]
    chunk_map: ChunkMap

    def entities(self, acronyms=None, same=()):
        return normalize_entities(
            self.claims, self.mentions, acronyms or {}, self.chunk_map, DocumentIdentity(), same
        )

    def graph(self, references=(), boost=True, acronyms=None):
        relations = normalize_relations(self.claims, extensible=True)
        entities = self.entities(acronyms)
        return build_graph(
            self.document, self.claims, entities, relations, list(references), self.chunk_map, boost
        )

    def outputs(self):
        """The result of every step, by name."""
        graph = self.graph()
        hierarchy = detect_communities(graph.to_networkx())
        summaries = summarize_communities(hierarchy, graph, self.claims, self.document)
        graph = integrate_communities(graph, hierarchy, summaries)
        return {
            "entities": self.entities(),
            "graph": graph,
            "hierarchy": hierarchy,
            "summaries": summaries,
            "entity_profiles": profile_entities(graph, self.claims, min_relations=3),
            "relation_profiles": profile_relations(graph, self.claims),
        }


def script(*lines, language="en", chunk_size=2000, **structure):
    """One block a line: a `# heading`, a sentence, or a sentence and the fields of its claim.

    `[Ada|p]` marks a name with its type, and `[engine]` a common noun phrase. A sentence's claim
    goes from its first mark to its second, and its verb is what stands between them.
    """
    text, blocks, mentions, drafts, headings = "", [], [], [], []
    for line in lines:
        marked, fields = (line, {}) if isinstance(line, str) else line
        start = len(text)
        text += MARKED.sub(r"\1", marked).removeprefix("# ")
        kind = "heading" if marked.startswith("# ") else "paragraph"
        blocks.append(Block(kind=kind, start=start, end=len(text), language=language))
        ends = list(_mentions(marked, start))
        mentions += ends
        if kind == "heading":
            headings.append(blocks[-1])
        elif ends:
            drafts.append((blocks[-1], ends, fields))
        text += "\n\n"
    limits = [block.start for block in headings[1:]] + [len(text)]
    sections = [
        Section(title=text[b.start : b.end], level=1, start_position=b.start, end_position=end)
        for b, end in zip(headings, limits, strict=False)
    ]
    document = ExtractionResult(
        raw_text=text,
        enriched_text=text,
        blocks=blocks,
        language=language,
        structure=DocumentStructure(sections=sections, **structure),
    )
    claims = [_claim(document, *draft) for draft in drafts]
    return Script(document, claims, mentions, ChunkMap(chunk_document(document, chunk_size, 0)))


def _mentions(marked, start):
    for mark in MARKED.finditer(marked):
        name, code = mark.groups()
        at = start + len(MARKED.sub(r"\1", marked[: mark.start()]))
        kind = TYPES.get(code, "concept")
        yield Mention(name=name, entity_type=kind, proper=bool(code), start=at, end=at + len(name))


def _claim(document, block, ends, fields):
    subject, target = ends[0], ends[1] if ends[1:] else None
    between = document.enriched_text[subject.end : target.start if target else block.end]
    defaults = {
        "subject": subject.name,
        "predicate": between.strip(" ."),
        "object": target.name if target else "",
        "verb": between.strip(" ."),
        "confidence": 0.8,
        "evidence": Evidence.of(document, block.start, block.end),
        "subject_entity": subject,
        "object_entity": target,
    }
    return Claim.create(**defaults | fields)
