"""Whether the statements that a model cites bear out the sentence that it wrote."""

from collections.abc import Sequence

from ayextractor.models.llm.grounding import numbers_in, words_in
from ayextractor.models.llm.negation import NEGATORS
from ayextractor.research.answering.passages import Statement
from ayextractor.research.words import alike, terms

LEAST_SHARED = 0.6
"""The share of a sentence's words that its statements must have, or have the like of."""


def context_of(statements: Sequence[Statement]) -> str:
    """With the headings and titles, which say whom a statement is about."""
    return " ; ".join(
        f"{each.resolved} ; {each.passage.heading} ; {each.source.title} ; {each.source.filename}"
        for each in statements
    )


def bears_out(text: str, statements: Sequence[Statement], question: str) -> bool:
    """Its numbers and names are theirs, as are most of its words, and so is any denial."""
    cited = context_of(statements)
    known, asked = terms(cited), terms(question)
    own = terms(text)
    if not statements or not own & known or numbers_in(text) - numbers_in(cited):
        return False
    written = [text[word.start : word.end] for word in words_in(text)[1:]]
    if not terms(" ".join(word for word in written if word[0].isupper())) <= known | asked:
        return False
    # The question's words may frame a sentence, but are no evidence for it.
    weighed = own - (asked - known)
    if sum(bool(alike(term) & known) for term in weighed) < LEAST_SHARED * len(weighed):
        return False
    closest = max(statements, key=lambda each: len(own & each.terms))
    return _denies_alike(text, closest)


def _denies_alike(text: str, statement: Statement) -> bool:
    negators = NEGATORS.get(statement.source.language, NEGATORS["en"])
    denies = bool(negators.first_in(text, verbs=True))
    clauses = statement.text.replace(" but ", ";").replace(",", ";").split(";")
    own = terms(text)
    most = max(len(own & terms(clause)) for clause in clauses)
    closest = [clause for clause in clauses if len(own & terms(clause)) == most]
    if denies:
        return bool(negators.first_in(statement.text, verbs=True))
    return any(not negators.first_in(clause, verbs=True) for clause in closest)
