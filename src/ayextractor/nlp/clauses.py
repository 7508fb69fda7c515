"""The statements that a sentence's verbs make: one for each verb, subject and object."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ayextractor.nlp.entities import Entities, content_of
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.phrases import (
    Phrase,
    conjuncts,
    is_time,
    noun_phrase,
    object_of,
    preposition_words,
    whole_phrase,
)
from ayextractor.nlp.qualifiers import qualifiers_of
from ayextractor.nlp.stance import auxiliaries, is_asked, is_negated, modality_of
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import (
    Subject,
    antecedent_of,
    is_infinitive,
    speaker_after,
    subject_of,
)
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Sentence, Token, position

MAX_CHAIN = 4
MAX_PAIRS = 40

_NOT_CLAUSES = ("aux", "auxpass", "amod", "compound", "prep", "nmod", "fixed")


@dataclass(frozen=True, slots=True)
class Complement:
    """What a predicate is completed by."""

    head: Token | None
    through: tuple[Token, ...] = ()
    """The adjective and the preposition that lead to it, which join the predicate."""


def clause_statements(sentence: Sentence, entities: Entities) -> Iterator[Statement]:
    for verb in sentence.tokens:
        if verb.pos not in VERBS or verb.dep in _NOT_CLAUSES or is_asked(verb, sentence):
            continue
        subject = subject_of(verb, sentence)
        if subject and not speaker_after(verb, sentence):
            for chain in _chains([verb], sentence.lexicon):
                yield from _statements(chain, subject, sentence, entities)


def _chains(chain: list[Token], lexicon: Lexicon) -> Iterator[list[Token]]:
    """Verbs that make one predicate: "tried to buy", "is able to run"."""
    last = chain[-1]
    adjective = last.child("acomp")
    between = [adjective] if adjective and adjective.child("xcomp") else []
    inner = (between[0] if between else last).child("xcomp")
    is_closed = last.child("dobj", "attr") or (adjective and not between)
    if not inner or inner.pos not in VERBS or inner.child(*SUBJECTS) or is_closed:
        yield chain
    elif len(chain) < MAX_CHAIN:
        for verb in conjuncts(inner):
            if not verb.child(*SUBJECTS):
                yield from _chains([*chain, *between, verb], lexicon)


def _statements(
    chain: list[Token], subject: Subject, sentence: Sentence, entities: Entities
) -> Iterator[Statement]:
    words = _predicate_words(chain, sentence)
    main = _main_complement(chain, subject.head, sentence)
    complements = [main, *_named_complements(chain[-1], main, sentence, entities)]
    for complement in complements:
        predicate = _with(words, complement, sentence)
        used = {*predicate, subject.head}
        objects = _objects(complement, chain[-1], sentence, entities)
        qualifiers = qualifiers_of(chain, used | {complement.head}, sentence)
        subjects = split(subject.head, sentence, entities)
        if (
            subject.construction in ("relative", "participle")
            or len(subjects) * len(objects) > MAX_PAIRS
        ):
            subjects = subjects[:1]
        for doer in subjects:
            doer = _without(doer, chain[0])
            for done in objects:
                ends = [doer.head, *complement.through[:1], *([done.head] if done else [])]
                yield Statement(
                    anchor=chain[0],
                    construction=subject.construction,
                    subject=doer,
                    predicate=predicate,
                    object=_without(done, chain[0]) if done else None,
                    verb=_dictionary_form(chain, words, complement, subject, sentence),
                    qualifiers=qualifiers,
                    negated=is_negated(words, ends, sentence),
                    modality=modality_of(chain[0], words, sentence),
                )


def _predicate_words(chain: list[Token], sentence: Sentence) -> list[Token]:
    lexicon = sentence.lexicon
    words = list(chain)
    for verb in chain:
        words += auxiliaries(verb) + verb.children_as("prt")
        if verb is not chain[0]:
            words += verb.children_as("mark")
        for adverb in verb.children_as("advmod"):
            adjoins = -3 <= adverb.index - verb.index < 0 and adverb.pos == "ADV"
            denies = adverb.lower in (*lexicon.negators, "plus", "longer")
            if denies or (adjoins and adverb.lower not in lexicon.discourse_adverbs):
                words += [adverb, *adverb.children_as("advmod", "neg")]
    first = chain[0]
    opener = first.head if first.dep == "pcomp" else first.child("mark")
    if opener and opener.lower in lexicon.without:
        words.append(opener)
    for word in list(words):
        if word.dep == "neg" and sentence.word_at(word.index + 1) in lexicon.not_negating:
            words.append(sentence.tokens[word.index + 1])
    return sorted(set(words), key=position)


def _main_complement(chain: list[Token], subject: Token, sentence: Sentence) -> Complement:
    verb, lexicon = chain[-1], sentence.lexicon
    direct = [word for word in verb.children_as("dobj", "attr", "oprd") if word is not subject]
    if direct:
        return Complement(direct[0])
    if adjective := verb.child("acomp"):
        preposition = adjective.child("prep")
        if preposition and (noun := object_of(preposition)) and not adjective.child("conj"):
            return Complement(noun, (adjective, preposition))
        return Complement(adjective)
    clause = verb.child("ccomp")
    if clause and (clause.index > verb.index or verb.lemma in lexicon.speech_verbs):
        return Complement(clause)
    if _has_gap(chain[0], subject, lexicon) and not verb.child("prep"):
        return Complement(chain[0].head)
    choices = [
        (
            not is_time(noun, lexicon),
            word.dep == "agent",
            word.index > verb.index,
            -word.index,
            word,
        )
        for word in verb.children_as("prep", "agent", "dative")
        if (noun := object_of(word))
        and (word.index > verb.index or noun.lower in lexicon.relatives)
    ]
    if choices:
        preposition = max(choices, key=lambda choice: choice[:4])[4]
        return Complement(object_of(preposition), (preposition,))
    later = verb.children_as("xcomp", "advcl", "npadvmod", "prep", "advmod")
    return Complement(next((word for word in later if word.index > verb.index), None))


def _has_gap(verb: Token, subject: Token, lexicon: Lexicon) -> bool:
    """Whether a relative clause lacks its object, as in "the book he wrote"."""
    opens_with_subject = bool(verb.children) and verb.children[0] is subject
    is_bare = opens_with_subject and not verb.child("auxpass") and not subject.child("poss")
    return verb.dep == "relcl" and is_bare and not is_time(verb.head, lexicon)


def _named_complements(
    verb: Token, main: Complement, sentence: Sentence, entities: Entities
) -> Iterator[Complement]:
    """Names in prepositional phrases beside the main complement, which would make no link."""
    direct = main.head if main.head and not main.through and main.head.pos in NOUNS else None
    holders = [verb]
    if direct and direct.head is verb and not entities.names.at(direct):
        holders.append(direct)
    for holder in holders:
        for preposition in holder.children_as("prep", "agent", "dative"):
            noun = object_of(preposition)
            if not noun or noun is main.head or entities.names.at(preposition):
                continue
            if preposition.index < verb.index or not entities.is_named(noun, sentence):
                continue
            if direct and content_of(direct, sentence.lexicon) is noun:
                continue
            is_before = main.head is not None and not main.through and main.head.pos not in VERBS
            if is_before and main.head and verb.index < main.head.index < preposition.index:
                yield Complement(noun, (main.head, preposition))
            elif main.through or main.head is None:
                yield Complement(noun, (preposition,))


def _with(words: list[Token], complement: Complement, sentence: Sentence) -> list[Token]:
    if not complement.through:
        return words
    *nouns, preposition = complement.through
    between = [
        token
        for noun in nouns
        for token in noun_phrase(noun, sentence).tokens
        if token.index <= noun.index or token.head is noun and token.dep == "compound"
    ]
    return [*words, *between, *preposition_words(preposition)]


def _objects(
    complement: Complement, verb: Token, sentence: Sentence, entities: Entities
) -> list[Phrase | None]:
    head = complement.head
    if head is None:
        return [None]
    is_pair = bool(complement.through) and complement.through[-1].lower in ("between", "entre")
    if head.pos in (*VERBS, "ADP", "ADV") or is_pair:
        return [whole_phrase(head)]
    antecedent = antecedent_of(head, verb, sentence.lexicon)
    if antecedent is not head:
        return [noun_phrase(antecedent, sentence)]
    return [*split(head, sentence, entities)]


def split(head: Token, sentence: Sentence, entities: Entities) -> list[Phrase]:
    """A phrase for each conjunct. A name that holds an "and" stays whole."""
    members = conjuncts(head)
    name = entities.names.at(head)
    if head.pos in VERBS or (name and len(members) > 1 and entities.names.at(members[1]) is name):
        return [whole_phrase(head)]
    return [noun_phrase(member, sentence) for member in members]


def _without(phrase: Phrase, verb: Token) -> Phrase:
    """A noun's phrase without the clause that is being made a statement of."""
    clause = verb
    while not clause.is_root and clause.head is not phrase.head:
        clause = clause.head
    if clause.is_root or clause.index < phrase.head.index:
        return phrase
    start = clause.subtree()[0].index
    return replace(phrase, tokens=[t for t in phrase.tokens if t.index < start] or [phrase.head])


