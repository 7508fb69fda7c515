"""What the extract and merge stages make of passages. Offsets are those of the document."""

from typing import Literal

from ayextractor.core.models import Claim, Edit, Mention
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import EntityType
from ayextractor.research.material import Excerpt, SourceDocument


class Reading(Frozen):
    """What one passage says. A claim's evidence names its document and lies inside the passage."""

    excerpt_id: str
    claims: list[Claim] = []
    sentences: list[tuple[int, int]] = []
    """Where its sentences start and end. Without these, it is split at full stops."""
    names: list[Mention] = []
    edits: list[Edit] = []
    """What its pronouns and acronyms stand for."""


class Extracted(Frozen):
    """The output of the extract stage: a reading of each passage that is new in this loop."""

    readings: list[Reading] = []

    @property
    def volume(self) -> int:
        return sum(len(reading.claims) for reading in self.readings)


class Entity(Frozen):
    name: str
    entity_type: EntityType = "concept"
    proper: bool = True
    aliases: list[str] = []
    mentions: int = 1
    document_ids: list[str] = []


class ClaimRef(Frozen):
    excerpt_id: str
    claim_id: str


class Fact(Frozen):
    """One statement, and the claims that make it. Its ends are entities, where they can be."""

    subject: str
    predicate: str
    object: str
    negated: bool = False
    claims: list[ClaimRef]
    sources: int
    """How many independent sources make it."""
    confidence: float


class Merge(Frozen):
    """Two names, or two statements, that are held to be one."""

    kind: Literal["entity", "claim"]
    merged: str
    into: str
    reason: str


class Dispute(Frozen):
    """Claims of different documents that cannot both be right."""

    subject: str
    kind: Literal["value", "temporal", "negation"]
    sides: list[ClaimRef]


class Knowledge(Frozen):
    """All that a run has read so far, and the graph that follows from it."""

    documents: list[SourceDocument] = []
    excerpts: list[Excerpt] = []
    """In the order in which they were found."""
    readings: list[Reading] = []
    entities: list[Entity] = []
    facts: list[Fact] = []
    merges: list[Merge] = []
    disputes: list[Dispute] = []


class Merged(Frozen):
    """The output of the merge stage."""

    merges: list[Merge] = []
    """Those made in this loop."""
    new_passages: int = 0
    new_facts: int = 0
    knowledge: Knowledge = Knowledge()

    @property
    def volume(self) -> int:
        return len(self.knowledge.facts)
