"""Joins a short name to the one fuller name of the document that it fits."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from ayextractor.graph.forms import FormCluster, FormClusters, SurfaceForm
from ayextractor.graph.name_words import (
    DEPENDANT_TITLES,
    EPITHETS,
    NAME_PARTICLES,
    NICKNAMES,
    PLACE_WORDS,
    PLACES_THAT_ARE_SURNAMES,
    TRADE_WORDS,
    WIFE_TITLES,
)
from ayextractor.graph.names import (
    NameParts,
    Words,
    corporate_parts,
    has_honorific,
    is_number,
    personal_parts,
    without_titles,
)
from ayextractor.nlp.english import ENGLISH
from ayextractor.nlp.known_names import GIVEN_NAMES, PLACES
from ayextractor.nlp.words import LINKING_WORDS

MAX_PERSONAL_WORDS = 4
# A word that this many names share identifies none of them.
MAX_NAMESAKES = 40
# A fuller name is the only fit if its rivals are this much rarer: they are mostly misparses.
DOMINANCE = 5
# People share names, so a short one has to stand this close to the full one, in characters.
GIVEN_NAME_REACH = 4000
SURNAME_REACH = 12_000
# A person who is named in full this often is known by the surname anywhere in the text.
MIN_MENTIONS_TO_BE_KNOWN = 3
# A tagger takes some surnames for places, but not nearly every time.
MIN_PERSON_SHARE = 0.25
MIN_MENTIONS_TO_TRUST_A_TYPE = 3


@dataclass(frozen=True)
class _ParsedName:
    parts: NameParts
    form: SurfaceForm
    personal: bool


def join_short_names(clusters: FormClusters) -> None:
    """Take the names from the fullest to the shortest, so that each meets finished clusters."""
    fuller: defaultdict[Words, list[_ParsedName]] = defaultdict(list)
    nouns = {form.words for form in clusters.forms if not form.proper}
    for name in sorted(_distinct_names(clusters), key=lambda n: n.parts.detail, reverse=True):
        core = name.parts.core
        namesakes = fuller[core if len(core) == 1 else _initial_and_surname(core)]
        namesakes = namesakes + fuller[core] if len(core) > 1 else namesakes
        is_common_word = not name.personal and len(core) == 1 and name.form.words in nouns
        if len(namesakes) <= MAX_NAMESAKES and not is_common_word:
            fit = _only_fit(name, namesakes, clusters)
            if fit is not None:
                clusters.join(name.form.name, fit.forms[0].name)
        for key in _keys(core):
            if len(fuller[key]) <= MAX_NAMESAKES:
                fuller[key].append(name)


def _keys(core: Words) -> list[Words]:
    """The ways in which a shorter name may find this one."""
    keys = [core[:1], core[-1:], core[:2], core[-2:], _initial_and_surname(core)]
    return list(dict.fromkeys(filter(None, keys)))


def _initial_and_surname(core: Words) -> Words:
    return NICKNAMES.get(core[0], core[0])[0], core[-1]


def _distinct_names(clusters: FormClusters) -> list[_ParsedName]:
    """Take names apart, and join those that differ only in "Corp." or "Corporation", or "old"."""
    proper = [form for form in clusters.forms if form.proper]
    people = {form.words for form in proper if clusters[form.name].entity_type == "person"}
    people |= {form.words for form in proper if _looks_personal(form.words, people)}
    people |= {without_titles(form.words) for form in proper if has_honorific(form.words)}
    names: dict[NameParts, _ParsedName] = {}
    for form in proper:
        words = form.words
        has_epithet = words[0] in EPITHETS and form.name[0].islower()
        personal = has_epithet or words in people or without_titles(words) in people
        parts = corporate_parts(words)
        if personal and not parts.legal_form:
            parts = personal_parts(words)
        first = names.setdefault(parts, _ParsedName(parts, form, personal and not parts.legal_form))
        clusters.join(form.name, first.form.name)
    return list(names.values())


def _looks_personal(words: Words, people: set[Words]) -> bool:
    """Whether a name is a person's by its shape, whatever the tagger made of it."""
    has_shape = words[0] in GIVEN_NAMES or not {"van", "von"}.isdisjoint(words[1:-1])
    ends_in_surname = len(words) == 2 and words[1:] in people
    return (has_shape or ends_in_surname) and len(words) > 1 and PLACE_WORDS.isdisjoint(words)


def _only_fit(
    short: _ParsedName, namesakes: list[_ParsedName], clusters: FormClusters
) -> FormCluster | None:
    own = clusters[short.form.name]
    fits: list[FormCluster] = []
    dependants: list[FormCluster] = []
    barred = set()
    for long in namesakes:
        group = clusters[long.form.name]
        if _contradicts(short.parts, long.parts):
            barred.add(group)
        elif long.personal and _is_personal_name(long):
            if _fits_person(short, long, clusters):
                (dependants if long.parts.title in DEPENDANT_TITLES else fits).append(group)
        elif _fits_thing(short.parts, long.parts, own, group):
            fits.append(group)
    allowed = (group for group in dict.fromkeys(fits or dependants) if group not in barred)
    fits = sorted(allowed, key=lambda group: -group.count)
    if not fits:
        return None
    return fits[0] if fits[0].count >= DOMINANCE * sum(group.count for group in fits[1:]) else None


