"""What the extract and merge stages make of passages."""

from typing import Literal

from ayextractor.core.models import Claim, Contradiction
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.core.models.passages import SearchHit
from ayextractor.research.material import SourceDocument


class Extracted(Frozen):
    """The output of the extract stage: what the passages that are new in this loop say."""

    passage_ids: list[str] = []
    claims: list[Claim] = []
    """The evidence of each names its document."""
    entities: list[Entity] = []
    edges: list[Edge] = []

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
    """Whether the question's passages are those of its documents' summaries, and no search's."""
    claims: list[Claim] = []
    entities: list[Entity] = []
    edges: list[Edge] = []
    merges: list[Merge] = []
    contradictions: list[Contradiction] = []
    """Those that the library knows of, with a side in these passages."""


class Merged(Frozen):
    """The output of the merge stage."""

    merges: list[Merge] = []
    """Those made in this loop."""
    new_passages: int = 0
    new_facts: int = 0
    knowledge: Knowledge = Knowledge()

    @property
    def volume(self) -> int:
        return len(self.knowledge.edges)
