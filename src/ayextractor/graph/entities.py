"""Which mentions of a document are the same entity, and what to call it."""

import re
from collections.abc import Callable, Sequence
from itertools import filterfalse, islice

import numpy as np

from ayextractor.config.ontology import NO_ONTOLOGY, Ontology
from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Claim, Mention
from ayextractor.core.models.graph import DocumentIdentity, Entity
from ayextractor.graph.aliases import cluster_forms
from ayextractor.graph.forms import FormCluster, FormClusters, SurfaceForm, collect_forms, spelling
from ayextractor.graph.name_words import EPITHETS
from ayextractor.graph.names import (
    corporate_parts,
    has_honorific,
    is_acronym,
    normal_words,
    numerals_of,
    spelling_key,
    without_titles,
)
from ayextractor.graph.salience import is_vague
from ayextractor.models.compute.similarity import nearest
from ayextractor.nlp.inflection import COPULAS
from ayextractor.nlp.words import LINKING_WORDS, singular

# A fuller name is preferred to the usual one unless it is rarer than this.
MIN_CANONICAL_SHARE = 0.05
# An acronym is preferred to a full name that is longer than this.
MAX_HANDY_CHARACTERS = 55
MAX_NAMES_TO_COMPARE = 600
NEIGHBOURS = 3
_BIRTH = re.compile(r"\b(?:born|née?)\b")
_YEAR = re.compile(r"\b\d{4}\b")
MAX_LOCAL_SHARE = 0.2


class Entities(Frozen):
    items: list[Entity]
    """The most mentioned first."""
    positions: dict[str, int]
    """For every name and alias, the index of its entity in `items`."""
    identity: DocumentIdentity = DocumentIdentity()

    @property
    def volume(self) -> int:
        return len(self.items)

    def named(self, name: str) -> Entity | None:
        position = self.positions.get(spelling(name))
        return None if position is None else self.items[position]

    def of(self, mention: Mention | None) -> Entity | None:
        """The entity that a mention speaks of; none for a pronoun or a clause."""
        return self.named(mention.name) if mention and not mention.is_literal else None


def normalize_entities(
    claims: Sequence[Claim],
    mentions: Sequence[Mention],
    acronyms: dict[str, str],
    chunk_map: ChunkMap,
    identity: DocumentIdentity,
    same: Sequence[tuple[str, str]] = (),
    ontology: Ontology = NO_ONTOLOGY,
) -> Entities:
    """Join the forms of each entity. `same` adds pairs of names that a judge has confirmed."""
    ends = [end for claim in claims for end in claim.mentions]
    own_names = [
        spelling(name) for name in (identity.name, identity.title, identity.identifier) if name
    ]
    is_spoken_of = any(end.entity_type == "document" and end.name == identity.name for end in ends)
    own_names = own_names if is_spoken_of else []
    forms = collect_forms([*mentions, *ends], [*acronyms, *acronyms.values(), *own_names])
    clusters = cluster_forms(forms, acronyms)
    for name in own_names[1:]:
        if name in clusters and own_names[0] in clusters:
            clusters.join(name, own_names[0])
    _join_confirmed(clusters, same)
    known = {
        normal_words(name): each for each in ontology.names for name in (each.name, *each.aliases)
    }
    first: dict[str, str] = {}
    for form in forms:
        if each := known.get(form.words):
            clusters.join(form.name, first.setdefault(each.name, form.name))

    long_forms = {spelling(long) for long in acronyms.values()}
    name_words = {word for form in forms if form.proper for word in (form.words[0], form.words[-1])}
    # A capital that a term keeps inside a sentence is its own: "a Dutch writer".
    name_words |= {
        word
        for claim in claims
        if (end := claim.object_entity)
        and end.start > claim.evidence.start
        and end.name[:1].isupper()
        for word in normal_words(end.name)[:-1][:1]
    }
    items = []
    for group in clusters.groups():
        if group.count:
            form = _canonical_form(group, long_forms)
            name = form.name
            is_ordinary = any(
                own.name.islower() and own.words[0] == form.words[0] for own in group.forms
            )
            if not form.proper and (is_ordinary or form.words[0] not in name_words):
                name = _lower_first(name)
            is_taken = name in clusters and clusters[name] is not group
            items.append(_entity(group, form, form.name if is_taken else name, chunk_map))
    births, kinds = _births(claims), _own_types(claims, ontology)
    for item in items:
        item.born = next((births[name] for name in item.names if name in births), "")
        item.entity_type = next(filter(None, map(kinds, item.names)), item.entity_type)
        if each := next(
            filter(None, (known.get(normal_words(name)) for name in item.names if known)), None
        ):
            _rename(item, [each.name, *each.aliases])
            item.entity_type, item.proper, item.local = each.type or item.entity_type, True, False
        elif own_names and own_names[0] in item.names:
            _rename(item, own_names)
            item.entity_type = "document"
            item.proper = item.local = item.is_document = True
            identity = identity.model_copy(update={"node_id": item.id})
    items.sort(key=lambda item: (-item.occurrence_count, item.canonical_name))
    positions = {
        name: position
        for position, item in enumerate(items)
        for name in (item.canonical_name, *item.aliases)
    }
    return Entities(items=items, positions=positions, identity=identity)


def _rename(entity: Entity, names: Sequence[str]) -> None:
    entity.aliases = sorted({*entity.names, *names} - {names[0]})
    entity.canonical_name = names[0]


