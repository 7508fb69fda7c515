"""What a name can be taken to mean, and which meanings are one entity.

All members that are named alike share one sense, so the work of linking depends on how many ways
there are to name something, and not on how many documents do.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, islice

from ayextractor.core.hashing import typed_id
from ayextractor.core.models.base import Frozen
from ayextractor.core.models.graph import Entity
from ayextractor.graph.forms import EXCLUSIVE_TYPES
from ayextractor.graph.name_words import EPITHETS, HONORIFICS
from ayextractor.graph.names import (
    Words,
    corporate_parts,
    is_acronym,
    normal_words,
    spelling_key,
    without_titles,
)
from ayextractor.graph.vague_words import is_everyday
from ayextractor.library.decisions import Decision

FULL, NAME, NOUN, ACRONYM = "full", "name", "noun", "acronym"
COMPANY_SIZE = 40
NAME_WEIGHT, TERM_WEIGHT = 2, 1

Company = Mapping[str, int]
"""What else a document speaks of: the keys of its main entities, each with a weight."""


class Sense(Frozen):
    key: str
    kind: str
    """FULL for several words. For one word: NOUN, ACRONYM, a steady entity type, or else NAME."""
    ties: list[str]
    """Senses that have a tie in common are one entity."""
    aliases: list[str] = []
    short_forms: list[str] = []
    """The aliases that might stand for anything, such as a surname or initials."""
    decided: bool = False
    """Whether a person has set it apart, so that no rule joins it to another."""

    @cached_property
    def id(self) -> str:
        return typed_id("sense", self)

    @property
    def doubtful_keys(self) -> list[str]:
        return [] if self.decided else [self.key, *self.short_forms]


def name_key(name: str, *, proper: bool = True) -> str:
    """What the spellings of a name have in common. One word keeps its ending: Will is not Wills."""
    words = _core(name)
    if proper and len(words) == 1:
        return words[0]
    return spelling_key(" ".join(words)) or name.casefold()


class Rulings:
    """People's decisions about identity, by the names that they concern."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self.by_key: dict[str, list[Decision]] = {}
        for decision in decisions:
            if decision.action != "classify":
                for key in {key for name in decision.names for key in lookup_keys(name)}:
                    self.by_key.setdefault(key, []).append(decision)

    def apply(self, sense: Sense, document_id: str) -> Sense:
        for decision in self.by_key.get(sense.key, ()):
            if decision.documents and document_id not in decision.documents:
                continue
            tie = typed_id("~decision", decision)
            if decision.action == "split":
                sense = Sense(key=sense.key, kind=sense.kind, ties=[tie], decided=True)
            else:
                sense = Sense(**{**sense.model_dump(), "ties": sorted({*sense.ties, tie})})
        return sense


def lookup_keys(name: str) -> list[str]:
    """The keys that a name may have, as a person does not say whether it is a common noun."""
    return list(dict.fromkeys((name_key(name), name_key(name, proper=False))))


def sense_of(member: Entity) -> Sense:
    key, kind = name_key(member.canonical_name, proper=member.proper), _kind(member)
    ties = {key if kind == FULL else f"{key}/{kind}"}
    aliases, short_forms = set(), set()
    for alias in member.aliases:
        other = name_key(alias, proper=member.proper or is_acronym(alias))
        if other == key:
            continue
        aliases.add(other)
        if is_acronym(alias) or _is_shortened(alias, member):
            short_forms.add(other)
        elif len(_core(alias)) > 1:
            ties.add(other)
        elif kind == FULL:
            short_forms.add(other)
        else:
            ties.add(f"{other}/{kind}")
    return Sense(
        key=key,
        kind=kind,
        ties=sorted(ties),
        aliases=sorted(aliases),
        short_forms=sorted(short_forms),
    )


def company_of(members: Sequence[Entity]) -> Company:
    telling = [
        m
        for m in members
        if m.proper or (" " in m.canonical_name and not is_everyday(m.canonical_name))
    ]
    telling.sort(key=lambda member: (-member.occurrence_count, member.canonical_name))
    return {
        name_key(member.canonical_name, proper=member.proper): NAME_WEIGHT
        if member.proper
        else TERM_WEIGHT
        for member in reversed(telling[:COMPANY_SIZE])
    }


def settle_name(
    word: str, senses: Sequence[Sense], company: Callable[[Sequence[Sense]], Company]
) -> Iterator[tuple[Sense, Sense]]:
    """The pairs to join among the senses that have a name as their own, or are shortened to it.

    A word alone proves little. Jordan the person and Jordan the country, or SHA and the Selwick
    Harbour Authority, are joined only if their documents have another name or two terms in common.
    """
    kinds: defaultdict[str, list[Sense]] = defaultdict(list)
    long_forms: defaultdict[str, list[Sense]] = defaultdict(list)
    for sense in sorted(senses, key=lambda sense: sense.id):
        if sense.key == word and not sense.decided:
            kinds[sense.kind].append(sense)
        elif word in sense.short_forms:
            long_forms[sense.key].append(sense)

    def related(first: Sequence[Sense], second: Sequence[Sense]) -> bool:
        one, other = company(first), company(second)
        shared = (one.keys() & other.keys()) - {word}
        return sum(min(one[key], other[key]) for key in shared) >= NAME_WEIGHT

    typed = [kind for kind in sorted(kinds) if kind in EXCLUSIVE_TYPES]
    for first, second in combinations(sorted(kinds), 2):
        is_only_type = len(typed) == 1 and {first, second} == {NAME, *typed}
        if is_only_type or related(kinds[first], kinds[second]):
            yield kinds[first][0], kinds[second][0]

    if names := [sense for kind in sorted(kinds) if kind != NOUN for sense in kinds[kind]]:
        fitting = (group for _, group in sorted(long_forms.items()) if related(names, group))
        if len(meant := list(islice(fitting, 2))) == 1:
            for kind in sorted(kinds.keys() - {NOUN}):
                if related(kinds[kind], meant[0]):
                    yield kinds[kind][0], meant[0][0]


def _is_shortened(alias: str, member: Entity) -> bool:
    """Whether it only leaves something out, as Mr. Smith, J. Smith or the Harbour Authority do."""

    def telling(name: str) -> set[str]:
        return {word for word in without_titles(_core(name)) if len(word) > 1 or word.isdigit()}

    own = telling(alias)
    others = map(telling, member.aliases)
    return own <= telling(member.canonical_name) or any(own < other for other in others)


def _kind(member: Entity) -> str:
    if len(_core(member.canonical_name)) != 1:
        return FULL
    if is_acronym(member.canonical_name):
        return ACRONYM
    if not member.proper:
        return NOUN
    return member.entity_type if member.steady_type else NAME


def _core(name: str) -> Words:
    """A name without legal form, and without a title unless that tells Mr from Mrs Cratchit."""
    words = corporate_parts(normal_words(name)).core if normal_words(name) else ()
    while len(words) > 2 and (words[0] in HONORIFICS or words[0] in EPITHETS):
        words = words[1:]
    return words
