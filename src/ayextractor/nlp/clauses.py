"""The statements that a sentence's verbs make: one for each verb, subject and object."""

from collections.abc import Iterator
from itertools import product

from ayextractor.nlp.complements import Complement, complements_of
from ayextractor.nlp.entities import PhraseEntities
from ayextractor.nlp.modality import (
    auxiliaries,
    is_denied,
    is_in_question,
    is_negated,
    is_one_option,
    modality_of,
)
from ayextractor.nlp.phrases import (
    Phrase,
    conjuncts,
    hyphenated,
    noun_phrase,
    preposition_words,
    whole_phrase,
)
from ayextractor.nlp.qualifiers import qualifiers_of
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import (
    PARTICIPLES,
    Subject,
    antecedent_of,
    clause_head,
    is_ability,
    is_speech_verb,
    speaker_after,
    subject_of,
)
from ayextractor.nlp.syntax import SUBJECTS, VERBS, Sentence, Token, position
from ayextractor.nlp.verbs import copula_for, dictionary_form, is_passive

MAX_CHAIN = 4
MAX_PAIRS = 40
ADVERB_REACH = 3

_UNKNOWN = ("WP", "WDT")
_NOT_CLAUSES = ("aux", "auxpass", "amod", "compound", "prep", "nmod", "fixed")


def clause_statements(sentence: Sentence, entities: PhraseEntities) -> Iterator[Statement]:
    for verb in sentence.tokens:
        if verb.pos not in VERBS or entities.names.at(verb):
            continue
        if verb.dep in _NOT_CLAUSES and not verb.child(*SUBJECTS):
            continue
        if verb.lower in sentence.lexicon.examples or verb.tag == "MD":
            continue
        subject = subject_of(verb)
        is_tag = speaker_after(verb) is not None and not verb.child("ccomp")
        if (
            subject
            and not is_tag
            and not is_in_question(verb)
            and not _is_not_asserted(verb, subject)
        ):
            for chain in _chains([verb]):
                doers = _subjects(subject, verb, entities)
                yield from _statements(chain, subject, doers, entities)


def _is_not_asserted(verb: Token, subject: Subject) -> bool:
    """As in "it is unclear how Norvik won" or "ones that float", which state nothing alone."""
    is_open = verb.dep in ("ccomp", "pcomp", "csubj") and any(
        word.tag in ("WRB", "WP") and word.index < subject.head.index for word in verb.children
    )
    return is_open or (
        subject.construction == "relative" and subject.head.lower in ("ones", "those")
    )


def _chains(chain: list[Token]) -> Iterator[list[Token]]:
    """Verbs that make one predicate: "tried to buy", "is able to run"."""
    last = chain[-1]
    adjective = last.child("acomp")
    inner = (adjective and adjective.child("xcomp")) or last.child("xcomp")
    is_closed = last.child("dobj", "attr") or len(chain) >= MAX_CHAIN
    if not inner or is_closed or not _joins_predicate(inner):
        yield chain
        return
    for verb in conjuncts(inner):
        if not verb.child(*SUBJECTS):
            yield from _chains([*chain, adjective, verb] if adjective else [*chain, verb])


def _joins_predicate(verb: Token) -> bool:
    """A verb without a complement is an object itself, and "en partant" is an adjunct."""
    has_complement = any(c.index > verb.index and c.dep != "punct" for c in verb.children)
    is_apart = verb.child(*SUBJECTS) or (verb.tag == "VBG" and verb.child("mark"))
    return verb.pos in VERBS and bool(has_complement or verb.child("dobj")) and not is_apart


def _statements(
    chain: list[Token], subject: Subject, subjects: list[Phrase], entities: PhraseEntities
) -> Iterator[Statement]:
    first = chain[0]
    words = _predicate_words(chain)
    modality = modality_of(first, words)
    for complement in complements_of(chain, subject.head, entities):
        predicate = [*words, *lead_in(complement.through)]
        qualifiers = qualifiers_of(chain, {*predicate, subject.head, complement.head})
        verb = dictionary_form(chain, complement.through)
        objects = _objects(complement, chain, entities)
        is_bare = not qualifiers and complement.head is None
        if is_bare and (is_speech_verb(first) or subject.head.tag == "DT"):
            continue
        for doer, done in list(product(subjects, objects))[:MAX_PAIRS]:
            if doer.head.tag in _UNKNOWN or (done and done.head.tag in _UNKNOWN):
                continue
            ends = [doer.head, *complement.through[:1], *([done.head] if done else [])]
            if done and done.head.pos in VERBS and is_in_question(done.head):
                continue
            negated = is_negated(words, ends) != is_denied(first)
            is_open = not negated and is_one_option(ends, modality)
            yield Statement(
                anchor=first,
                construction=subject.construction,
                subject=doer,
                predicate=predicate,
                object=done,
                verb=verb,
                qualifiers=qualifiers,
                negated=negated,
                modality="possible" if is_open else modality,
                governor=chain[-1],
                through=complement.through,
                implied=_implied_copula(first, doer.head),
            )


