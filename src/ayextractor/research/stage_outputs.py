"""What the stages from search to store hand on: hits, passages, claims and a graph."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from ayextractor.config.search import MergeStrategy
from ayextractor.core.models import Claim, Contradiction
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.graph import Graph
from ayextractor.core.models.passages import SearchHit
from ayextractor.retrieval.models import SearchResponse


class SourceDocument(Frozen):
    document_id: str
    """The library's id for a document that it holds, else one that follows from the content."""
    filename: str
    title: str
    kind: str
    """library, file, url, arxiv, github, web, or a plugin's name."""
    url: str | None = None
    published: date | None = None
    language: str = "en"
    group: str
    """Documents of one group, such as near-duplicates or pages of one site, count as one source."""
    trust: float = 1.0
    analysed: bool = False
    """Whether the library holds its claims."""


class DocumentCard(Frozen):
    """The progress of reading one document. `document` events hold the same fields."""

    key: str
    """Its id, or its URL if it was to be fetched."""
    title: str
    kind: str
    status: Literal["queued", "fetching", "reading", "done", "failed", "skipped"] = "done"
    progress: float = 1.0
    document_id: str | None = None
    url: str | None = None
    size_bytes: int | None = None
    pages: int | None = None
    tables: int = 0
    figures: int = 0
    files: list[str] = []
    """Those that were taken from a repository."""
    passages_kept: int = 0
    error: str | None = None


class Found(Frozen):
    """The output of the search stage."""

    merge_strategy: MergeStrategy = "rrf"
    queries: list[SearchResponse] = []
    """A hit has only the start of its text. One with no `document_id` is a page to fetch."""
    sources: list[str] = []
    """Where it looked."""
    named: list[SearchHit] = []
    """The pages, papers and repositories among those, which are read whatever the queries."""
    cards: list[DocumentCard] = []
    """The files that it read for the first time, in order to search them."""
    additions: list[str] = []
    """The ids of the files and downloads that it searched."""
    documents_per_query: int = 3
    """How many of each service's new results are to be fetched."""

    @property
    def volume(self) -> int:
        found = (hit for query in self.queries for hit in query.hits)
        return len({hit.id for hit in (*self.named, *found)})


class Ingested(Frozen):
    """The output of the ingest stage."""

    documents: list[SourceDocument] = []
    """The documents that the passages are from."""
    excerpts: list[SearchHit] = []
    """The passages closest to this loop's queries, the best first. Earlier loops may have some."""
    rankings: dict[str, list[str]] = {}
    """For each query, the ids of its passages."""
    summarises: bool = False
    """Whether the passages are documents' summaries, for an overview, rather than search hits."""
    cards: list[DocumentCard] = []
    fetched: dict[str, list[str]] = {}
    """For each URL that the run has tried so far, the ids of the documents that it gave."""
    groups: dict[str, str] = {}
    """The group of each document so far."""

    @property
    def volume(self) -> int:
        return len(self.cards)


def union(graphs: Sequence[Graph]) -> Graph:
    """Nodes and edges of one id stay apart until the merge stage joins them."""
    nodes = [node for graph in graphs for node in graph.nodes]
    return Graph(nodes=nodes, edges=[edge for graph in graphs for edge in graph.edges])


class Extracted(Frozen):
    """The output of the extract stage: what the passages that are new in this loop say."""

    passage_ids: list[str] = []
    claims: list[Claim] = []
    """The evidence of each names its document."""
    graph: Graph = Graph()

    @property
    def volume(self) -> int:
        return len(self.claims)


class Merge(Frozen):
    """Two names, or two statements, that are held to be one."""

    kind: Literal["entity", "claim"]
    merged: str
    into: str
    reason: str


class Knowledge(Frozen):
    """All that a run has read so far, and the part of the graph that rests on it."""

    documents: list[SourceDocument] = []
    passages: list[SearchHit] = []
    """In the order in which they were found."""
    rankings: dict[str, list[str]] = {}
    """For each query so far, the ids of its passages, the best first."""
    summarises: bool = False
    """Whether the passages are documents' summaries, for an overview, rather than search hits."""
    claims: list[Claim] = []
    graph: Graph = Graph()
    merges: list[Merge] = []
    contradictions: list[Contradiction] = []
    """Those that the library knows of, with a side in these passages."""


class Merged(Frozen):
    """The output of the merge stage."""

    merges: list[Merge] = []
    """The merges made in this loop."""
    new_passages: int = 0
    new_facts: int = 0
    knowledge: Knowledge = Knowledge()

    @property
    def volume(self) -> int:
        return len(self.knowledge.graph.edges)


class GraphDelta(Graph):
    """The output of the store stage: all that the run has learnt so far."""

    iterations: dict[str, int] = {}
    """The loop that added each node and edge, by its id."""

    @property
    def volume(self) -> int:
        return len(self.nodes) + len(self.edges)
