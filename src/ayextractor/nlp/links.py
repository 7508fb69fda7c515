"""The edges that a statement makes from its subject to its object.

A claim keeps all the words of its ends, and an edge only short names. Where those alone would be
false or empty ("must not use the Service"), the edge ends in a few words of the clause instead.
"""

from collections.abc import Iterator

from ayextractor.core.models.claims import Link, Mention
from ayextractor.nlp.adjuncts import adjunct_links, causal_links, is_dated, modifier_links
from ayextractor.nlp.edge_ends import EdgeEnd, EdgeEnds
from ayextractor.nlp.name_types import is_person_noun
from ayextractor.nlp.phrases import complement_of, conjuncts, first_token, is_set_off
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.subjects import clause_head, is_ability, is_infinitive, is_speech_verb
from ayextractor.nlp.syntax import SUBJECTS, Token
from ayextractor.nlp.verbs import bare_verb, leading_words
from ayextractor.nlp.words import words_of

CLAUSE, CUT_SHORT, EMPTY = 0.92, 0.85, 0.78
"""The weights of a link to a clause, to a name that lacks some words, and to such a lone noun."""

_SECOND_COMPLEMENTS = ("oprd", "xcomp", "acomp", "ccomp")
_Predication = tuple[str, Mention, float]
"""A link's verb, target and weight."""


def subject_ends(statement: Statement, ends: EdgeEnds, *, spoken: bool) -> list[EdgeEnd]:
    """Modifiers are kept, since what holds for "patients with gout" need not for patients."""
    head, lexicon = statement.subject.head, ends.lexicon
    if head.lower in lexicon.reader_pronouns and not spoken and not ends.entities.edits.at(head):
        reader = Mention(
            name=lexicon.reader, entity_type="person", local=True, start=head.start, end=head.end
        )
        return [EdgeEnd(reader, head)]
    own_clause: Token | None = statement.anchor
    while own_clause and own_clause.head is not head:
        own_clause = None if own_clause.is_root else own_clause.head
    found = ends.of(
        head, exact=own_clause is None and not _is_identified(head, ends), skip=own_clause
    )
    # A bare number does not say what is counted.
    return [
        end.as_entity()
        for end in found
        if end.mention.entity_type != "attribute"
        and (end.mention.entity_type != "value" or " " in end.mention.name)
    ]


def _is_identified(noun: Token, ends: EdgeEnds) -> bool:
    """Whether a noun is unique without its later modifiers: "the discovery of penicillin"."""
    lexicon, inner = ends.lexicon, complement_of(noun)
    is_definite = noun.has(lexicon.definite, "det")
    is_one = inner is not None and not inner.is_plural and not noun.is_plural
    return is_definite and is_one and noun.lemma not in lexicon.general_nouns


def links_of(statement: Statement, subjects: list[EdgeEnd], ends: EdgeEnds) -> Iterator[Link]:
    """A statement's links, with those from its subject to its object first."""
    predicate = _Predicate(statement, ends)
    for subject in subjects:
        is_cut = subject.rest and not (subject.mention.proper or _is_identified(subject.head, ends))
        share = CUT_SHORT if is_cut and statement.construction == "own" else 1
        for verb, target, weight in predicate.of(subject):
            yield Link(source=subject.mention, verb=verb, target=target, weight=weight * share)
    if statement.governor and not statement.negated and not predicate.waived:
        yield from adjunct_links(statement, statement.governor, subjects, predicate.objects, ends)
        passed = [
            noun for noun in statement.through[:-1] if noun.dep == "dobj" and noun.pos == "NOUN"
        ]
        for end in (*predicate.objects[:1], *(end for noun in passed for end in ends.of(noun)[:1])):
            yield from modifier_links(end, ends, dates=statement.verb == ends.lexicon.be)
        for end in subjects:
            yield from (
                modifier_links(end, ends, dates=True) if _is_identified(end.head, ends) else ()
            )
    yield from causal_links(statement, ends, CLAUSE)


