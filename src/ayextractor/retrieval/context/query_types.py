"""What kind of question a query is, in English or French, and which tiers can answer it."""

import re

from ayextractor.config.settings import Settings
from ayextractor.nlp.words import STOP_WORDS, stem, terms_in, words_of
from ayextractor.retrieval.context.models import QueryType, RetrievalPlan, Tier

RELATIONAL = re.compile(
    r"\b(relat(e[sd]?|ion\w*)|connect\w*|link\w*|interact\w*|compar\w*|differ\w*|between|versus|vs"
    r"|in common|to do with|liens?|liee?s?|entre|interagi\w*|en commun)\b"
)
EXPLORATORY = re.compile(
    r"\b(summari[sz]e|summary|everything|all about|tell me about|(known?|say|said) about|describe"
    r"|resume[rz]?|tout (ce|sur)|parle[rz]?( moi)? de|decri[sv]\w*)\b"
)
CONCEPTUAL = re.compile(
    r"\b(themes?|topics?|overview|gist|issues|challenges|trends|takeaways?|lessons|big picture"
    r"|(main|key|central|major) (idea|point|subject|finding|message|concern|argument|conclusion)s?"
    r"|enjeux?|sujets?|thematiques?|idees|apercu|de quoi)\b|^(why|explain|pourquoi)\b| about$"
)
# Words that a question about a whole library or document uses, and that name no subject.
_GENERAL = """
all across appear article big book central collection come common concern conclusion contain corpus
cover deal describe discuss discussed document dominant emerge everything file finding gist give
idea important issue challenge key know lesson library list main major message most note overall
overview paper picture please point recurring report run say show story subject summarise summarize
summary takeaway talk tell text theme through throughout top topic trend up argument
aborde apercu bibliotheque donne enjeu enjeux grand grandes idee idees livre moi parle parlent
principal principale principaux resume resumez s sujet texte thematique tous tout traite traitent
"""
GENERAL = frozenset(stem(word) for word in _GENERAL.split()) | STOP_WORDS
USUAL_TOKENS: dict[Tier, int] = {"community": 130, "entity": 110, "chunk": 170}


def subject_terms(query: str) -> list[str]:
    """The terms that say what a query is about, rather than what kind of answer it wants."""
    return list(dict.fromkeys(term for term, _, _ in terms_in(query) if term not in GENERAL))


def query_type(query: str, named_entities: int) -> QueryType:
    words = " ".join(words_of(query))
    if named_entities > 1 and RELATIONAL.search(words):
        return "relational"
    if CONCEPTUAL.search(words):
        return "conceptual"
    is_bare_name = named_entities > 0 and STOP_WORDS.isdisjoint(words.split()) and "?" not in query
    return "exploratory" if EXPLORATORY.search(words) or is_bare_name else "factual"


def plan_retrieval(kind: QueryType, settings: Settings, *, is_broad: bool) -> RetrievalPlan:
    """A broad question names nothing that a passage could match."""
    counts: dict[Tier, int] = {
        "community": settings.rag_retrieval_top_k_communities,
        "entity": settings.rag_retrieval_top_k_entities,
        "chunk": 0 if is_broad else settings.rag_retrieval_top_k_chunks,
        "corpus": int(settings.rag_include_corpus_graph),
    }
    if kind == "factual":
        counts["community"] = 0
    cost = sum(counts[tier] * tokens for tier, tokens in USUAL_TOKENS.items())
    return RetrievalPlan(
        query_type=kind,
        levels_to_query=[tier for tier, count in counts.items() if count],
        estimated_token_cost=min(cost, settings.rag_context_token_budget),
    )
