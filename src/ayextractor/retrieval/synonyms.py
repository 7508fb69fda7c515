"""The other names that the library's resolver knows for those in a text."""

from collections.abc import Sequence

from ayextractor.core.models.graph import Entity
from ayextractor.library.database import Database
from ayextractor.library.knowledge import entities_in
from ayextractor.nlp.words import content_terms

MOST_CHARACTERS, MOST_SYNONYMS = 2000, 8


def synonyms_in(db: Database, text: str) -> dict[str, list[str]]:
    """By each name as it is written."""
    named = {text[m.start : m.end]: m.entities for m in entities_in(db, text[:MOST_CHARACTERS])}
    return {name: others for name in named if (others := synonyms_of(name, named[name]))}


def synonyms_of(written: str, entities: Sequence[Entity]) -> list[str]:
    """Namesakes have none. A longer or shorter form is found by its words anyway."""
    own = content_terms(written)
    names = (name for entity in entities if entity.proper for name in entity.names)
    terms = {name: content_terms(name) for name in names if not name.islower()}
    others = [name for name, its in terms.items() if not (its <= own or own <= its)]
    # One word of another name, such as "Marine", is too common to stand for it.
    whole = [name for name in others if not any(terms[name] < terms[n] for n in others)]
    return whole[:MOST_SYNONYMS] if own and len(entities) == 1 else []
