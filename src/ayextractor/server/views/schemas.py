"""Core's types as version 1 of the HTTP API sends them. None of these may lose a field."""

from collections.abc import Callable, Iterable
from typing import Any, Self

from pydantic import BaseModel

from ayextractor.core.models import Citation, CitedClaim, Claim, Contradiction, SearchHit
from ayextractor.core.models.citations import ContradictionKind, Place
from ayextractor.core.models.graph import Edge, Entity
from ayextractor.report.citations import Mark, marks_of, tags_of


class QuotedFact(BaseModel):
    """A claim. A sentence that gave none has only its quote and place."""

    id: str = ""
    subject: str = ""
    predicate: str = ""
    object: str = ""
    circumstances: str = ""
    caveats: list[str] = []
    """Each way in which it is less than a plain statement, such as "negated"."""
    confidence: float = 0
    quote: str
    marks: list[Mark] = []
    """Where the subject and the object stand in the quote."""
    place: Place

    @classmethod
    def of(cls, cited: CitedClaim) -> Self:
        return cls.in_words(cited.claim, cited.citation)

    @classmethod
    def in_words(cls, claim: Claim, words: Citation) -> Self:
        """`words` are its evidence, or the sentence around that."""
        return cls(
            **claim.model_dump(include=set(cls.model_fields)),
            circumstances=claim.circumstances,
            caveats=tags_of(claim),
            quote=words.quote,
            marks=marks_of(claim) if words.quote == claim.evidence.quote else [],
            place=words,
        )


class FactPage(BaseModel):
    facts: list[QuotedFact] = []
    total: int = 0


class ShownPassage(BaseModel):
    id: str
    place: Place
    text: str
    score: float | None = None
    linked_by: str | None = None
    facts: list[QuotedFact] = []

    @classmethod
    def of(cls, hit: SearchHit, claims: Iterable[CitedClaim] = ()) -> Self:
        return cls(
            **hit.model_dump(include=set(cls.model_fields)),
            place=hit.citation,
            linked_by=hit.metadata.get("linked_by"),
            facts=list(map(QuotedFact.of, claims)),
        )


class ShownContradiction(BaseModel):
    id: str
    subject: str
    kind: ContradictionKind
    superseded: bool
    """Whether the second side's document is the later one, and supersedes the first's."""
    sides: list[QuotedFact]
    """Each sentence with its most confident claim."""

    @classmethod
    def of(cls, found: Contradiction, claims_in: Callable[[Citation], Iterable[Claim]]) -> Self:
        def side(words: Citation) -> QuotedFact:
            inside = (c for c in claims_in(words) if words.start <= c.evidence.start < words.end)
            if claim := max(inside, key=lambda claim: claim.confidence, default=None):
                return QuotedFact.in_words(claim, words)
            return QuotedFact(quote=words.quote, place=words)

        return cls(**dict(found), sides=list(map(side, found.sides)))


class JoinedFact(BaseModel):
    """An edge with the names of its ends."""

    subject: str
    predicate: str
    object: str
    negated: bool
    sources: int
    confidence: float
    places: list[Place]


class GraphEntity(BaseModel):
    id: str
    name: str
    aliases: list[str]
    type: str
    theme: str | None = None
    only_in: str | None = None
    """The id of its document, if it has just one."""
    fact_count: int

    @classmethod
    def of(cls, entity: Entity, **more: Any) -> Self:
        return cls(**dict(entity), name=entity.canonical_name, type=entity.entity_type, **more)


class GraphRelation(BaseModel):
    source: str
    type: str
    target: str
    negated: bool
    salience: float
    fact_count: int

    @classmethod
    def of(cls, edge: Edge, fact_count: int) -> Self:
        return cls(**dict(edge), type=edge.relation_type, fact_count=fact_count)


class GraphTheme(BaseModel):
    id: str
    name: str
    members: list[str] = []
    """The ids of its entities."""


class GraphOverview(BaseModel):
    """The most salient themes and entities come first. Only stated relations are listed."""

    themes: list[GraphTheme] = []
    entities: list[GraphEntity] = []
    relations: list[GraphRelation] = []
    entity_count: int = 0
    """Of all entities, which may be more than are listed."""
    complete: bool = True
    """Whether nothing is left out."""

    def group_by(self, themes: list[GraphTheme]) -> None:
        self.themes = themes
        theme_of = {member: theme.id for theme in themes for member in theme.members}
        for entity in self.entities:
            entity.theme = theme_of.get(entity.id)
