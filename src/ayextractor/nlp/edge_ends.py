"""The node that a phrase becomes in an edge: a name, a short term, a value, a date or a clause."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from ayextractor.core.models import Mention
from ayextractor.nlp.entities import PhraseEntities, is_general, semantic_head
from ayextractor.nlp.phrases import (
    complement_of,
    conjuncts,
    gives_examples,
    hyphenated,
    is_set_off,
    is_time,
    noun_phrase,
    object_of,
    preposition_words,
)
from ayextractor.nlp.quantities import CURRENCIES
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Sentence, Token, position
from ayextractor.nlp.values import figure_of

MAX_WORDS = 6
MAX_EXACT_WORDS = 10
"""For an end that would be false without its last words, such as the subject of a rule."""
MAX_DEPTH = 3

_OPENERS = ("if", "whether", "si")
_OWN = ("amod", "compound", "poss", "nummod")
_OF_THE_VERB = ("aux", "auxpass", "neg", "prt", "expl")
_ARGUMENTS = (*SUBJECTS, "dobj", "attr", "oprd", "acomp", "dative", "xcomp", "ccomp")


@dataclass(frozen=True, slots=True)
class EdgeEnd:
    mention: Mention
    head: Token
    rest: list[Token] = field(default_factory=list)
    """The prepositions and clauses that restrict the head, and that the name had no room for."""

    def as_entity(self) -> "EdgeEnd":
        """A literal as an entity, since only an entity can be an edge's source."""
        if not self.mention.is_literal:
            return self
        kind = "event" if self.mention.entity_type == "statement" else "concept"
        return EdgeEnd(self.mention.model_copy(update={"entity_type": kind}), self.head, self.rest)


def _is_adjective(token: Token, among: list[Token]) -> bool:
    """Whether a token is in a modifier that a shorter name can do without."""
    while token.head in among and token.dep != "amod" and not token.is_root:
        token = token.head
    return token.dep == "amod" and token.head.pos == "NOUN"


def _is_clause(head: Token) -> bool:
    """A small clause counts too: "makes travel safer"."""
    return head.pos in VERBS or (head.dep == "ccomp" and head.child(*SUBJECTS) is not None)


def _is_parallel(member: Token, first: Token) -> bool:
    """Whether a conjunct surely pairs with the first. After "of A for B" it may not."""
    is_restricted = member.head.child("prep", "acl", "relcl") or member.child("prep", "poss")
    return not (is_restricted or (member.child("det") and not first.child("det")))


