"""Which mentions of a document are the same entity, and what to call it."""

from collections.abc import Sequence
from itertools import filterfalse, islice

import numpy as np

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.hashing import sha256_hex
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.claims import Claim, Mention
from ayextractor.core.models.graph import Entity
from ayextractor.core.models.triplets import EntityNormalization
from ayextractor.graph.aliases import group_forms
from ayextractor.graph.forms import Form, Group, Grouping, collect_forms, spelling
from ayextractor.graph.name_words import EPITHETS
from ayextractor.graph.names import (
    corporate_parts,
    has_honorific,
    is_acronym,
    normal_words,
    numbers_in,
    singular,
    spelling_key,
    without_titles,
)
from ayextractor.graph.vague_words import is_everyday
from ayextractor.models.compute.similarity import nearest

# A fuller name is preferred to the usual one unless it is rarer than this.
MIN_CANONICAL_SHARE = 0.05
# Readers know what has a longer name than this by its acronym.
MAX_HANDY_CHARACTERS = 55
MAX_NAMES_TO_COMPARE = 600
NEIGHBOURS = 3


class Entities(Frozen):
    items: list[Entity]
    """The most mentioned first."""
    positions: dict[str, int]
    """For every name and alias, the index of its entity in `items`."""

    @property
    def volume(self) -> int:
        return len(self.items)

    def named(self, name: str) -> Entity | None:
        position = self.positions.get(spelling(name))
        return None if position is None else self.items[position]

    def of(self, mention: Mention | None) -> Entity | None:
        """The entity that a mention speaks of; none for a pronoun or a clause."""
        return self.named(mention.name) if mention else None

    def normalizations(self) -> list[EntityNormalization]:
        fields = set(EntityNormalization.model_fields)
        return [EntityNormalization(**item.model_dump(include=fields)) for item in self.items]


def normalize_entities(
    claims: Sequence[Claim],
    mentions: Sequence[Mention],
    acronyms: dict[str, str],
    chunk_map: ChunkMap,
    same: Sequence[tuple[str, str]] = (),
) -> Entities:
    """Join the forms of each entity. `same` adds pairs of names that a judge has confirmed."""
    ends = [end for c in claims for end in (c.subject_entity, c.object_entity) if end is not None]
    forms = collect_forms([*mentions, *ends], [*acronyms, *acronyms.values()])
    grouping = group_forms(forms, acronyms)
    _join_confirmed(grouping, same)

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
    for group in grouping.groups():
        if group.count:
            form = _canonical_form(group, long_forms)
            name = form.name
            is_ordinary = any(
                own.name.islower() and own.words[0] == form.words[0] for own in group.forms
            )
            if not form.proper and (is_ordinary or form.words[0] not in name_words):
                name = _lower_first(name)
            is_taken = name in grouping and grouping[name] is not group
            items.append(_entity(group, form, form.name if is_taken else name, chunk_map))
    items.sort(key=lambda item: (-item.occurrence_count, item.canonical_name))
    positions = {
        name: position
        for position, item in enumerate(items)
        for name in (item.canonical_name, *item.aliases)
    }
    return Entities(items=items, positions=positions)


def _join_confirmed(grouping: Grouping, pairs: Sequence[tuple[str, str]]) -> None:
    written = {_lower_first(form.name): form.name for form in grouping.forms}
    for pair in pairs:
        first, second = (name if name in grouping else written.get(name) for name in pair)
        if first is None or second is None or numbers_in(first) != numbers_in(second):
            continue
        if not grouping[first].differs_in_type(grouping[second]):
            grouping.join(first, second)


def _entity(group: Group, canonical: Form, name: str, chunk_map: ChunkMap) -> Entity:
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
        occurrence_count=len(offsets),
        source_chunk_ids=list(dict.fromkeys(map(chunk_map.id_at, offsets))),
        offsets=offsets,
    )


def _canonical_form(group: Group, long_forms: set[str]) -> Form:
    """The form that a reader would look for: written out, full, singular and not shouted."""
    forms = sorted(group.forms, key=lambda form: form.name)
    is_noun = 2 * sum(len(form.mentions) for form in forms if form.proper) <= group.count
    is_defined = any(form.name in long_forms for form in forms)

    def merit(form: Form) -> tuple[int, ...]:
        count = len(form.mentions)
        is_usual = is_defined or count >= MIN_CANONICAL_SHARE * group.count
        core = corporate_parts(without_titles(form.words)).core
        return (
            is_usual,
            len(form.name) <= MAX_HANDY_CHARACTERS,
            not is_acronym(form.name),
            not form.proper if is_noun or is_defined else form.proper,
            form.words[0] not in EPITHETS,
            not form.proper and "s" in form.words,  # "Holt's nephew" before "nephew"
            not (form.name.isupper() and len(core) > 1),
            len(core) if form.proper else 0,
            not _is_plural(form),
            not form.name.isupper(),
            count,
        )

    return max(forms, key=merit) if forms[1:] else forms[0]


def _is_plural(form: Form) -> bool:
    if form.proper:
        return is_acronym(form.name) and form.name.endswith("s")
    return singular(form.words[-1]) != form.words[-1]


def _lower_first(name: str) -> str:
    """Undo the capital that a common noun takes at the start of a sentence."""
    return name.lower() if name[1:].islower() and name[1:2].isalpha() else name


def names_to_compare(entities: Entities) -> list[str]:
    """The most mentioned names: those worth embedding to look for further aliases."""
    names = (item.canonical_name for item in entities.items)
    return list(islice(filterfalse(is_everyday, names), MAX_NAMES_TO_COMPARE))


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
        if first != second and numbers_in(first) == numbers_in(second):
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
