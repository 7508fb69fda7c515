"""Which relation each verb of a document states, and in which direction."""

from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from ayextractor.config.ontology import NO_ONTOLOGY, Ontology
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Claim
from ayextractor.graph.taxonomy import DEFAULT_RELATION_TAXONOMY, FALLBACK_RELATION
from ayextractor.nlp.inflection import COPULAS, active_of, plain_verb, relation_name
from ayextractor.nlp.lexicon import word_set
from ayextractor.nlp.words import lower_words

_ENGLISH = word_set("the of and to is was with that for it by are")
_FRENCH = word_set("le la les de des du et est un une que qui dans il à")

_TAXONOMY_VERBS = {
    verb: (name, swap)
    for name, relation in DEFAULT_RELATION_TAXONOMY.items()
    for verbs, swap in ((relation.forms, False), (relation.inverse_forms, True))
    for verb in verbs
}


class Relations(Frozen):
    verbs: dict[str, tuple[str, bool]]
    """For each verb, its relation and whether the claim's subject is the relation's target."""

    @property
    def volume(self) -> int:
        return len({name for name, _ in self.verbs.values()})

    def of(self, verb: str) -> tuple[str, bool]:
        return self.verbs.get(plain_verb(verb), (FALLBACK_RELATION, False))


def verb_of(claim: Claim) -> str:
    return plain_verb(claim.verb or claim.predicate)


def _verbs_of(claim: Claim) -> set[str]:
    return {verb_of(claim), *(plain_verb(link.verb) for link in claim.links)}


def normalize_relations(
    claims: Sequence[Claim],
    extensible: bool,
    known: Mapping[str, tuple[str, bool]] = MappingProxyType({}),
    ontology: Ontology = NO_ONTOLOGY,
) -> Relations:
    """Map each verb by the ontology, the taxonomy or `known`, or else to a relation of its own."""
    used = {COPULAS[0], *(verb for claim in claims for verb in _verbs_of(claim))}
    given = ontology.verbs
    lexicon = {*used, *_TAXONOMY_VERBS, *given}
    english = _english_verbs(claims)
    verbs = {}
    for verb in sorted(filter(None, used)):
        active = active_of(verb, lexicon)
        own = relation_name(active or verb, verb in english), active is not None
        name, swap = (
            _listed(verb, active, given)
            or _listed(verb, active, _TAXONOMY_VERBS)
            or known.get(verb)
            or own
        )
        is_allowed = extensible or name in DEFAULT_RELATION_TAXONOMY or name in ontology.relations
        verbs[verb] = (name, swap) if is_allowed else (FALLBACK_RELATION, False)
    return Relations(verbs=verbs)


def unmapped_verbs(claims: Sequence[Claim]) -> list[str]:
    """The verbs between two entities that the taxonomy lacks, the commonest first."""
    counts = Counter(verb_of(c) for c in claims if c.subject_entity and c.object_entity)
    unmapped = [
        v for v in counts if v and not _listed(v, active_of(v, _TAXONOMY_VERBS), _TAXONOMY_VERBS)
    ]
    return sorted(unmapped, key=lambda verb: (-counts[verb], verb))


def _listed(
    verb: str, active: str | None, verbs: Mapping[str, tuple[str, bool]]
) -> tuple[str, bool] | None:
    if verb in verbs or active is None or active not in verbs:
        return verbs.get(verb)
    name, swap = verbs[active]
    return name, not swap


def _english_verbs(claims: Sequence[Claim]) -> set[str]:
    """The verbs that stand in English sentences. The whole document decides for terse ones."""
    leads: Counter[str] = Counter()
    for claim in claims:
        words = set(lower_words(claim.evidence.quote))
        for verb in _verbs_of(claim):
            leads[verb] += len(words & _ENGLISH) - len(words & _FRENCH)
    overall = leads.total()
    return {verb for verb, lead in leads.items() if (lead or overall) >= 0}