class _Predicate:
    """The verbs and targets of one statement's links, for any of its subjects."""

    def __init__(self, statement: Statement, ends: EdgeEnds) -> None:
        self._statement, self._ends, self._lexicon = statement, ends, ends.lexicon
        self._is_class = statement.verb == ends.lexicon.be
        # Neither a denial nor a definition holds for the wider class of its object.
        self._is_exact = statement.negated or statement.verb in ends.lexicon.defining
        self.waived = self._waived_verb()
        self.objects = self._objects(statement.object.head) if statement.object else []

    def of(self, subject: EdgeEnd) -> Iterator[_Predication]:
        statement, verb, lexicon = self._statement, self._statement.governor, self._lexicon
        if verb is None:
            yield from (self._plain(subject, end) for end in self.objects)
        elif self.waived:
            actions = self._ends.of(verb, exact=True) if verb is not statement.anchor else []
            yield from ((self.waived, action.mention, 1) for action in actions)
        elif statement.object is None or statement.object.head.pos == "ADV":
            is_empty = verb.lemma in lexicon.light_verbs or is_speech_verb(verb)
            # Without an object or a full stop, the words are as likely a heading: "Insert rows".
            is_clause = (
                statement.construction != "participle" and not verb.sentence.text[-1].isalnum()
            )
            if verb is statement.anchor and is_clause and not is_empty:
                action = self._ends.action(verb)
                yield (
                    lexicon.do if action.entity_type == "statement" else lexicon.be,
                    action,
                    CUT_SHORT,
                )
        elif not self._lacks_its_object(verb):
            for end in self.objects:
                yield from self._with_verb(subject, verb, end)

    def _waived_verb(self) -> str:
        """The verb for "need not pay" and "used to own", which are not "must not" and "owns"."""
        statement = self._statement
        anchor, verb = statement.anchor, statement.governor
        if anchor.lower == "used" and anchor.tag == "VBD" and verb is not anchor:
            return "be used to"
        duties = (word for word in statement.predicate if word.lemma in self._lexicon.waivable)
        is_duty = any(w is not verb and (w.dep != "aux" or w.lower == "need") for w in duties)
        is_waived = is_duty and statement.negated and statement.modality == "required"
        return self._lexicon.obliged if is_waived else ""

    def _objects(self, head: Token) -> list[EdgeEnd]:
        statement, ends = self._statement, self._ends
        if any(is_ability(word) for word in head.children):
            return []  # The clause makes the edge.
        if statement.negated and head.dep == "conj" and head.head.child("relcl", "acl"):
            return []  # What restricts the first of a list may restrict them all.
        if any(word.lower in self._lexicon.between for word in statement.through):
            return ends.whole(head)
        own_clause = statement.anchor if statement.anchor.head is head else None
        found = ends.of(head, exact=self._is_exact, skip=own_clause, brief=self._is_class)
        if self._is_class and statement.governor is None:
            # Elsewhere an appositive resolves to its name, which here would make a self loop.
            name = ends.entities.about(statement.subject.head)
            return ends.described(head) if found and found[0].mention == name else found
        listed = head.child("appos") if head.is_plural and not self._is_exact else None
        if listed and conjuncts(listed)[1:] and is_set_off(listed):
            # "Owns two tugs, the Petrel and the Tern" owns each of them.
            found += [end for member in conjuncts(listed) for end in ends.of(member)]
        if (
            statement.verb in self._lexicon.defining
            and statement.object
            and head.child("appos", "npadvmod")
        ):
            return ends.whole(head, statement.object.tokens)
        return found

    def _with_verb(self, subject: EdgeEnd, verb: Token, end: EdgeEnd) -> Iterator[_Predication]:
        statement = self._statement
        if needed := self._needed(verb, end):
            if needed[0].dep == "xcomp" and statement.modality == "asserted":
                yield from self._bound(verb, end.head)
            if whole := self._ends.extended(end, needed):
                yield statement.verb, whole, CLAUSE
        elif end.mention.entity_type == "statement":
            if self._lexicon.speaker_pronouns.isdisjoint(words_of(end.mention.name)):
                yield statement.verb, end.mention, CLAUSE
            yield from self._bound(verb, end.head.child(*SUBJECTS))
        elif self._leads_past_an_object(verb):
            yield from self._past_object(verb, end)
        elif not (end.rest and self._is_exact):
            yield self._plain(subject, end)

    def _plain(self, subject: EdgeEnd, end: EdgeEnd) -> _Predication:
        target, noun = end.mention, end.head
        if other := self._other_party(subject, end):
            return f"{self._lexicon.be} {noun.lemma} {min(self._lexicon.of)}", other, 1
        is_one = self._is_class and subject.mention.proper and not subject.head.is_plural
        if is_one and noun.is_plural and not (target.proper or target.is_literal):
            # Each of "the bankers Holt and Byrne" is a banker.
            target = target.model_copy(
                update={"name": target.name.replace(noun.text, noun.lemma, 1)}
            )
        is_cut = any(word.lower in self._lexicon.of for word in end.rest)
        is_class = self._is_class and noun.lemma not in self._lexicon.general_nouns and not is_cut
        is_empty = end.rest and " " not in target.name and not is_class
        through = self._statement.through
        # "Is a producer after" says little, unlike "is a producer of".
        is_empty = is_empty or (
            len(through) == 2
            and through[0].dep == "attr"
            and through[1].lower not in self._lexicon.of
        )
        return self._statement.verb, target, EMPTY if is_empty else CUT_SHORT if is_cut else 1

    def _other_party(self, subject: EdgeEnd, end: EdgeEnd) -> Mention | None:
        """Ada, in "Holt was Ada's partner"."""
        noun = end.head
        owner = noun.child("poss") if is_person_noun(noun.lemma, self._lexicon) else None
        other = self._ends.entities.about(owner) if owner and self._is_class else None
        return other if other and other.proper and other.name != subject.mention.name else None

    def _leads_past_an_object(self, verb: Token) -> bool:
        """Whether the predicate holds a real object: "sells boats to", unlike "has need of"."""
        lexicon, through = self._lexicon, self._statement.through
        if len(through) != 2 or through[0].dep != "dobj" or self._statement.negated:
            return False
        # "Hangs his head before the judge" must not become "hangs before the judge".
        is_light = verb.lemma in lexicon.light_verbs | lexicon.placing_verbs or through[0].child(
            "poss"
        )
        return through[0].pos != "NOUN" or not (is_light or through[0].lemma in lexicon.light_nouns)

    def _past_object(self, verb: Token, goal: EdgeEnd) -> Iterator[_Predication]:
        """To keep relations few, "develops a service for" gives "develop for" and "develop"."""
        noun, preposition = self._statement.through
        stem, is_own = bare_verb(self._statement), preposition.head is verb
        if is_own or preposition.lower in self._lexicon.directions:
            yield " ".join([stem, *leading_words([preposition])]), goal.mention, 1
        if verb.lemma not in self._lexicon.placing_verbs:
            for end in self._ends.of(noun):
                yield (
                    stem,
                    end.mention,
                    1 if " " in end.mention.name or end.mention.proper else EMPTY,
                )

    def _lacks_its_object(self, verb: Token) -> bool:
        """In "the notes that you send by post", nothing "sends by post"."""
        statement, clause = self._statement, clause_head(self._statement.anchor)
        is_relative = clause.dep == "relcl" and statement.subject.head is not clause.head
        has_gap = statement.construction != "relative" and first_token(clause).tag not in (
            "WRB",
            "IN",
            "WP$",
        )
        return is_relative and has_gap and len(statement.through) == 1 and not verb.child("auxpass")

    def _bound(self, verb: Token, party: Token | None) -> Iterator[_Predication]:
        """The edge to a duty's bearer: a law that "requires providers to test" obliges them."""
        lexicon = self._lexicon
        is_binding = (
            verb.lemma in lexicon.object_control and lexicon.modals.get(verb.lemma) == "required"
        )
        if party and is_binding:
            yield from ((lexicon.oblige, end.mention, 1) for end in self._ends.of(party))

    def _needed(self, verb: Token, end: EdgeEnd) -> list[Token]:
        """The words after an object without which the verb says something else."""
        statement, lexicon = self._statement, self._lexicon
        after = [
            word
            for word in verb.children
            if word.index > end.head.index > verb.index
            and word not in statement.predicate
            and not is_set_off(word)
        ]
        if statement.negated:
            return [w for w in after if w.dep in ("prep", "agent", "advmod", *_SECOND_COMPLEMENTS)]
        if statement.through or end.mention.is_literal:
            return []
        is_light = verb.lemma in lexicon.light_verbs and verb.lemma not in (
            lexicon.be,
            lexicon.have[0],
        )
        is_placed = (is_light or verb.lemma in lexicon.placing_verbs) and not end.rest
        return [
            word
            for word in after
            if word.dep in ("oprd", "acomp")
            or (is_infinitive(word) and verb.lemma in lexicon.object_control)
            or (word.dep == "prep" and (is_placed or word.lower == "as") and not is_dated(word))
            or (word.lower == "from" and word.child("pcomp"))
        ][:1]
