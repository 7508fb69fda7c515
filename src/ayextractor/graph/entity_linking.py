"""Entity linking across documents.

A *member* is an entity of one document. Members with the same names and type share a *sense*, and
senses with a linking key (a *tie*) in common are one entity. So the work grows with the number of
ways to name something, and not with the number of documents.
"""

import re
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
from ayextractor.graph.salience import is_vague

FULL, NAME, NOUN, ACRONYM = "full", "name", "noun", "acronym"
_CODE = re.compile(r"[A-Z]{2,}[ ./–-]?\w{0,4}\d[\w./–-]*|10\.\d{4,}/\S+")
MOST_CO_MENTIONS = 40
NAME_WEIGHT, TERM_WEIGHT = 2, 1

CoMentions = Mapping[str, int]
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
    home: str = ""
    """The hash of the one document in which the name has this meaning."""
    born: str = ""
    without_initial: str = ""
    """The key of a person's name without its middle initial."""
    decided: bool = False
    """Whether the user has set it apart, so that no rule joins it to another."""

    @cached_property
    def id(self) -> str:
        return typed_id("sense", self)

    @property
    def doubtful_keys(self) -> list[str]:
        return [] if self.decided else [*([] if self.home else [self.key]), *self.short_forms]


def name_key(name: str, *, proper: bool = True) -> str:
    """What the spellings of a name have in common. One word keeps its ending: Will is not Wills."""
    return lookup_keys(name)[0 if proper else -1]


def lookup_keys(name: str) -> list[str]:
    """A typed name's key as a proper name, and then as a common noun if that differs."""
    words = _core(name)
    common = spelling_key(" ".join(words)) or name.casefold()
    return list(dict.fromkeys([*words, common])) if len(words) == 1 else [common]


def entity_key(member: Entity) -> str:
    return name_key(member.canonical_name, proper=member.proper)


def sense_of(member: Entity, digest: str) -> Sense:
    """`digest` is the hash of the member's document."""
    key, kind = entity_key(member), _kind(member)
    if member.local:
        return _local_sense(member, digest)
    ties = {"/".join(filter(None, (key, "" if kind == FULL else kind, member.born)))}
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
    words = _core(member.canonical_name)
    spelled_out = [word for word in words if len(word) > 1]
    has_initial = 2 <= len(spelled_out) < len(words) and len(words[0]) > 1 and len(words[-1]) > 1
    plain = (
        {name_key(" ".join(spelled_out))}
        if has_initial and member.entity_type == "person"
        else set()
    )
    return Sense(
        key=key,
        kind=kind,
        ties=sorted(ties),
        aliases=sorted(aliases | plain),
        short_forms=sorted(short_forms | plain),
        born=member.born,
        without_initial=min(plain, default=""),
    )


def _local_sense(member: Entity, digest: str) -> Sense:
    """A document itself is known elsewhere by its identifier, and perhaps by its title."""
    key = entity_key(member)
    others = {name_key(name, proper=member.proper): name for name in member.names}
    codes = [
        other for other, name in others.items() if member.is_document and _CODE.fullmatch(name)
    ]
    return Sense(
        key=key,
        kind=_kind(member),
        ties=sorted([f"{key}@{digest}", *codes]),
        aliases=sorted(others.keys() - {key}),
        short_forms=sorted(others) if member.is_document else [],
        home=digest,
    )


def co_mentions_of(members: Sequence[Entity]) -> CoMentions:
    distinctive = [
        m
        for m in members
        if not m.local
        and (m.proper or (" " in m.canonical_name and not is_vague(m.canonical_name)))
    ]
    distinctive.sort(key=lambda member: (-member.occurrence_count, member.canonical_name))
    return {
        entity_key(member): NAME_WEIGHT if member.proper else TERM_WEIGHT
        for member in reversed(distinctive[:MOST_CO_MENTIONS])
    }


def settle_name(
    word: str, senses: Sequence[Sense], co_mentions: Callable[[Sequence[Sense]], CoMentions]
) -> Iterator[tuple[Sense, Sense]]:
    """The pairs to join among the senses that have a name as their own, or are shortened to it.

    A word alone proves little. Jordan the person and Jordan the country, or SHA and the Selwick
    Harbour Authority, are joined only if their documents have another name or two terms in common.
    """
    kinds: defaultdict[str, list[Sense]] = defaultdict(list)
    long_forms: defaultdict[str, list[Sense]] = defaultdict(list)
    for sense in sorted(senses, key=lambda sense: sense.id):
        if sense.key == word and not (sense.decided or sense.home):
            kinds[sense.kind + sense.born].append(sense)
        elif word in sense.short_forms:
            long_forms[sense.key + sense.born + sense.home].append(sense)

    def related(first: Sequence[Sense], second: Sequence[Sense]) -> bool:
        one, other = co_mentions(first), co_mentions(second)
        shared = (one.keys() & other.keys()) - {word}
        return sum(min(one[key], other[key]) for key in shared) >= NAME_WEIGHT

    def agree(first: Sequence[Sense], second: Sequence[Sense]) -> bool:
        return len({first[0].born, second[0].born} - {""}) < 2

    dated = [kind for kind in sorted(kinds) if kinds[kind][0].born]
    undated = sorted(kinds.keys() - dated)
    for kind in undated if dated else ():
        # Namesakes with two years of birth stay apart, so one with none joins one of them at most.
        fitting = (
            dated
            if kinds[kind][0].kind == kinds[dated[0]][0].kind and not dated[1:]
            else [other for other in dated if related(kinds[kind], kinds[other])]
        )
        if len(fitting) == 1:
            yield kinds[kind][0], kinds[fitting[0]][0]
    typed = [kind for kind in sorted(kinds) if kind in EXCLUSIVE_TYPES]
    for first, second in combinations(undated, 2):
        is_only_type = len(typed) == 1 and {first, second} == {NAME, *typed}
        if is_only_type or related(kinds[first], kinds[second]):
            yield kinds[first][0], kinds[second][0]

    named = [kinds[kind] for kind in sorted(kinds) if kind != NOUN]
    for own in named:
        groups = (group for _, group in sorted(long_forms.items()) if agree(own, group))
        meant = list(
            islice((g for g in groups if g[0].without_initial == word or related(own, g)), 2)
        )
        if len(meant) == 1 and (meant[0][0].born or not dated[1:]):
            yield own[0], meant[0][0]


def _is_shortened(alias: str, member: Entity) -> bool:
    """Whether an alias only omits words, as Mr. Smith, J. Smith or the Harbour Authority do."""

    def distinctive(name: str) -> set[str]:
        return {word for word in without_titles(_core(name)) if len(word) > 1 or word.isdigit()}

    own = distinctive(alias)
    others = map(distinctive, member.aliases)
    return own <= distinctive(member.canonical_name) or any(own < other for other in others)


def _kind(member: Entity) -> str:
    if len(_core(member.canonical_name)) != 1:
        return FULL
    if is_acronym(member.canonical_name):
        return ACRONYM
    if not member.proper:
        return NOUN
    return member.entity_type if member.steady_type else NAME


def _core(name: str) -> Words:
    """A name without legal form, and without a title unless that tells Mr from Mrs Byrne."""
    words = corporate_parts(normal_words(name)).core if normal_words(name) else ()
    while len(words) > 2 and (words[0] in HONORIFICS or words[0] in EPITHETS):
        words = words[1:]
    return words