def _contradicts(short: NameParts, long: NameParts) -> bool:
    """Whether two names cannot be one person's or one firm's."""
    differences = [
        (short.sex, long.sex),
        (short.generation, long.generation),
        (short.legal_form, long.legal_form),
    ]
    if {short.title, long.title} in ({"mrs", "miss"}, {"mr", "master"}):
        return True
    return any(first and second and first != second for first, second in differences)


def _is_personal_name(name: _ParsedName) -> bool:
    core = name.parts.core
    words = [word for word in core if word not in NAME_PARTICLES]
    is_phrase = any(len(word) > 1 and word in LINKING_WORDS for word in words)
    is_possession = "'s " in name.form.name.replace("’", "'")
    is_firm = len(core) > 1 and core[-1] in TRADE_WORDS
    return len(words) <= MAX_PERSONAL_WORDS and not (is_phrase or is_possession or is_firm)


def _fits_person(short: _ParsedName, long: _ParsedName, clusters: FormClusters) -> bool:
    own, other = clusters[short.form.name], clusters[long.form.name]
    few, many = short.parts, long.parts
    if not short.personal and _is_no_person(few, own, other):
        return False
    if few.core == many.core:
        return not few.title and not many.generation and _fits_title(few, many, own, other)
    if len(few.core) > 1:
        return few.generation == many.generation and _shortens_full_name(few.core, many.core)
    if short.form.name.startswith("M. ") and len(many.core[0]) == 1:
        # Beside "J. Roux", the "M." is an initial too.
        return False
    if is_number(many.core[-1]):
        return False
    if few.core[0] in ENGLISH.person_nouns and many.core[0] in ENGLISH.person_nouns:
        # The Assistant Director is not the Director.
        return False
    if few.core[0] == many.core[-1]:
        is_free = few.title not in WIFE_TITLES or many.title in WIFE_TITLES
        is_well_known = other.count >= MIN_MENTIONS_TO_BE_KNOWN
        return is_free and (is_well_known or _distance(own, other) <= SURNAME_REACH)
    return _is_given_name(short, many) and _distance(own, other) <= GIVEN_NAME_REACH


def _is_no_person(short: NameParts, own: FormCluster, other: FormCluster) -> bool:
    """A tagger takes many a surname for a place or a firm, so one or two votes prove nothing."""
    is_place = own.entity_type == "location" and own.types["person"] < MIN_PERSON_SHARE * own.count
    if own.count < MIN_MENTIONS_TO_TRUST_A_TYPE:
        return is_place and _is_known_place(short.core)
    return is_place or own.differs_in_type(other)


def _is_known_place(words: Words) -> bool:
    return words[-1] in PLACES_THAT_ARE_SURNAMES or " ".join(words) in PLACES


def _is_given_name(short: _ParsedName, long: NameParts) -> bool:
    word = short.parts.core[0]
    if word != long.core[0] or short.parts.title in ("mr", "mrs", "ms", "dr"):
        return False
    return word in GIVEN_NAMES or (short.personal and long.core[1] not in NAME_PARTICLES)


def _distance(first: FormCluster, second: FormCluster) -> float:
    """How close the two groups' mentions come."""
    places = sorted(
        (mention.start, group is first)
        for group in (first, second)
        for form in group.forms
        for mention in form.mentions
    )
    return min((b[0] - a[0] for a, b in pairwise(places) if a[1] != b[1]), default=inf)


def _fits_title(bare: NameParts, titled: NameParts, own: FormCluster, other: FormCluster) -> bool:
    """Whether "X" is "Mrs. X": only if it is a woman's name, or the rarer of the two."""
    if titled.title not in WIFE_TITLES:
        return True
    given = GIVEN_NAMES.get(bare.core[0])
    if len(bare.core) > 1:
        return given != "m"
    return given == "f" or own.count < other.count


def _shortens_full_name(short: Words, long: Words) -> bool:
    """Whether middle initials are left out, or given names cut to their initials."""
    if len(short) < len(long) and short == long[-len(short) :] and short[0] not in GIVEN_NAMES:
        return True
    if short[-1] != long[-1] or len(short) not in (2, len(long)):
        return False
    # A middle name that is written out often tells a son from his father.
    if len(short) < len(long) and len(short[0]) > 1 and any(len(word) > 1 for word in long[1:-1]):
        return False
    return all(
        NICKNAMES.get(few, few) == NICKNAMES.get(many, many)
        or (len(few) == 1 and many.startswith(few))
        for few, many in zip(short[:-1], long, strict=False)
    )


def _fits_thing(short: NameParts, long: NameParts, own: FormCluster, other: FormCluster) -> bool:
    """Whether "Acme" is "Acme Robotics Ltd", or "R155" is "UN R155"."""
    size = len(short.core)
    is_trusted = own.count >= MIN_MENTIONS_TO_TRUST_A_TYPE
    if short.core == ("united", "states"):
        return long.core == (*short.core, "of", "america")
    if short.title or (own.steady_type == "location" and (is_trusted or not long.legal_form)):
        return False
    if short.core == long.core[:size]:
        rest = long.core[size:]
        if size == 2 and short.core[0] in GIVEN_NAMES:
            # A firm is often named after its founder.
            return False
        is_firm = bool(long.legal_form) or (bool(rest) and other.entity_type != "location")
        return is_firm and all(word in TRADE_WORDS for word in rest)
    is_code = size == 1 and not short.core[0].isalpha() and short.core[0][0].isalpha()
    return is_code and long.core[1:] == short.core and not is_number(long.core[0])
