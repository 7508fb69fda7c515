"""A claim as tokens, before it is turned into text."""

from dataclasses import dataclass, field
from typing import Literal

from ayextractor.core.models.claims import Modality
from ayextractor.nlp.phrases import Phrase
from ayextractor.nlp.syntax import Token

Construction = Literal[
    "own", "relative", "conjunct", "participle", "control", "adverbial", "apposition", "possessive"
]
"""Where a statement's subject comes from. "own" is its verb's own subject."""


@dataclass(frozen=True, slots=True)
class Statement:
    anchor: Token
    """The verb, or the noun that stands in for one."""
    construction: Construction
    subject: Phrase
    predicate: list[Token]
    object: Phrase | None
    verb: str
    implied: str = ""
    """A word that the construction leaves out, such as the "is" of an apposition."""
    qualifiers: list[tuple[str, Phrase]] = field(default_factory=list)
    negated: bool = False
    modality: Modality = "asserted"
    governor: Token | None = None
    """The last verb of the predicate, which takes the object."""
    through: tuple[Token, ...] = ()
    """The noun and the preposition that lead from that verb to the object."""
