"""The items of a list that complete its lead-in: "The tenant must not: (a) sublet the flat"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ayextractor.nlp.clauses import statements_about
from ayextractor.nlp.entities import PhraseEntities
from ayextractor.nlp.phrases import Phrase, conjuncts, first_token, noun_phrase, spell
from ayextractor.nlp.statements import Statement
from ayextractor.nlp.syntax import NOUNS, SUBJECTS, VERBS, Sentence, Token

REACH = 1500
"""A claim's quote runs from the lead-in to its item, and may be this many characters long."""


@dataclass(frozen=True)
class LeadIn:
    sentence: Sentence
    subject: Phrase
    helpers: list[Token]
    """The words between the subject and the colon: "must not", "agrees to"."""

    def governs(self, item: Sentence) -> bool:
        first = item.tokens[0]
        is_verb = (
            first.pos in VERBS
            or first.dep == "neg"
            or (first.pos == "ADV" and first.head.pos in VERBS)
        )
        return is_verb and item.end - self.sentence.start <= REACH

    def statements(self, item: Sentence, entities: PhraseEntities) -> Iterator[Statement]:
        lexicon = item.lexicon
        root = next(token for token in item.tokens if token.is_root)
        if root.pos not in VERBS or (
            root.tag in ("VBG", "VBN") and not root.child("aux", "auxpass")
        ):
            return
        if not self.helpers and root.tag == "VB" and not root.child("aux"):
            return  # A label before a list of commands is not their subject.
        is_denied = any(word.lower in lexicon.negators for word in self.helpers)
        modals = [modal for word in self.helpers if (modal := lexicon.modals.get(word.lemma))]
        for verb in conjuncts(root):
            if verb.child(*SUBJECTS):
                return
            for statement in statements_about(self.subject, verb, item, entities):
                yield replace(
                    statement,
                    implied=spell(self.helpers, self.sentence),
                    negated=statement.negated != is_denied,
                    modality=modals[0] if modals else statement.modality,
                )


def lead_in_of(sentence: Sentence) -> LeadIn | None:
    """A sentence that ends in a subject, perhaps with its modal, and a colon."""
    *words, colon = sentence.tokens
    lexicon = sentence.lexicon
    helpers: list[Token] = []
    while words and (
        words[-1].lemma in lexicon.modals
        or words[-1].lower in lexicon.negators
        or words[-1].lower == "to"
    ):
        helpers.insert(0, words.pop())
    if colon.text != ":" or not words or words[-1].pos not in (*NOUNS, "PRON"):
        return None
    head = words[-1]
    is_subject = head.dep in SUBJECTS if helpers else first_token(head).index == 0 and head.is_root
    if not is_subject or any(word.lemma == "have" for word in helpers[-1:]):
        return None
    tokens = [token for token in noun_phrase(head, sentence).tokens if token.index <= head.index]
    return LeadIn(sentence, Phrase(head, tokens), helpers)
