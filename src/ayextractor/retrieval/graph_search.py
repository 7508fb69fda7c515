"""The graph back end: a short walk from the query's names, through the passages that have them."""

import numpy as np

from ayextractor.library.passage_names import MENTION, MOST_TERMS, codes_of
from ayextractor.library.passage_rows import Scores
from ayextractor.nlp.words import content_terms, terms_in
from ayextractor.retrieval.links import links_from
from ayextractor.retrieval.query_state import QueryState, best

HOME_WEIGHT = 10
LOWER_CASE = 0.3
FOLLOWED = 3
ONWARD = 0.7


def graph_scores(state: QueryState) -> Scores:
    scores = state.filtered(_named(state))
    reached = scores.copy()
    for row in best(scores, FOLLOWED).tolist():
        links = links_from(state, row)
        onward = links.strengths * (links.rows != row) * (ONWARD * scores[row])
        np.maximum.at(reached, links.rows, scores[links.rows] + onward)
    return state.filtered(reached)


def _named(state: QueryState) -> Scores:
    """A name shares the rarity of its words among its passages, and its homes get the most."""
    others = [name for names in state.synonyms.values() for name in names]
    rarities = {
        term: state.index.postings(state.db, term).rarity
        for name in others
        for term in content_terms(name)
    } | state.rarities
    text = ", ".join([state.query, *others])
    terms = list(terms_in(text))[:MOST_TERMS]
    words = [text[start:end] for _, start, end in terms]
    # A query is often typed without capitals.
    codes = codes_of(words) | np.uint32(1)
    known = state.index.names(state.db, codes)
    found = known.find(codes)
    rarity = np.cumsum([0, *(rarities.get(term, 0) for term, _, _ in terms)])
    has_capital = np.array([word[0].isupper() for word in words], np.bool_)[found.starts]
    weights = (rarity[found.stops] - rarity[found.starts]) * np.where(has_capital, 1, LOWER_CASE)
    names, rows, kinds = known.passages(found)
    shares = np.where(kinds < MENTION, HOME_WEIGHT, 1)
    shares = shares / np.sqrt(np.bincount(names, shares**2)[names])
    return np.bincount(rows, (weights * ~found.is_part)[names] * shares, state.index.size).astype(
        np.float32
    )
