"""The edges that a clause's adjuncts make: its place, time, means, goal and cause."""

from collections.abc import Iterator

from ayextractor.core.models.claims import Link, Mention
from ayextractor.nlp.edge_ends import EdgeEnd, EdgeEnds
from ayextractor.nlp.entities import is_general
from ayextractor.nlp.phrases import conjuncts, gives_examples, is_set_off, is_time, object_of
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import is_infinitive, speaker_after, subject_of
from ayextractor.nlp.syntax import SUBJECTS, VERBS, Token
from ayextractor.nlp.verbs import bare_verb, leading_words, passive_form

ON_A_VERB, ON_A_NOUN = 0.92, 0.88
"""Link weights, by what the preposition is attached to. The parser often attaches it wrongly."""
MAX_LISTED = 8


def adjunct_links(
    statement: Statement,
    verb: Token,
    subjects: list[EdgeEnd],
    objects: list[EdgeEnd],
    ends: EdgeEnds,
) -> Iterator[Link]:
    """From "firms use robots for welding", that robots "are used for" welding.

    Where no object can be the passive's subject, the edge starts at the verb's subject.
    """
    lexicon, direct = ends.lexicon, verb.child("dobj")
    words = [p.head for name, p in statement.qualifiers if p.head.head is verb or name == "time"]
    if statement.through[:1] == (direct,) and direct:
        # In "sells boats to Norvik" the statement's object is Norvik, and the verb's is boats.
        things = [
            end.as_entity() for end in ends.of(direct) if direct.lemma not in lexicon.light_nouns
        ]
        words = [word for word in statement.through[1:] if word.head is verb]
    else:
        things = [end for end in objects if not end.mention.is_literal and not statement.through]
        words += [word for end in things[-1:] for word in end.rest if is_dated(word)]
    is_idiom = (
        direct
        and verb.lemma in lexicon.light_verbs
        and not any(" " in end.mention.name for end in things)
    )
    is_state = verb.lemma in (lexicon.be, lexicon.have[0], *lexicon.defining)
    if is_idiom or is_state or verb.child("ccomp", "oprd", "attr", "acomp"):
        return
    passive, active = passive_form(verb), bare_verb(statement)
    is_addressed = direct and direct.lower in lexicon.group_pronouns | lexicon.reader_pronouns
    is_addressed = is_addressed and verb.lemma not in lexicon.object_control
    is_followed = any(end.head.child("conj") for end in things)
    for preposition, target in (goal for word in words for goal in _targets(word, ends)):
        # "Is taken by storm" would read as if the storm took something.
        means = lexicon.means if preposition == lexicon.agent_preposition else preposition
        sources = [(end, f"{passive} {means}") for end in things if passive]
        is_figure = target.entity_type in ("value", "date")
        if is_followed and not is_figure:
            continue  # It may belong to the last of the list alone.
        if direct is None or is_addressed or (is_figure and objects and not things):
            sources = [(end, f"{active} {preposition}") for end in subjects]
        elif target.entity_type == "value" and things and not statement.through:
            deed = f"{active} {direct.lemma}" if direct.pos == "NOUN" else active
            sources += [(end, f"{deed} {preposition}") for end in subjects if end.mention.proper]
        for end, relation in sources:
            said = f"{verb.lower} {preposition}"
            yield Link(
                source=end.mention, verb=relation, target=target, words=said, weight=ON_A_VERB
            )


def modifier_links(end: EdgeEnd, ends: EdgeEnds, *, dates: bool) -> Iterator[Link]:
    """Edges for the modifiers left out of a name: "a lasting mark" is "on popular culture"."""
    lexicon = ends.lexicon
    for word in [] if end.mention.is_literal else end.rest[:2]:
        if word.lower in lexicon.locating and (dates or not is_dated(word)):
            for words, target in _targets(word, ends):
                verb = f"{lexicon.be} {words}"
                yield Link(
                    source=end.mention, verb=verb, target=target, words=words, weight=ON_A_NOUN
                )


def causal_links(statement: Statement, ends: EdgeEnds, weight: float) -> Iterator[Link]:
    """From each reason to the clause that it is given for."""
    lexicon = ends.lexicon
    if speaker_after(statement.anchor):
        return  # In "'Go,' said Ada, 'because it is late'", the reason is for the going.
    for word in (phrase.head for name, phrase in statement.qualifiers if name == "cause"):
        effect = ends.event(statement.anchor, statement.subject.head, skip=word)
        if word.pos in VERBS and word.dep != "prep":
            doer = subject_of(word)
            found = [ends.event(word, doer.head if doer else None, skip=statement.anchor)]
            mark = word.child("mark") if word.head is statement.anchor else None
            words = mark.lower if mark else lexicon.so
        else:
            members = conjuncts(noun) if (noun := object_of(word)) else []
            found = [end.as_entity().mention for member in members for end in ends.of(member)]
            words = " ".join(leading_words([word]))
        for cause in filter(None, found):
            if effect:
                yield Link(
                    source=cause,
                    verb=lexicon.cause,
                    target=effect,
                    words=words,
                    weight=weight,
                    affirmed=True,
                )


def is_dated(preposition: Token) -> bool:
    noun = object_of(preposition)
    return noun is not None and preposition.lower not in preposition.lexicon.of and is_time(noun)


def _targets(word: Token, ends: EdgeEnds) -> Iterator[tuple[str, Mention]]:
    """The preposition of an adjunct, with each of its objects."""
    lexicon = ends.lexicon
    if word.pos in VERBS and word.dep != "prep":
        if is_infinitive(word) and not word.child(*SUBJECTS) and not lexicon.head_initial:
            purposes = (end.mention for verb in conjuncts(word) for end in ends.of(verb))
            yield from (("to", purpose) for purpose in purposes if " " in purpose.name)
        return
    inner = object_of(word) or word.child("pcomp")
    preposition = " ".join(leading_words([word]))
    is_comment = preposition in lexicon.loose_prepositions or gives_examples(word)
    if inner is None or is_comment or lexicon.clause_marks.get(preposition) == "cause":
        return
    has_own_claim = inner.pos in VERBS and word.lower in lexicon.participle_marks
    if has_own_claim or _is_aside(word, inner, ends):
        return
    if word.lower in lexicon.between:
        yield from ((preposition, end.mention) for end in ends.whole(inner))
    else:
        members = conjuncts(inner)[:MAX_LISTED]
        yield from ((preposition, end.mention) for member in members for end in ends.of(member))


def _is_aside(preposition: Token, noun: Token, ends: EdgeEnds) -> bool:
    """Whether a phrase is a discourse marker: "in contrast", but not "in 1990"."""
    lexicon, is_first = ends.lexicon, preposition.index < preposition.head.index
    if is_time(noun) or ends.entities.is_named(noun):
        return False
    if is_first and preposition.lower in lexicon.place_prepositions | {lexicon.means}:
        return not noun.child("amod", "compound", "det") or is_general(noun.lemma, lexicon)
    return is_first or is_set_off(preposition)
