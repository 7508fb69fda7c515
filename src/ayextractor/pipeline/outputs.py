"""What the steps hand to each other, where no lower layer already has the type."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Literal

import numpy as np
from pydantic import Field

from ayextractor.config.settings import Strictness
from ayextractor.core.models import (
    Argument,
    Claim,
    Edit,
    EntityProfile,
    Mention,
    RelationProfile,
    Theme,
)
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.related import RelatedDocument
from ayextractor.models.embeddings.base import Vectors


class PassageVectors(Frozen):
    """One vector for each passage, or none if the model failed.

    A passage that alone could not be embedded has a row of zeros, which no index takes.
    """

    model: str = ""
    dimensions: int = 1
    dtype: Literal["<f2", "<f4"] = "<f4"
    content: bytes = b""

    @property
    def matrix(self) -> Vectors:
        return np.frombuffer(self.content, self.dtype).reshape(-1, self.dimensions).astype("f4")

    @property
    def volume(self) -> int:
        return len(self.matrix)


class Names(Frozen):
    mentions: list[Mention] = []
    acronyms: dict[str, str] = {}

    def between(self, start: int, end: int) -> list[Mention]:
        first = bisect_left(self.mentions, start, key=lambda mention: mention.start)
        return self.mentions[first : bisect_left(self.mentions, end, key=lambda m: m.start)]


class Note(Frozen):
    """A sentence worth keeping from a chunk."""

    chunk_id: str
    position: int
    text: str
    weight: float
    entities: list[str] = []
    in_abstract: bool = False
    aspect: str = ""
    """What it is quoted for in the summary of its kind of document, such as "Liability"."""


class Proposals(Frozen):
    """A model's claims about some lines of a chunk, before they are checked."""

    chunk_id: str
    lines: list[tuple[int, int]]
    """The span of each line that the claims can cite."""
    names: dict[str, str]
    """The type of each name."""
    claims: list[str]


class Decontextualization(Frozen):
    edits: list[Edit] = []
    """In text order, none overlapping."""
    confidence: dict[str, float] = {}
    """By chunk id, the share of references that were resolved; empty if the step is off."""
    notes: list[Note] = []
    notes_route: str = ""
    """A model takes notes in the call in which it resolves references. This is its route."""
    proposals: list[Proposals] = Field(default=[], exclude_if=lambda found: not found)
    proposals_key: str = Field(default="", exclude_if=lambda key: not key)
    """That call also asks for claims, if they go to the same model. This names its settings."""

    def without_guesses(self, claims: Iterable[Claim]) -> list[Claim]:
        """Those that a model may be shown: none that rests on the parse's guess at a reference."""
        are_guesses = self.edits and not self.notes_route
        return [claim for claim in claims if not (are_guesses and claim.origin == "resolved")]


class Summary(Frozen):
    text: str = ""
    key_points: list[str] = []
    notes: list[Note] = []
    so_far: dict[str, str] = {}
    """By chunk id, the summary of the document up to and including that chunk."""
    entities: dict[str, float] = {}
    """What a summary of this document should name, the weightiest first."""
    aspects: list[Note] = []
    route: str = Field(default="", exclude_if=lambda route: not route)
    """Of the model that wrote it."""


class DenseSummary(Frozen):
    summary: str = ""
    entities: list[str] = []
    density_score: float = 0
    """Entities named per word."""


class Profiles(Frozen):
    entities: list[EntityProfile] = []
    relations: list[RelationProfile] = []


class Synthesis(Frozen):
    summary: str = ""
    themes: list[Theme] = []
    arguments: list[Argument] = []
    final_analysis: str = ""
    claim_ids: list[str] = []
    """The claims that the analysis quotes."""
    related: list[RelatedDocument] = Field(default=[], exclude_if=lambda related: not related)


Check = Literal["consistency", "hallucination", "coverage", "entity_coverage", "completeness"]


class CritiqueFinding(Frozen):
    check: Check
    quote: str
    """The words at fault, or those that are left out."""
    problem: str


class Critique(Frozen):
    strictness: Strictness | None = None
    """None if the critic is off."""
    scores: dict[Check, float] = {}
    findings: list[CritiqueFinding] = []
    critical: bool = False
    """Whether something in the analysis cannot be traced to the document."""
    confidence_factors: dict[str, float] = {}
    """By agent, what its confidence is multiplied by."""

    @property
    def asks_for_rewrite(self) -> bool:
        return self.strictness == "high" and bool(self.findings)


class Confidence(Frozen):
    agents: dict[str, float] = {}
    overall: float = 0
    threshold: float = 0
    below_threshold: list[str] = []