class EdgeEnds:
    """Makes the edge ends for the phrases of one sentence."""

    def __init__(self, sentence: Sentence, entities: PhraseEntities) -> None:
        self.sentence, self.entities, self.lexicon = sentence, entities, sentence.lexicon

    def of(
        self, head: Token, *, exact: bool = False, skip: Token | None = None, brief: bool = False
    ) -> list[EdgeEnd]:
        """One end, or one for each member of a list inside it: "loss of ice and snow".

        An `exact` end keeps every word that restricts it, if it can, and a `brief` one only those
        after "of". The clause `skip` is left out.
        """
        entities = self.entities
        if _is_clause(head) and not entities.names.at(head):
            return self._literal("statement", head, self.clause(head, exact=exact), MAX_EXACT_WORDS)
        inner = complement_of(head)
        if inner and head.lower in self.lexicon.partitives and (part := self._tail(inner.head, 1)):
            # What holds for most of a city need not hold for the city.
            return [EdgeEnd(self._mention("concept", [head, *part]), inner)]
        if not entities.names.at(head) or head.text in CURRENCIES.values():
            head = semantic_head(head)
            if figure := figure_of(head):
                words = [*figure, *entities.core(head)]
                return [self._with_modifiers(head, words, "value", exact, skip)[0]]
        if (entity := entities.about(head)) is None:
            return self._no_entity(head)
        is_role = head.lower in self.lexicon.person_nouns and head.text == entity.name.split()[-1]
        if entities.edits.at(head) or (entity.proper and not (is_role or entities.is_kind(head))):
            return [EdgeEnd(entity, head)]
        ends = self._with_modifiers(head, entities.core(head, exact=exact), "", exact, skip, brief)
        is_whole = ends[0].mention.name == entity.name
        if is_whole and head.lemma in self.lexicon.vague_nouns and " " not in entity.name:
            return []
        return [EdgeEnd(entity, head, ends[0].rest)] if is_whole else ends

    def described(self, noun: Token) -> list[EdgeEnd]:
        """A noun's own words, even where a name stands beside it."""
        is_thing = self.entities.called(noun)
        return (
            self._with_modifiers(noun, self.entities.core(noun), "", False, None)
            if is_thing
            else []
        )

    def event(self, verb: Token, subject: Token | None, skip: Token) -> Mention | None:
        """A clause as a cause or an effect: "supplier was late"."""
        tokens = self.clause(verb, exact=False, skip=skip)
        if tokens and subject and subject not in tokens:
            own = [t for t in tokens if t.dep not in SUBJECTS or t.head is not verb]
            tokens = [*self.entities.core(subject), *own]
        return self._mention("event", tokens) if len(tokens) > 1 else None

    def action(self, verb: Token) -> Mention:
        """A verb that has no object, with its adverb: "rose sharply"."""
        adverbs = [
            t
            for w in verb.children_as("advmod")
            if w.index > verb.index and len(w.subtree()) < 3
            for t in w.subtree()
        ]
        is_state = verb.child("auxpass") is not None or verb.tag == "VBG"
        tokens = [*hyphenated(verb), *verb.children_as("prt"), *adverbs]
        return self._mention("attribute" if is_state else "statement", tokens)

    def whole(self, head: Token, tokens: list[Token] | None = None) -> list[EdgeEnd]:
        """A list such as "Oslo and Bergen", or the given words, as one end if that is short."""
        return self._literal("statement", head, tokens or self._phrase(head, 1), MAX_EXACT_WORDS)

    def clause(
        self, verb: Token, *, exact: bool, depth: int = 0, skip: Token | None = None
    ) -> list[Token]:
        """A verb with its arguments and what else there is room for. Nothing if it is too long."""
        openers = [
            w for w in verb.children_as("mark", "advmod") if w.lower in _OPENERS or w.tag == "WRB"
        ]
        helpers = verb.children_as(*_OF_THE_VERB)
        if not (depth or openers or verb.child(*SUBJECTS)):
            helpers = [word for word in helpers if word.tag != "TO"]
        arguments = [
            w for w in verb.children_as(*_ARGUMENTS) if w.dep != "ccomp" or w.index > verb.index
        ]
        parts = [self._phrase(word, depth + 1) for word in arguments]
        if not all(parts) or len(verb.children_as(*SUBJECTS)) > 1:
            return []
        tokens = [*openers, *helpers, *hyphenated(verb), *(t for part in parts for t in part)]
        further = [word for argument in arguments for word in self._restrictions(argument)]
        further += [
            w
            for w in verb.children_as("prep", "agent", "advmod", "advcl")
            if w.index > verb.index and w is not skip and not is_set_off(w)
        ]
        is_bare = not any(word.index > verb.index for word in arguments)
        for word in sorted(further, key=position):
            tail = self._tail(word, depth + 1)
            is_open = word.head is not verb and (
                word.lower in self.lexicon.of or not word.head.child(*_OWN)
            )
            is_needed = exact or is_open or (is_bare and word.index > verb.index)
            if tail and self._fits([*tokens, *tail], MAX_EXACT_WORDS if is_needed else MAX_WORDS):
                tokens, is_bare = [*tokens, *tail], is_bare and word.index < verb.index
            elif is_needed:
                return []
            else:
                break
        if is_bare and verb.lemma in self.lexicon.light_verbs:
            return []
        return sorted(set(tokens), key=position) if self._fits(tokens, MAX_EXACT_WORDS) else []

    def extended(self, end: EdgeEnd, words: list[Token]) -> Mention | None:
        """An end with the adjuncts in a negation's scope: "the Service for spam"."""
        tails = [self._tail(word, 1) for word in words]
        own = self.sentence.tokens_in(end.mention.start, end.mention.end)
        tokens = [*own, *(token for tail in tails for token in tail)]
        fits = all(tails) and self._fits(tokens, MAX_EXACT_WORDS)
        return self._mention("statement", tokens) if fits else None

    def _no_entity(self, head: Token) -> list[EdgeEnd]:
        lexicon = self.lexicon
        if is_time(head):
            tokens = [t for t in noun_phrase(head).tokens if t.lower not in lexicon.definite]
            is_told = head.is_plural or any(
                t.pos == "NUM"
                or t.text[0].isdigit()
                or t.lower in lexicon.months
                or t.lower in lexicon.recurring
                for t in tokens
            )
            return self._literal("date", head, tokens, MAX_WORDS) if is_told else []
        if head.pos == "ADJ" and not head.child("det"):
            tokens = self._phrase(head, 1)
            for word in self._restrictions(head):
                if not (tail := self._tail(word, 1)):
                    return []
                tokens += tail
            return self._literal("attribute", head, tokens, MAX_EXACT_WORDS)
        return []

    def _with_modifiers(
        self,
        head: Token,
        tokens: list[Token],
        kind: str,
        exact: bool,
        skip: Token | None,
        brief: bool = False,
    ) -> list[EdgeEnd]:
        """Extend a noun with its restrictive modifiers while it is vague and within the limit."""
        lexicon = self.lexicon
        if exact:
            tokens = [
                *tokens,
                *(w for w in head.children_as("det") if w.lower in lexicon.partitives),
            ]
        rest = [word for word in self._restrictions(head) if word is not skip]
        variants = [tokens]
        while rest:
            word, own = rest[0], variants[0]
            is_open = len(own) == 1 or (is_general(head.lemma, lexicon) and own[-1] is head)
            is_open = is_open and (not brief or word.lower in lexicon.of | {"for"})
            is_needed = (
                exact or word.lower in lexicon.of or (word.dep == "acl" and word.tag == "VB")
            )
            if not (is_needed or is_open) or variants[1:]:
                break
            tails = list(filter(None, self._tails(word, MAX_WORDS - len(own))))
            grown = self._fitting(own, tails, MAX_WORDS)
            if not grown and not exact:
                terse = [[t for t in tail if not _is_adjective(t, tail)] for tail in tails]
                grown = self._fitting(own, terse, MAX_WORDS)
            is_empty = is_open and is_needed and word.lower not in lexicon.locating
            if not grown and (exact or is_empty):
                grown = self._fitting(own, tails, MAX_EXACT_WORDS)
            if not grown:
                break
            inner = object_of(word) if word.dep == "prep" and not (exact or grown[1:]) else None
            onward = [
                w
                for w in (self._restrictions(inner) if inner else ())
                if w not in grown[0] and w.dep == "prep" and w.lower not in lexicon.of
            ]
            variants, rest = grown, [*onward, *rest[1:]]
        ordered = [sorted(set(variant), key=position) for variant in variants]
        if kind:
            return [EdgeEnd(self._mention(kind, variant), head, rest) for variant in ordered]
        return [EdgeEnd(self.entities.term(head, v), head, rest) for v in ordered]

    def _fitting(self, own: list[Token], tails: list[list[Token]], limit: int) -> list[list[Token]]:
        return [own + tail for tail in tails if self._fits(own + tail, limit)]

    def _restrictions(self, head: Token) -> Iterator[Token]:
        if head.pos in VERBS or self.entities.edits.at(head):
            return
        name = self.entities.names.at(head)
        for word in head.children_as("prep", "acl", "relcl", "xcomp", "ccomp", "amod"):
            is_after = word.start >= (name.end if name else head.end)
            is_phrase = word.dep != "amod" or word.child("prep")
            is_example = gives_examples(word) or (word.lower == "like" and head.is_plural)
            if is_after and is_phrase and not is_example and not is_set_off(word):
                yield word

    def _tails(self, word: Token, room: int) -> list[list[Token]]:
        """A preposition with each noun of the list after it. "Between" needs them together."""
        if word.dep == "acl" and (mark := word.child("aux")) and not word.child(*SUBJECTS):
            actions = (self.clause(verb, exact=False, depth=1) for verb in conjuncts(word))
            return [[mark, *action] for action in actions if action]
        noun = object_of(word) if word.dep == "prep" else None
        if noun is None or word.lower in self.lexicon.between or word.lower == "than":
            return [self._tail(word, 1)]
        members = conjuncts(noun)
        if any(member.has(self.lexicon.alternatives, "cc") for member in members):
            return [self._tail(word, 1)]
        members = [noun, *takewhile(lambda member: _is_parallel(member, noun), members[1:])]
        lead = preposition_words(word)
        phrases = (self._with_complement(member, 1, room - len(lead)) for member in members)
        return [[*lead, *phrase] for phrase in phrases if phrase]

    def _tail(self, word: Token, depth: int) -> list[Token]:
        """The shortest form of a postmodifier."""
        if word.pos in VERBS and word.dep != "prep":
            return self._phrase(word, depth)
        if word.dep in ("prep", "agent") or word.child("pobj"):
            inner = object_of(word) or word.child("pcomp")
            phrase = self._phrase(inner, depth) if inner else []
            if inner and phrase:
                phrase += self._complement(inner, depth)
            return [*preposition_words(word), *phrase] if phrase else []
        following = word.child("prep")
        return [
            *self._phrase(word, depth),
            *(self._tail(following, depth + 1) if following else ()),
        ]

    def _with_complement(self, noun: Token, depth: int, room: int) -> list[Token]:
        own = self._own_words(noun, depth)
        more = self._complement(noun, depth, any_preposition=len(own) == 1)
        is_open = len(own) == 1 and is_general(noun.lemma, self.lexicon)
        return [*own, *more] if own and (is_open or len(own) + len(more) <= room) else own

    def _complement(self, noun: Token, depth: int, *, any_preposition: bool = False) -> list[Token]:
        word = next(self._restrictions(noun), None)
        is_wanted = (
            word and word.dep == "prep" and (any_preposition or word.lower in self.lexicon.of)
        )
        return self._tail(word, depth + 1) if word and is_wanted else []

    def _phrase(self, head: Token, depth: int) -> list[Token]:
        """The core phrase of a head, with those of its conjuncts."""
        members = conjuncts(head) if head.pos not in VERBS else [head]
        parts = [self._own_words(member, depth) for member in members]
        marks = [c for m in members[:-1] for c in m.children if c.dep == "cc" or c.text == ","]
        inside = [mark for mark in marks if head.index < mark.index < members[-1].index]
        return [*(token for part in parts for token in part), *inside] if all(parts) else []

    def _own_words(self, head: Token, depth: int) -> list[Token]:
        lexicon = self.lexicon
        is_pointer = head.lower in lexicon.demonstratives or head.lower in lexicon.pronouns
        is_unresolved = is_pointer and head.dep == "pobj" and not self.entities.edits.at(head)
        if depth > MAX_DEPTH or is_unresolved:
            return []
        if _is_clause(head) and not self.entities.names.at(head):
            return self.clause(head, exact=False, depth=depth)
        if head.pos not in (*NOUNS, "PRON", "NUM"):
            degrees = [
                w for w in head.children_as("advmod", "npadvmod", "neg") if w.index < head.index
            ]
            return [*(t for w in degrees for t in w.subtree()), *hyphenated(head)]
        counts = [t for number in head.children_as("nummod", "quantmod") for t in number.subtree()]
        totals = [
            w
            for w in head.children_as("det")
            if w.lower in lexicon.quantifiers or w.tag == "WDT" or lexicon.head_initial
        ]
        figure = figure_of(head)
        return list({*totals, *counts, *figure, *self.entities.core(head)})

    def _fits(self, tokens: list[Token], limit: int) -> bool:
        if len(tokens) <= limit - 1 and not any(map(self.entities.edits.at, tokens)):
            return True
        return len(self._mention("", tokens).name.split()) <= limit if tokens else True

    def _literal(self, kind: str, head: Token, tokens: list[Token], limit: int) -> list[EdgeEnd]:
        is_short = tokens and self._fits(tokens, limit)
        return [EdgeEnd(self._mention(kind, tokens), head)] if is_short else []

    def _mention(self, kind: str, tokens: list[Token]) -> Mention:
        tokens = sorted(set(tokens), key=position)
        name = self.entities.spelled(tokens)
        return Mention(
            name=name, entity_type=kind, local=True, start=tokens[0].start, end=tokens[-1].end
        )
