"""A cross-encoder reads the query together with each of the best passages."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath

from ayextractor.config.settings import Settings
from ayextractor.core.errors import ModelUnavailable
from ayextractor.core.models import SearchHit
from ayextractor.models.local.catalog import RERANKER
from ayextractor.models.local.encoders import PairClassifier
from ayextractor.nlp.words import STOP_WORDS, Term, content_terms, terms_in
from ayextractor.readers.chunking.cuts import sentences_in

TOKENS_A_PASSAGE = 190
"""Where passages are longer than this on average, fewer are read, so that the time stays even."""
QUERY_CHARACTERS = 500
LEAST_MATCH, SHARE_OF_BEST = 0.08, 0.3
KEY_WORDS = re.compile(r"""["“«]([^"“”«»]+)["”»]|(?<=\w\s)([A-Z\d][\w&.-]*\w)""")


def load_reranker(settings: Settings) -> PairClassifier:
    return PairClassifier.load(RERANKER, settings.models_dir, settings.gpu_embedding_backend)


def scores(query: str, texts: Iterable[str], settings: Settings) -> list[float]:
    """The log-odds that a text answers the query, for as many of the first as there is time for."""
    model, query = load_reranker(settings), query[-QUERY_CHARACTERS:]
    room, asked = settings.search_rerank_depth * TOKENS_A_PASSAGE, model.count_tokens(query)
    pairs = []
    for text in texts:
        pairs.append((query, text))
        if (room := room - asked - model.count_tokens(text)) <= 0:
            break
    return [round(score, 4) for score in model.logits(pairs)[:, 0].tolist()]


def strength(odds: float) -> float:
    """A score from 0 to 1. The log-odds run low: at -3 a passage often answers."""
    return (1 + math.tanh((odds + 3) / 5)) / 2


def best_matches(query: str, texts: Sequence[str], settings: Settings) -> dict[int, float]:
    """The places of the short texts that match, the best first, with scores from 0 to 1.

    Without the reranker, a score is the share of the query's words that the text has.
    """
    asked = content_terms(query)
    found = [len(asked & content_terms(text)) / (len(asked) or 1) for text in texts]
    if texts and settings.search_rerank_depth:
        with suppress(ModelUnavailable):  # the search before it has said so
            found = [strength(odds) for odds in scores(question_in(query), texts, settings)]
    least = max(LEAST_MATCH, SHARE_OF_BEST * max(found, default=0))
    order = sorted(enumerate(found), key=lambda pair: -pair[1])
    return {at: round(score, 4) for at, score in order if score >= least}


def question_in(query: str, headings: Iterable[str] = ()) -> str:
    """Of a request in several sentences: its questions, and what the others name or quote.

    Words in a row that one of `headings` has too, such as "cash flow statement", name a section.
    The model learnt from short questions, and takes greetings and instructions for the subject.
    """
    sentences = sentences_in(query)
    has_question = any(each.endswith("?") and len(content_terms(each)) > 1 for each in sentences)
    kept, labels = [], [content_terms(heading) for heading in dict.fromkeys(headings)]
    for sentence in sentences:
        marked = KEY_WORDS.findall(sentence)
        is_aside = not sentence.endswith("?") if has_question else any(q for q, _ in marked)
        if is_aside and len(sentences) > 1:
            names = [quoted or name for quoted, name in marked]
            names += [each for each in _sections(sentence, labels) if each not in " ".join(names)]
            sentence = " ".join(names) + "." * bool(names)
        kept.append(sentence)
    return " ".join(filter(None, kept)) or query


def _sections(sentence: str, labels: Sequence[frozenset[str]]) -> list[str]:
    """The longest run of two or more of the sentence's words that one label has, if any."""
    words = [word for word in terms_in(sentence) if word[0] not in STOP_WORDS]
    longest: list[Term] = []
    for label in labels:
        run: list[Term] = []
        for word in words:
            run = [*run, word] if word[0] in label else []
            longest = max(longest, run, key=len)
    return [sentence[longest[0][1] : longest[-1][2]]] if len(longest) > 1 else []


def as_read(hit: SearchHit, synonyms: Mapping[str, Sequence[str]]) -> str:
    """Under its file's name and title. Another name for one in the query is followed by that."""
    text = f"{PurePath(hit.filename).stem}. {hit.in_context(hit.title)}"
    for asked, others in synonyms.items():
        if asked.lower() not in text.lower():
            names = "|".join(map(re.escape, others))
            text = re.sub(rf"\b(?:{names})\b", rf"\g<0> ({asked.replace(chr(92), ' ')})", text)
    return text
