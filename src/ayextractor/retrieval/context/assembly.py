"""Fitting what was retrieved into a token budget, as five sections of Markdown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ayextractor.core.models import Citation, Contradiction
from ayextractor.core.models.graph import Supported
from ayextractor.core.tokens import estimate_tokens
from ayextractor.library.stores.vector_store import SearchResult
from ayextractor.readers.chunking.cuts import cut
from ayextractor.retrieval.context.models import CorpusContext, QueryType

HEADINGS = {
    "communities": "Document Context",
    "corpus": "Cross-Document Knowledge",
    "entities": "Relevant Entities",
    "relations": "Relevant Entities",
    "chunks": "Evidence",
    "contradictions": "Contradictions",
}
Shares = Mapping[str, float]
_SHARES: dict[QueryType, tuple[int, ...]] = {
    "conceptual": (8, 2, 3, 2, 3, 2),
    "factual": (1, 1, 2, 5, 7, 4),
    "relational": (1, 3, 3, 6, 4, 3),
    "exploratory": (4, 2, 4, 4, 4, 2),
}
SHARES = {kind: dict(zip(HEADINGS, shares, strict=True)) for kind, shares in _SHARES.items()}
FALLBACK_FACTOR = 2
NAMED_FILES, NAMED_ATTRIBUTES = 4, 4
SHORTEST_CUT = 15


@dataclass(frozen=True)
class Item:
    text: str
    source: str = ""

    @property
    def line(self) -> str:
        """One line, so that no document's words can pass for a heading or another item."""
        return " ".join(f"- {self.text} {f'[{self.source}]' if self.source else ''}".split())


@dataclass(frozen=True)
class Assembly:
    parts: Mapping[str, Sequence[Item]]

    @property
    def text(self) -> str:
        sections: dict[str, list[str]] = {}
        for part, heading in HEADINGS.items():
            if items := self.parts[part]:
                sections.setdefault(heading, []).append("\n".join(item.line for item in items))
        return "\n\n".join("\n\n".join([f"## {h}", *lists]) for h, lists in sections.items())

    def texts(self, part: str) -> list[str]:
        return [item.text for item in self.parts[part]]


def assemble_context(
    communities: Sequence[SearchResult],
    entities: Sequence[SearchResult],
    relations: Sequence[SearchResult],
    chunks: Sequence[SearchResult],
    corpus_knowledge: CorpusContext | None,
    contradictions: Sequence[Contradiction] | None,
    token_budget: int,
    shares: Shares = SHARES["exploratory"],
) -> Assembly:
    """Each list has its best item first. The part that is furthest under its share takes the next
    turn, so room that one part leaves goes to the others."""
    waiting = {
        "communities": [*map(_item, communities)],
        "corpus": [*_corpus_items(corpus_knowledge or CorpusContext())],
        "entities": [*map(_item, entities)],
        "relations": [*map(_item, relations)],
        "chunks": [*map(_item, chunks)],
        "contradictions": [*map(_dispute, contradictions or ())],
    }
    taken: dict[str, list[Item]] = {part: [] for part in HEADINGS}
    used = dict.fromkeys(HEADINGS, 0)
    opened: set[str] = set()
    while parts := [part for part in HEADINGS if waiting[part]]:
        part = min(parts, key=lambda part: (used[part] / shares[part], -shares[part]))
        item, heading = waiting[part].pop(0), HEADINGS[part]
        overhead = 0 if heading in opened else estimate_tokens(f"## {heading}")
        room = token_budget - sum(used.values()) - overhead
        # Half of a contradiction would mislead, and a part's best item is better cut than lost.
        if not taken[part] and part != "contradictions":
            item = _shortened(item, room)
        if (size := estimate_tokens(item.line)) <= room:
            taken[part].append(item)
            used[part] += size + overhead
            opened.add(heading)
    return Assembly(taken)


def shares_for(kind: QueryType, *, graph_is_weak: bool) -> Shares:
    shares = SHARES[kind]
    return {**shares, "chunks": shares["chunks"] * (FALLBACK_FACTOR if graph_is_weak else 1)}


def _shortened(item: Item, room: int) -> Item:
    left = room - estimate_tokens(Item("…", item.source).line)
    if estimate_tokens(item.line) <= room or left < SHORTEST_CUT:
        return item
    text = " ".join(item.text.split())
    return Item(f"{text[: cut(text, 0, len(text), left)[0].end]} …", item.source)


def _item(result: SearchResult) -> Item:
    return Item(result.content, _place(result.metadata))


def _place(about: Mapping[str, Any]) -> str:
    page = about.get("page") and f"p. {about['page']}"
    return ", ".join(filter(None, (about.get("filename"), page, about.get("section"))))


def _dispute(contradiction: Contradiction) -> Item:
    def side(cited: Citation) -> str:
        return f"“{cited.quote}” [{_place(dict(cited))}]"

    link = "superseded by" if contradiction.superseded else "against"
    sides = f"{side(contradiction.first)} {link} {side(contradiction.second)}"
    return Item(f"{contradiction.subject}: {sides}")


def _corpus_items(knowledge: CorpusContext) -> Iterator[Item]:
    for node in knowledge.cnodes:
        values = list(node.consolidated_attributes.items())[:NAMED_ATTRIBUTES]
        details = "".join(f"; {name}: {' or '.join(own)}" for name, own in values)
        count = len(node.source_documents)
        yield Item(f"{node.canonical_name} is in {count} documents{details}", _files(node))
    for edge in knowledge.xedges:
        caveats = (
            edge.temporal_scope and edge.temporal_scope.raw_expression,
            edge.modality != "asserted" and edge.modality,
            edge.inferred and "inferred",
            edge.contradiction_ids and "disputed",
        )
        noted = ", ".join(caveat for caveat in caveats if caveat)
        yield Item(f"{edge.statement} ({noted})" if noted else edge.statement, _files(edge))
    for topic in knowledge.tnodes:
        yield Item(f"Topic of the library: {topic.path}")


def _files(item: Supported) -> str:
    names = sorted({source.filename for source in item.source_documents})
    more = [f"{len(names) - NAMED_FILES} more"] if names[NAMED_FILES:] else []
    return "; ".join([*names[:NAMED_FILES], *more])
