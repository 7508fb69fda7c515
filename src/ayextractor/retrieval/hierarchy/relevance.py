"""How well a text answers a query. Only short lists are embedded, and only on demand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from ayextractor.models.embeddings.base import Vectors
from ayextractor.models.embeddings.embedder import Embedder
from ayextractor.nlp.words import terms_in

MEANING_SHARE = 0.7
DIGITS = 4
FLOOR = 0.2
"""Under this, a text has nothing to do with the query."""
SHARE_OF_BEST = 0.55


@dataclass(frozen=True)
class Relevance:
    terms: Sequence[str]
    embedder: Embedder
    vector: Vectors | None
    """The query's. Without one, words alone count."""

    def by_words(self, texts: Sequence[str]) -> list[float]:
        """The share of the query that each text holds, in which rare terms weigh most."""
        wanted = set(self.terms)
        held = [wanted.intersection(term for term, _, _ in terms_in(text)) for text in texts]
        counts = Counter(term for terms in held for term in terms)
        weights = {term: log(2 + len(texts) / (1 + counts[term])) for term in self.terms}
        total = sum(weights.values()) or 1
        return [sum(weights[term] for term in sorted(terms)) / total for terms in held]

    def of(self, texts: Sequence[str]) -> list[float]:
        """From 0 to 1."""
        words = self.by_words(texts)
        if self.vector is None or not texts:
            return words
        cosines = (self.embedder.embed_now(texts) @ self.vector).clip(0, 1).tolist()
        return [
            round(MEANING_SHARE * cosine + (1 - MEANING_SHARE) * share, DIGITS)
            for cosine, share in zip(cosines, words, strict=True)
        ]


def cutoff(scores: Sequence[float]) -> float:
    """The score under which a tier's results are pruned."""
    return max(FLOOR, SHARE_OF_BEST * max(scores, default=0))
