"""Turning what a person asks for into a decision that names entities as the documents do."""

from collections.abc import Collection, Sequence

from ayextractor.core.errors import ConfigurationError
from ayextractor.graph.entity_linking import entity_key, lookup_keys
from ayextractor.library.corpus_reader import Use, entities_named, uses_of
from ayextractor.library.database import Database
from ayextractor.library.decisions import TOPIC_LEVELS, EntityDecision
from ayextractor.library.lookup import NotInLibrary, find_entities


def merge(db: Database, names: Sequence[str]) -> EntityDecision:
    entities = {entity_id for name in names for entity_id in find_entities(db, name)}
    if len(entities) < 2:
        raise ConfigurationError(f"{' and '.join(names)}: that is one entity already")
    return EntityDecision(action="merge", **_naming(db, entities))


def split(db: Database, name: str, documents: Collection[str]) -> EntityDecision:
    found = uses_of(db, find_entities(db, name)).values()
    keys = lookup_keys(name)

    def part_of(uses: list[Use]) -> list[Use]:
        inside = [use for use in uses if use.document_id in documents]
        named = [use for use in (inside if documents else uses) if entity_key(use.member) in keys]
        # A document may know it by another name, or after a merge by several.
        callers = {use.document_id for use in named}
        return named + [use for use in inside if use.document_id not in callers]

    meant = [part_of(uses) for uses in found]
    if not any(meant):
        raise NotInLibrary(
            f"no entity goes by {name!r} in those documents"
            if documents
            else f"{name!r} is only an alias inside documents",
            fix="name with --document those that mean something else by it",
        )
    if all(len(part) in (0, len(uses)) for part, uses in zip(meant, found, strict=True)):
        raise ConfigurationError(
            f"that would leave nothing of {name!r} behind",
            fix="name with --document only those that mean something else by it",
        )
    uses = [use for part in meant for use in part]
    return EntityDecision(action="split", names=_names(uses), documents=sorted(documents))


def classify(db: Database, name: str, topic: str) -> EntityDecision:
    path = [part.strip() for part in topic.split(">")]
    if not all(path) or len(path) > TOPIC_LEVELS:
        raise ConfigurationError(
            f"{topic!r} is no topic", fix="write up to three levels, as in 'Transport > Ferries'"
        )
    return EntityDecision(action="classify", topic=path, **_naming(db, find_entities(db, name)))


def _naming(db: Database, entities: Collection[str]) -> dict[str, list[str]]:
    """Describe an entity by its names, and by its documents only if it has a namesake."""
    uses = [use for group in uses_of(db, entities).values() for use in group]
    names = _names(uses)
    has_namesake = any(set(entities_named(db, name)) - set(entities) for name in names)
    documents = sorted({use.document_id for use in uses}) if has_namesake else []
    return {"names": names, "documents": documents}


def _names(uses: Sequence[Use]) -> list[str]:
    return sorted({use.member.canonical_name for use in uses})
