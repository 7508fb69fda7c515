"""How likely a statement is to be what its sentence says."""

from ayextractor.nlp.statements import Construction, Statement
from ayextractor.nlp.syntax import Sentence

_BY_CONSTRUCTION: dict[Construction, float] = {
    "own": 0.95,
    "relative": 0.85,
    "conjunct": 0.85,
    "participle": 0.78,
    "control": 0.8,
    "adverbial": 0.7,
    "apposition": 0.8,
    "possessive": 0.92,
}


def confidence_of(statement: Statement, sentence: Sentence, resolved: bool) -> float:
    score = _BY_CONSTRUCTION[statement.construction]
    score *= max(0.7, 1 - 0.004 * max(len(sentence.tokens) - 20, 0))
    return round(score * (0.9 if resolved else 1), 2)