def _subjects(subject: Subject, verb: Token, entities: PhraseEntities) -> list[Phrase]:
    """Conjuncts on the same side of a verb share it, except in a clause that modifies one."""
    first, *others = (_before(phrase, verb) for phrase in conjunct_phrases(subject.head, entities))
    if subject.construction in ("relative", "participle"):
        return [first]
    is_before = first.head.index < verb.index
    return [first, *(other for other in others if (other.head.index < verb.index) == is_before)]


def _implied_copula(verb: Token, head: Token) -> str:
    """The "is" that a reduced clause leaves out, as in "the ferry built by Norvik"."""
    if is_ability(clause_head(verb)):
        return f"{copula_for(head)} able"
    if any(word.tag == "TO" for word in verb.children):
        return copula_for(head)
    is_bare = verb.tag in PARTICIPLES and not auxiliaries(verb) and not verb.child(*SUBJECTS)
    if not is_bare or (verb.lexicon.head_initial and verb.tag == "VBG"):
        return ""
    if verb.tag == "VBN" and not is_passive(verb):
        return ""
    return copula_for(head)


def _predicate_words(chain: list[Token]) -> list[Token]:
    first, lexicon = chain[0], chain[0].lexicon
    words = [part for verb in chain for part in hyphenated(verb)]
    for verb in chain:
        words += [*auxiliaries(verb), *verb.children_as("prt"), *_close_adverbs(verb)]
        if verb is not first:
            words += verb.children_as("mark")
    opener = first.head if first.dep == "pcomp" else first.child("mark")
    if opener and opener.lower in lexicon.without:
        words.append(opener)
    for word in list(words):
        if word.dep == "neg" and word.word_after in lexicon.not_negating:
            words.append(word.sentence.tokens[word.index + 1])
    return sorted(set(words), key=position)


def _close_adverbs(verb: Token) -> Iterator[Token]:
    lexicon = verb.lexicon
    for adverb in verb.children_as("advmod"):
        adjoins = 0 < verb.index - adverb.index <= ADVERB_REACH and adverb.pos == "ADV"
        if adverb.index == verb.index + 1 and not adverb.children:
            adjoins = (
                verb.children[-1].index > adverb.index + 1
                and verb.child("prep", "attr", "acomp", "agent", "dobj") is not None
            )
        denies = adverb.lower in lexicon.negators or adverb.lower in lexicon.no_longer
        if denies or (adjoins and adverb.lower not in lexicon.discourse_adverbs):
            yield from (adverb, *adverb.children_as("advmod", "neg"))


def lead_in(through: tuple[Token, ...]) -> list[Token]:
    """The words between a verb and a complement that it does not take directly."""
    if not through:
        return []
    *nouns, preposition = through
    words = preposition_words(preposition)
    between = [
        token
        for noun in nouns
        for token in noun_phrase(noun).tokens
        if token.index < words[0].index
    ]
    return [*between, *words]


def _objects(
    complement: Complement, chain: list[Token], entities: PhraseEntities
) -> list[Phrase | None]:
    head = complement.head
    if head is None:
        return [None] if chain[0].dep in ("ROOT", "conj") or chain[0].child("prep") else []
    is_pair = any(word.lower in head.lexicon.between for word in complement.through)
    if head.dep == "ccomp":
        clauses = [verb for verb in conjuncts(head) if verb.child(*SUBJECTS)]
        if len(clauses) > 1:
            return [noun_phrase(clause) for clause in clauses]
    if head.pos in (*VERBS, "ADP", "ADV") or is_pair:
        return [_before(whole_phrase(head), chain[0])]
    antecedent = antecedent_of(head, chain[-1])
    if antecedent.index < chain[0].index:
        return [_before(noun_phrase(antecedent), chain[0])]
    return [*conjunct_phrases(head, entities)]


def conjunct_phrases(head: Token, entities: PhraseEntities) -> list[Phrase]:
    """A phrase for each conjunct. A name that holds an "and" stays whole."""
    members = conjuncts(head)
    name = entities.names.at(head)
    is_range = head.has(head.lexicon.between, "quantmod")
    if (
        head.pos in VERBS
        or is_range
        or (name and len(members) > 1 and entities.names.at(members[1]) is name)
    ):
        return [whole_phrase(head)]
    return [noun_phrase(member) for member in members]


def _before(phrase: Phrase, verb: Token) -> Phrase:
    """A noun phrase without the modifying clause that the verb is in."""
    if verb not in phrase.tokens or verb is phrase.head:
        return phrase
    clause = verb
    while clause.dep in ("conj", "xcomp", "advcl") and clause.head is not phrase.head:
        clause = clause.head
    inside = set(clause.subtree())
    return Phrase(phrase.head, [t for t in phrase.tokens if t not in inside] or [phrase.head])
