"""The unit of knowledge, and the words that it stands on."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.documents import ExtractionResult

EntityType = str
"""One of ENTITY_TYPES or LITERAL_TYPES, or a type of the user's own."""
ENTITY_TYPES = ("concept", "person", "organization", "location", "document", "technology", "event")
LITERAL_TYPES = ("value", "date", "attribute", "statement")
"""What is said of an entity without being one: "73 airplanes", "in May", "late", "pay the rent"."""
EditKind = Literal["pronoun", "definite_article", "acronym", "implicit_ref"]
Origin = Literal["stated", "resolved", "described", "inferred"]
Modality = Literal["asserted", "possible", "required", "future", "conditional", "reported"]


class Evidence(Frozen):
    """A span of a document's enriched text, and the words in it."""

    start: int = Field(ge=0)
    end: int
    quote: str = Field(min_length=1)
    page: int | None = None
    document_id: str | None = None
    """Set when a claim is stored, so that an analysis hashes the same in every library."""

    @model_validator(mode="after")
    def _span_fits_quote(self) -> Self:
        if self.end - self.start != len(self.quote):
            raise ValueError(f"the span {self.start}-{self.end} is not the length of its quote")
        return self

    @classmethod
    def of(cls, document: ExtractionResult, start: int, end: int) -> Self:
        """Cut the quote from the document, so that span and quote cannot differ."""
        quote = document.enriched_text[start:end]
        return cls(start=start, end=end, quote=quote, page=document.page_at(start))


class TemporalScope(Frozen):
    """When a fact holds, as opposed to when it was read."""

    type: Literal["point", "range", "recurring"]
    start: str | None = None
    end: str | None = None
    granularity: Literal["day", "month", "quarter", "year", "decade"] | None = None
    raw_expression: str


class Quantity(Frozen):
    """A measured value of a claim's subject."""

    attribute: str
    number: float
    unit: str | None = None
    text: str
    """The value as written, such as "about 15%"."""


class Mention(Frozen):
    """One place where the text speaks of an entity."""

    name: str
    """The short name, without article or clause. For a resolved pronoun, its antecedent's."""
    entity_type: EntityType = "concept"
    proper: bool = False
    """Whether this is a name rather than a common noun phrase."""
    lemma: str = ""
    """A common noun phrase in the singular and in lower case, if the parse gives that."""
    local: bool = False
    """Whether the words mean this entity only inside their document: "the master", "Supplier"."""
    start: int
    end: int

    @property
    def is_literal(self) -> bool:
        return self.entity_type in LITERAL_TYPES


class Link(Frozen):
    """Two mentions that a claim relates. Each link is a part of one edge."""

    source: Mention
    verb: str
    """In dictionary form, like a claim's."""
    target: Mention
    words: str = ""
    """The relation as the text has it, where that is not the claim's predicate."""
    weight: float = 1.0
    """What share of the claim's confidence holds for the link."""
    affirmed: bool = False
    """Whether a claim's denial is in the words of an end, and so does not deny the link."""


class Edit(Frozen):
    """A change that lets a span be read out of context. The text itself is never rewritten."""

    start: int
    end: int
    original: str
    replacement: str
    kind: EditKind
    source: Literal["same_chunk", "preceding_chunk", "document_title", "toc", "rag_lookup"]
    antecedent: Mention | None = None


class Claim(Frozen):
    """One statement. Subject, predicate and object are the text's words and read as a sentence."""

    id: str
    subject: str
    predicate: str
    object: str
    negated: bool = False
    modality: Modality = "asserted"
    qualifiers: dict[str, str] = Field(default_factory=dict)
    temporal_scope: TemporalScope | None = None
    value: Quantity | None = None
    confidence: float = Field(ge=0, le=1)
    evidence: Evidence
    origin: Origin = "stated"
    premises: list[str] = Field(default_factory=list)
    """The ids of the claims that an inferred one follows from."""
    verb: str = ""
    """The predicate's dictionary form with its particle or preposition, without auxiliary, modal
    or negation: "regulate", "work for". A passive or a copula keeps "be": "be regulated by"."""
    subject_entity: Mention | None = None
    object_entity: Mention | None = None
    """The entities that the two ends are about; none for a clause or an unresolved pronoun."""
    links: list[Link] = Field(default_factory=list)
    """What else it relates: an end to a value, a place or a clause, or a cause to its effect."""

    @classmethod
    def create(cls, **fields: Any) -> Self:
        """Make a claim whose id follows from its words and its place."""
        qualifiers = fields.get("qualifiers", {})
        words = [fields["subject"], fields["predicate"], fields["object"], *qualifiers.values()]
        identity = "\n".join([str(fields["evidence"].start), *words])
        return cls(id=f"c_{sha256_hex(identity)[:16]}", **fields)

    @property
    def all_links(self) -> list[Link]:
        """The link between the two ends, if both are entities, and then the others."""
        source, target = self.subject_entity, self.object_entity
        if source is None or target is None:
            return self.links
        return [Link(source=source, verb=self.verb or self.predicate, target=target), *self.links]

    @property
    def mentions(self) -> list[Mention]:
        """Of all the entities that it relates."""
        linked = (end for link in self.links for end in (link.source, link.target))
        ends = (self.subject_entity, self.object_entity, *linked)
        return [end for end in ends if end and not end.is_literal]

    @property
    def sentence(self) -> str:
        return " ".join(
            filter(None, [self.subject, self.predicate, self.object, self.circumstances])
        )

    @property
    def circumstances(self) -> str:
        """The qualifiers' words, as they read at the end of a sentence."""
        return " ".join(map(self._moved_to_the_end, self.qualifiers.values()))

    def _moved_to_the_end(self, words: str) -> str:
        """A qualifier that opened its sentence, as "In 2024" can, gives up its capital."""
        opened = words.partition(" ")[0].istitle() and self.evidence.quote.startswith(words)
        return words[0].lower() + words[1:] if opened else words


def in_reading_order(claims: Iterable[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: claim.evidence.start)


def edits_between(edits: Sequence[Edit], start: int, end: int) -> Sequence[Edit]:
    """Those that lie wholly in a span, of edits that are in text order."""
    first = bisect_left(edits, start, key=lambda edit: edit.start)
    return edits[first : bisect_left(edits, end + 1, key=lambda edit: edit.end)]


def with_edits(text: str, start: int, edits: Sequence[Edit]) -> str:
    """A part of a document that begins at `start`, with the edits inside it applied."""
    parts, done = [], 0
    for edit in edits_between(edits, start, start + len(text)):
        parts += [text[done : edit.start - start], edit.replacement]
        done = edit.end - start
    return "".join([*parts, text[done:]])
