"""What the rules need to know about a language. All words are in lower case unless said."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from ayextractor.core.models.claims import EntityType, Modality

Words = frozenset[str]
Label = TypeVar("Label", bound=str)


def word_set(text: str) -> Words:
    """Split a list at white space. An underscore stands for a space inside an entry."""
    return frozenset(word.replace("_", " ") for word in text.split())


UNIT_SYMBOLS = word_set(
    """% °c bar cm db g gb ghz gib gw gwh ha hz kb kg khz kib km kn kpa kv kva kw kwh l m mah mb mg
    mhz mib ml mm mpa ms mw mwh nm ppm rpm tb twh wh"""
)


def word_labels(groups: Mapping[Label, str]) -> dict[str, Label]:
    """Give each word of each list its list's label."""
    return {word: label for label, text in groups.items() for word in sorted(word_set(text))}


@dataclass(frozen=True, kw_only=True, eq=False)
class Lexicon:
    code: str
    uses_ud: bool
    """Whether the parser gives Universal Dependencies (UD)."""
    head_initial: bool
    """Whether a noun comes before the words that classify it."""
    abbreviations: Words
    """As written, with the full stop, which ends no sentence."""

    clause_openers: Words
    """Words that show a new clause to begin, where they follow a semicolon."""

    # Names
    titles: Mapping[str, str]
    """Without full stop, to the gender that each tells: "m", "f", or "?" for none."""
    name_links: Words
    """What joins the head of a name to its rest, as in "Bank of England"."""
    name_particles: Words
    """What stands inside personal names, as in "van Gogh"."""
    noun_types: Mapping[str, EntityType]
    """The kind of thing that a noun, or a name headed by it, stands for."""
    person_nouns: Mapping[str, str]
    """To their gender, as for titles."""
    person_endings: tuple[str, ...]
    """Suffixes by which a noun that is not listed may be a person."""
    labelled_nouns: Words
    """Nouns that a letter tells apart: Building A, vitamin C."""
    defining: Words
    """Verbs that define a term."""
    locators: Words
    """Nouns that point into a document: figure, table, page."""
    function_words: Words
    """Words that are never a name or an entity, whatever the parser takes them for."""

    # Noun phrases
    articles: Words
    definite: Words
    indefinite: Words
    demonstratives: Words
    proximal: Words
    of: Words
    transparent_nouns: Words
    """Nouns whose phrase is about what follows "of": amount, kind, series."""
    vague_nouns: Words
    """Nouns that are no entity on their own: those of idioms, and parts of the body."""
    general_nouns: Words
    """Nouns that name no one thing unless a further word says which: feature, method."""
    particles: Words
    """Adverbs that are part of their verb: "come together"."""
    light_verbs: Words
    """Verbs that say little without their object."""
    abilities: Words
    """Nouns that work as a modal, as in "have the right to"."""
    light_nouns: Words
    """Objects that are part of the predicate, as in "have an effect on"."""
    preposition_nouns: Words
    """Nouns inside prepositions, as in "in front of"."""
    quantifiers: Words
    partitives: Words
    """Quantifiers of a part: some, most."""
    privatives: Words
    """Adjectives without which a role is misstated: former, only."""
    vague_adjectives: Words
    """Adjectives that judge, count or point, and so do not classify."""
    examples: Words
    """Prepositions that introduce members of a class."""

    # Clauses
    be: str
    copulas: tuple[str, str, str, str]
    """Singular and plural, in the present and then the past, for phrases that leave them out."""
    within: str
    located: str
    """The dictionary form of the verb that puts one place in another."""
    include: str
    do: str
    oblige: str
    obliged: str
    waivable: Words
    """Verbs of duty whose denial lifts the duty, and forbids nothing."""
    cause: str
    so: str
    means: str
    """The preposition of an instrument."""
    has_party: tuple[str, str]
    """The dictionary form and the third person."""
    consecutives: Words
    """Adverbs by which a clause follows from the one before it."""
    loose_prepositions: Words
    """Those whose phrase is a comment or a condition, and no place, time, goal or means."""
    between: Words
    contractions: Mapping[str, str]
    """Prepositions that hold an article or have lost a vowel, to their plain form."""
    have: tuple[str, str]
    """The dictionary form and the third person."""
    objectless_verbs: Words
    """Verbs whose direct object is a mistake of the parser, or says nothing on its own."""
    imperatives: Words
    """Verbs that the parser takes for a noun or a name, where they open an instruction."""
    supplying: Words
    """Verbs with the preposition that brings what is given: "provide with"."""
    placing_verbs: Words
    """Verbs whose object says little without the preposition after it: put, divide."""
    agent_preposition: str
    reflexives: Words
    relatives: Words
    negators: Words
    negative_words: Words
    """Determiners and pronouns that negate their clause."""
    not_negating: Words
    """What undoes the negator before it, as in "not only"."""
    no_longer: Words
    """Adverbs that deny only beside a "no" or a "ne"."""
    without: Words
    negative_verbs: Words
    """Verbs whose complement does not happen: fail, refuse."""
    denying_verbs: Words
    """Verbs that report their clause as false."""
    alternatives: Words
    modals: Mapping[str, Modality]
    """Auxiliaries, adverbs and governing verbs, by dictionary form."""
    factual_verbs: Words
    """Verbs whose complement does happen: begin, manage, show."""
    speech_verbs: Words
    object_control: Words
    """Verbs whose object is the subject of their infinitive."""
    participle_marks: Words
    """Prepositions whose participle has the subject of the main verb: after, by."""
    prepositional_participles: Words
    """Participles that have no subject to speak of: using, according."""
    conditions: Words
    clause_marks: Mapping[str, str]
    """Conjunctions and prepositions, to the name of the qualifier that they open."""
    directions: Words
    """Prepositions of a recipient, a source or a partner."""
    locating: Words
    """Prepositions that make a statement with "be": a leak "is in" a pipe."""
    place_prepositions: Words
    discourse_adverbs: Words

    # References
    pronouns: Mapping[str, str]
    """Third-person pronouns, to "m", "f", "n" for things, or "p" for the plural."""
    speaker_pronouns: Words
    group_pronouns: Words
    reader_pronouns: Words
    reader: str
    """What the person whom a document addresses is called."""
    impersonal_verbs: Words
    possessive: str
    """What a name takes to stand for a possessive pronoun, if a suffix can do that."""
    anaphoric_nouns: Words
    """Nouns that, with a bare article, stand for something named earlier."""
    firms: Words
    """Nouns and suffixes that fit any business."""
    legal_forms: Words
    """Without full stop: what ends a firm's name, after a comma or not."""
    life_verbs: Words
    """Forms of verbs whose subject is a person."""
    place_verbs: Words
    """Forms of verbs that "in" follows with a place."""
    genres: Words
    """Nouns by which a document speaks of itself: "this report"."""
    agreements: Words

    # Numbers and times
    number_words: Mapping[str, int]
    scales: Mapping[str, int]
    approximations: Words
    units: Words
    """Nouns that measure, as opposed to things that are counted."""
    months: Mapping[str, int]
    time_nouns: Words
    recurring: Words
    range_starts: Words
    range_ends: Words
