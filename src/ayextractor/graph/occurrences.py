"""Finds the places where a concept stands in the text without being the end of a claim."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from ayextractor.core.chunk_map import ChunkMap
from ayextractor.core.models.documents import ExtractionResult
from ayextractor.core.models.graph import Entity
from ayextractor.graph.forms import spelling
from ayextractor.graph.names import Words
from ayextractor.nlp.lexicon import word_set
from ayextractor.nlp.words import WORD, singular

# A word that is this seldom the end of a claim is mostly no noun: "will", "cold", "est".
MIN_NOUN_SHARE = 1 / 6
MIN_TERM_SHARE = 1 / 12

_INSIDE_A_PHRASE = re.compile(r"[\w\s'’-]+")
# After one of these, a word such as "report" or "marche" is a verb.
_BEFORE_A_VERB = word_set(
    "to i you he she it we they who not will would can could may might must shall should "
    "je tu il elle on nous vous ils elles qui ne se"
)


def with_every_occurrence(
    entities: Sequence[Entity], document: ExtractionResult, chunk_map: ChunkMap
) -> list[Entity]:
    """Complete the places and the aliases of common nouns, as those of names already are."""
    phrases: dict[Words, str] = {}
    for entity in entities:
        for name in (entity.canonical_name, *entity.aliases):
            if not entity.proper and not name.isupper():
                phrases.setdefault(
                    tuple(_singular(word[0]) for word in WORD.finditer(name)), entity.id
                )
    found: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for entity_id, offset, written in _matches(phrases, document):
        found[entity_id][offset] = written

    taken = {name for entity in entities for name in (entity.canonical_name, *entity.aliases)}
    return [_completed(entity, found[entity.id], taken, chunk_map) for entity in entities]


def _completed(
    entity: Entity, places: Mapping[int, str], taken: set[str], chunk_map: ChunkMap
) -> Entity:
    share = MIN_TERM_SHARE if " " in entity.canonical_name else MIN_NOUN_SHARE
    offsets = sorted({*entity.offsets, *places})
    if offsets == entity.offsets or entity.occurrence_count < share * len(places):
        return entity
    forms = {spelling(written) for written in places.values() if written.islower()} - taken
    update = {
        "offsets": offsets,
        "occurrence_count": len(offsets),
        "aliases": sorted({*entity.aliases, *forms}),
        "source_chunk_ids": list(dict.fromkeys(map(chunk_map.id_at, offsets))),
    }
    return entity.model_copy(update=update)


@lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    """Accents stay, or "élevé" would be an occurrence of "élève"."""
    return singular(word.casefold())


def _matches(
    phrases: Mapping[Words, str], document: ExtractionResult
) -> Iterator[tuple[str, int, str]]:
    """Each phrase in the prose, unless it merely ends a longer one, as "failure" does."""
    text = document.enriched_text
    lengths = defaultdict(set)
    for phrase in filter(None, phrases):
        lengths[phrase[0]].add(len(phrase))
    longest_first = {first: sorted(sizes, reverse=True) for first, sizes in lengths.items()}
    for block in (block for block in document.blocks if block.is_prose):
        words = list(WORD.finditer(text, block.start, block.end))
        keys = tuple(_singular(word[0]) for word in words)
        ends = set()
        for first, key in enumerate(keys):
            for size in longest_first.get(key, ()):
                after = first + size
                if after > len(keys) or after in ends or keys[first:after] not in phrases:
                    continue
                written = text[words[first].start() : words[after - 1].end()]
                is_verb = first and words[first - 1][0].lower() in _BEFORE_A_VERB
                if size == 1 and (is_verb or written.istitle()):
                    continue
                if _INSIDE_A_PHRASE.fullmatch(written):
                    ends.add(after)
                    yield phrases[keys[first:after]], words[first].start(), written
