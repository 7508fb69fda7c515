"""`ontology.toml` in a library: the user's own entity types, relations and known names."""

import tomllib
from functools import lru_cache
from typing import Annotated, Self

from pydantic import StringConstraints, ValidationError, model_validator

from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import ENTITY_TYPES, LITERAL_TYPES
from ayextractor.core.validation import first_problem

ONTOLOGY_FILE = "ontology.toml"

Label = Annotated[str, StringConstraints(pattern=r"^[^\W\d]\w*$", to_lower=True)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class OwnType(Frozen):
    description: str = ""
    nouns: list[Words] = []
    """What such a thing is called: a name that is a "ferry" or a "tug" is a vessel."""


class OwnRelation(Frozen):
    description: str = ""
    verbs: list[Words] = []
    """In dictionary form: "moor at"."""
    inverse_verbs: list[Words] = []
    """Those whose subject is the relation's target."""


class KnownName(Frozen):
    name: Words
    type: Label | None = None
    aliases: list[Words] = []


class Ontology(Frozen):
    types: dict[Label, OwnType] = {}
    relations: dict[Label, OwnRelation] = {}
    names: list[KnownName] = []

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if reserved := sorted(self.types.keys() & LITERAL_TYPES):
            raise ValueError(f"the type {reserved[0]!r} is reserved for the graph's third layer")
        owners: dict[str, str] = {}
        for known in self.names:
            if known.type not in (None, *ENTITY_TYPES, *self.types):
                raise ValueError(f"{known.name!r} has a type that no [types.{known.type}] declares")
            for name in (known.name, *known.aliases):
                if owners.setdefault(name, known.name) != known.name:
                    raise ValueError(f"{name!r} names both {owners[name]!r} and {known.name!r}")
        return self

    @property
    def spellings(self) -> list[str]:
        return [name for known in self.names for name in (known.name, *known.aliases)]

    @property
    def verbs(self) -> dict[str, tuple[str, bool]]:
        """For each verb, its relation and whether its subject is the relation's target."""
        return {
            verb.lower(): (name, swap)
            for name, relation in self.relations.items()
            for verbs, swap in ((relation.verbs, False), (relation.inverse_verbs, True))
            for verb in verbs
        }


NO_ONTOLOGY = Ontology()


@lru_cache(maxsize=8)
def parse_ontology(text: str) -> Ontology:
    """Raises ValueError, which says what is wrong and where."""
    try:
        return Ontology.model_validate(tomllib.loads(text))
    except ValidationError as error:
        raise ValueError(first_problem(error)) from None


class OntologyConfig(Frozen):
    """The config of a step that the ontology guides."""

    ontology: str = ""

    @property
    def own(self) -> Ontology:
        return parse_ontology(self.ontology)