def _dictionary_form(
    chain: list[Token],
    words: list[Token],
    complement: Complement,
    subject: Subject,
    sentence: Sentence,
) -> str:
    lexicon, verb = sentence.lexicon, chain[-1]
    parts = [
        word.lemma
        for word in chain[:-1]
        if word.lemma != lexicon.be
        and word.lemma not in lexicon.modals
        and word.lemma not in lexicon.factual_verbs
        and word.lemma not in lexicon.negative_verbs
    ]
    if parts and is_infinitive(verb) and not lexicon.head_first:
        parts.append("to")
    is_passive = any(word.dep == "auxpass" for word in auxiliaries(verb)) or (
        verb.tag == "VBN" and not auxiliaries(verb) and not verb.child("dobj", *SUBJECTS)
    )
    particles = [word for word in words if word.dep == "prt" and word.head is verb]
    parts += ["se" for word in particles if lexicon.head_first]
    parts += [lexicon.be, verb.lower] if is_passive else [verb.lemma]
    parts += [word.lower for word in particles if not lexicon.head_first]
    if complement.through:
        *nouns, preposition = complement.through
        parts += [noun.lemma for noun in nouns if noun.pos in ("NOUN", "ADJ")]
        parts += [word.lemma for word in preposition_words(preposition)]
    return " ".join(parts)