def _own_types(claims: Sequence[Claim], ontology: Ontology) -> Callable[[str], str | None]:
    """The user's type of a name: by its last word, or by what a claim says that it is."""
    nouns = {
        singular(normal_words(noun)[-1]): name
        for name, kind in ontology.types.items()
        for noun in (name, *kind.nouns)
        if normal_words(noun)
    }

    def by_noun(name: str) -> str | None:
        words = normal_words(name) if nouns else ()
        head = next(
            (words[at - 1] for at, word in enumerate(words) if at and word in LINKING_WORDS),
            words[-1] if words else "",
        )
        return nouns.get(singular(head))

    said = {
        spelling(link.source.name): kind
        for claim in claims
        for link in claim.all_links
        if link.verb in COPULAS and not claim.negated and (kind := by_noun(link.target.name))
    }
    return lambda name: said.get(name) or by_noun(name)


def _births(claims: Sequence[Claim]) -> dict[str, str]:
    """By name, the year in which a person is said to be born."""
    return {
        spelling(claim.subject_entity.name): year[0]
        for claim in claims
        if claim.subject_entity and claim.subject_entity.proper and not claim.negated
        if _BIRTH.search(claim.predicate)
        and (year := _YEAR.search(f"{claim.object} {claim.circumstances}"))
    }


def _join_confirmed(clusters: FormClusters, pairs: Sequence[tuple[str, str]]) -> None:
    written = {_lower_first(form.name): form.name for form in clusters.forms}
    for pair in pairs:
        first, second = (name if name in clusters else written.get(name) for name in pair)
        if first is None or second is None or numerals_of(first) != numerals_of(second):
            continue
        if not clusters[first].differs_in_type(clusters[second]):
            clusters.join(first, second)


def _entity(group: FormCluster, canonical: SurfaceForm, name: str, chunk_map: ChunkMap) -> Entity:
    offsets = sorted({mention.start for form in group.forms for mention in form.mentions})
    entity_type = group.entity_type
    if any(form.proper and has_honorific(form.words) for form in group.forms):
        entity_type = "person"
    return Entity(
        id=f"entity_{sha256_hex(name)[:12]}",
        canonical_name=name,
        aliases=sorted(form.name for form in group.forms if form.name != name),
        entity_type=entity_type,
        proper=canonical.proper,
        local=_is_local(group, canonical),
        occurrence_count=len(offsets),
        source_chunk_ids=list(dict.fromkeys(map(chunk_map.id_at, offsets))),
        offsets=offsets,
    )


def _is_local(group: FormCluster, canonical: SurfaceForm) -> bool:
    """A common noun is linked across documents only if nearly always bare, as "insulin" is."""
    votes = sum(mention.local for form in group.forms for mention in form.mentions)
    if " " in canonical.name or canonical.proper:
        return any(mention.local for mention in canonical.mentions)
    return votes > MAX_LOCAL_SHARE * group.count


def _canonical_form(group: FormCluster, long_forms: set[str]) -> SurfaceForm:
    """The form that a reader would look for: written out, full, singular, not all capitals."""
    forms = sorted(group.forms, key=lambda form: form.name)
    is_noun = 2 * sum(len(form.mentions) for form in forms if form.proper) <= group.count
    is_defined = any(form.name in long_forms for form in forms)

    def merit(form: SurfaceForm) -> tuple[int, ...]:
        count = len(form.mentions)
        is_usual = is_defined or count >= MIN_CANONICAL_SHARE * group.count
        core = corporate_parts(without_titles(form.words)).core
        return (
            is_usual,
            len(form.name) <= MAX_HANDY_CHARACTERS,
            not is_acronym(form.name),
            not form.proper if is_noun or is_defined else form.proper,
            form.words[0] not in EPITHETS,
            not (form.name.isupper() and len(core) > 1),
            len(core) if form.proper else 0,
            not _is_plural(form),
            not form.name.isupper(),
            count,
        )

    return max(forms, key=merit) if forms[1:] else forms[0]


def _is_plural(form: SurfaceForm) -> bool:
    if form.proper:
        return is_acronym(form.name) and form.name.endswith("s")
    return singular(form.words[-1]) != form.words[-1]


def _lower_first(name: str) -> str:
    """Undo the capital that a common noun takes at the start of a sentence."""
    return name.lower() if name[1:].islower() and name[1:2].isalpha() else name


def names_to_compare(entities: Entities) -> list[str]:
    """The most mentioned names: those worth embedding to look for further aliases."""
    names = (item.canonical_name for item in entities.items)
    return list(islice(filterfalse(is_vague, names), MAX_NAMES_TO_COMPARE))


def propose_pairs(
    names: Sequence[str], vectors: np.ndarray, threshold: float, backend: str = "sklearn"
) -> list[tuple[str, str]]:
    """Pair each name with its nearest neighbours by cosine, the closest pairs first.

    Look-alikes are as close as aliases, so a judge has to confirm every pair.
    """
    neighbours, cosines = nearest(vectors, vectors, NEIGHBOURS + 1, backend)
    pairs: dict[tuple[str, str], float] = {}
    for row, rank in np.argwhere(cosines >= threshold):
        first, second = sorted((names[row], names[neighbours[row, rank]]))
        if first != second and numerals_of(first) == numerals_of(second):
            pairs[first, second] = float(cosines[row, rank])
    return sorted(pairs, key=lambda pair: (-pairs[pair], pair))


def confirm_pairs(pairs: Sequence[tuple[str, str]], entities: Entities) -> list[tuple[str, str]]:
    """Keep the pairs that are two spellings of one name, such as "tumour" and "tumor"."""
    return [pair for pair in pairs if _are_spellings(*map(entities.named, pair))]


def _are_spellings(first: Entity | None, second: Entity | None) -> bool:
    if first is None or second is None or first.proper != second.proper:
        return False
    # One letter tells two people or two towns apart: Stephen and Stefen, Moor and Moore.
    if first.proper and {first.entity_type, second.entity_type} & {"person", "location"}:
        return False
    return spelling_key(first.canonical_name) == spelling_key(second.canonical_name)
