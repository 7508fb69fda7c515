"""Reading passages for the answer to one question, and weighing how far it can be relied on."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

from ayextractor.core.models.passages import SearchHit
from ayextractor.core.tokens import estimate_tokens
from ayextractor.models.llm.grounding import numbers_in
from ayextractor.models.local.generator import Generated
from ayextractor.research.answering.calibration import probabilities
from ayextractor.research.answering.computed import needs_all_rows
from ayextractor.research.answering.models import Models
from ayextractor.research.answering.sentences import (
    as_written,
    find_words,
    overlap,
    share_of,
)
from ayextractor.research.answering.sources import Sources
from ayextractor.research.names import Name
from ayextractor.retrieval.reranking import question_in

CONTEXT_TOKENS = 560
MOST_PASSAGES = 5
FOCUS_TOKENS = 90
"""A supporting sentence that is shorter than this is checked with the one before it."""
CANDIDATES = 4
YES, NO = "yes", "no"
REFUSALS = ("", "unanswerable", "not enough information", "unknown")

# The reader was trained on these wordings.
ANSWER = "Answer based on context:\n\n{context}\n\n{question}"
ANSWER_OR_NOT = (
    'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
    "\n\n{context}\n\n{question}"
)
VERIFY = (
    '{context}\n\nQuestion: "{question}"\n\nResponse: "{answer}"\n\n'
    "Does the response correctly answer the question?"
)

Scored = tuple[float, SearchHit]


@dataclass(frozen=True)
class Reading:
    question: str
    answer: str
    """Empty if the reader gave none that the passages bear out."""
    support: SearchHit
    chain: list[SearchHit]
    """The other sentences that it takes to get from the question's names to the support."""
    passages: list[SearchHit]
    sentences: list[Scored]
    """All that were read, the most relevant first."""
    right: float
    """The probability that the answer is right."""
    answerable: float
    """The probability that the passages hold an answer."""

    @property
    def is_yes_or_no(self) -> bool:
        return self.answer in (YES, NO)


@dataclass(frozen=True)
class Reader:
    models: Models
    sources: Sources

    async def read(self, question: str, ranked: Sequence[SearchHit]) -> Reading:
        names = self.sources.names(question)
        passages = _fitting(ranked)
        asked = _with_aliases(question, names, passages)
        sentences = await self.scored(asked, passages)
        reply, *others = await self.models.generate(
            _prompt(ANSWER, asked, passages), count=CANDIDATES
        )
        answer = reply.text.lower() if reply.text.lower() in (YES, NO) else reply.text
        relevance, support = _support(answer, sentences)
        chain = self._chain(support, names, passages, sentences)
        focus = "\n\n".join(self._window(each).text_in_context for each in (*chain, support))
        signals = {
            **_generated(reply, others, question, support),
            **await self._second_opinions(asked, answer, focus, passages),
            **self._named(question, names, [*chain, support]),
            "sentence_relevance": relevance,
            "best_relevance": sentences[0][0],
            "passage_relevance": max(p.reranker_score or sentences[0][0] for p in passages[:1]),
            "chain": float(bool(chain)),
        }
        answer = as_written(answer, support.text_in_context) if signals["is_quoted"] else answer
        right, answerable = probabilities(self.models.size, signals)
        is_sound = answer.lower() not in REFUSALS and not numbers_in(answer) - numbers_in(focus)
        if not (is_sound and signals["codes_found"]) or needs_all_rows(question, support):
            right = 0.0
        self.models.ctx.record(
            "reading", question=question, answer=answer, signals=signals, right=right
        )
        return Reading(question, answer, support, chain, passages, sentences, right, answerable)

    async def scored(self, question: str, passages: Sequence[SearchHit]) -> list[Scored]:
        """The passages' sentences, the most relevant first."""
        sentences = [
            sentence for passage in passages for sentence in self.sources.sentences(passage)
        ]
        texts = [sentence.text_in_context for sentence in sentences]
        scores = await self.models.relevance(question_in(question), texts)
        return sorted(zip(scores, sentences, strict=True), key=lambda scored: -scored[0])

    async def glance(self, question: str, sentences: Sequence[SearchHit]) -> Generated | None:
        """What a few sentences answer by themselves."""
        (reply,) = await self.models.generate(_prompt(ANSWER_OR_NOT, question, sentences))
        return None if reply.text.lower() in REFUSALS else reply

    async def skim(
        self, question: str, passages: Sequence[SearchHit]
    ) -> tuple[Generated, list[Scored]]:
        """The likeliest answer, unchecked, with the sentences that were read."""
        (reply,) = await self.models.generate(_prompt(ANSWER, question, passages))
        return reply, await self.scored(question, passages)

    def _window(self, sentence: SearchHit) -> SearchHit:
        """With the sentence before, which may say who "it" or "she" is."""
        passage = self.sources.passages[sentence.id]
        before = [each for each in self.sources.sentences(passage) if each.end <= sentence.start][
            -1:
        ]
        window = self.sources.joined([*before, sentence])
        return window if estimate_tokens(window.body) <= FOCUS_TOKENS else sentence

    def _chain(
        self,
        support: SearchHit,
        names: Sequence[Name],
        passages: Sequence[SearchHit],
        sentences: Sequence[Scored],
    ) -> list[SearchHit]:
        """For each name that the support is not about, the best sentence that is."""
        own, chain = self.sources.passages[support.id], list[SearchHit]()
        label = self.sources.texts[own.document_id].label
        for name in names:
            if name.is_in(" ".join([label, *(p.text_in_context for p in (own, *chain))])):
                continue
            naming = [p for p in passages if name.is_in(p.text_in_context)]
            naming.sort(key=lambda p: not name.is_in(p.section or ""))
            links = [(p, self.sources.link(p, own, names)) for p in naming]
            for passage, link in [*(each for each in links if each[1]), *links][:1]:
                holding = (s for _, s in sentences if s.id == passage.id and (link or "") in s.body)
                chain += [sentence for sentence in [next(holding, None)] if sentence]
        return chain

    async def _second_opinions(
        self, question: str, answer: str, focus: str, passages: Sequence[SearchHit]
    ) -> dict[str, float]:
        (alone,) = await self.models.generate(
            ANSWER_OR_NOT.format(context=focus, question=question)
        )
        declines = alone.text.lower() in REFUSALS
        (verdict,) = await self.models.generate(
            VERIFY.format(context=focus, question=question, answer=answer)
        )
        sure = exp(verdict.log_probability)
        (nli,) = await self.models.entailment([(focus, f"{question.rstrip('?')} {answer}.")])
        signals = {
            "declines_alone": exp(alone.log_probability) * declines,
            "agrees_alone": exp(alone.log_probability) * overlap(alone.text, answer),
            "verified": sure if verdict.text.lower().startswith(YES) else 1 - sure,
            "entailed": nli["entailment"],
            "contradicted": nli["contradiction"],
        }
        parts = [(p.text_in_context.removesuffix(p.body), p.body) for p in passages]
        if spans := await self.models.point(question, parts):
            texts = [body[s.start : s.end] for s, (_, body) in zip(spans, parts, strict=True)]
            margin, best = max(zip((span.margin for span in spans), texts, strict=True))
            signals |= {"span_margin": margin, "span_agrees": overlap(best, answer)}
        return signals

    def _named(
        self, question: str, names: Sequence[Name], cited: Sequence[SearchHit]
    ) -> dict[str, float]:
        """Whether the cited words are about what was asked for."""
        sources = self.sources
        passages = " ".join(sources.passages[each.id].text_in_context for each in cited)
        around = " ".join([passages, *(sources.texts[each.document_id].label for each in cited)])

        def in_documents(name: Name) -> float:
            return max(sources.share_in_document(name, each.document_id) for each in cited)

        codes = [name for name in names if name.is_code and not name.text.isdigit()]
        return {
            "names_in_passage": min((name.share_in(around) for name in names), default=1),
            "names_in_document": min(map(in_documents, names), default=1),
            "codes_found": float(all(code.is_in(around) for code in codes)),
            "terms_in_passage": share_of(question, around),
            "terms_in_sentence": share_of(question, " ".join(c.text_in_context for c in cited)),
        }


def _prompt(template: str, question: str, passages: Sequence[SearchHit]) -> str:
    context = "\n\n".join(passage.text_in_context for passage in passages)
    return template.format(context=context, question=question)


def _fitting(ranked: Sequence[SearchHit]) -> list[SearchHit]:
    kept, room = list[SearchHit](), CONTEXT_TOKENS
    for passage in ranked[:MOST_PASSAGES]:
        tokens = estimate_tokens(passage.text_in_context)
        if kept and room < tokens / 2:
            break
        kept.append(passage)
        room -= tokens
    return kept


def _with_aliases(question: str, names: Sequence[Name], passages: Sequence[SearchHit]) -> str:
    """The reader cannot know that the user has merged two names, unless the question says so."""
    text = " ".join(passage.body for passage in passages)
    for name in names:
        unlike = (a for a in name.aliases if a in text and not Name(a).share_in(name.text))
        if alias := next(unlike, None):
            question = question.replace(name.text, f"{name.text} ({alias})", 1)
    return question


def _support(answer: str, sentences: Sequence[Scored]) -> Scored:
    """The most relevant sentence of those that have most of the answer."""
    if answer in (YES, NO):
        return sentences[0]

    def holds(scored: Scored) -> float:
        sentence = scored[1]
        if find_words(answer, sentence.body):
            return 2
        return (
            round(share_of(answer, sentence.body) + share_of(answer, sentence.text_in_context), 1)
            / 2
        )

    return max(sentences, key=holds)


def _generated(
    reply: Generated, others: Sequence[Generated], question: str, support: SearchHit
) -> dict[str, float]:
    is_yes_or_no = reply.text.lower() in (YES, NO)
    mass = sum(
        exp(each.log_probability) * overlap(each.text, reply.text) for each in (reply, *others)
    )
    rivals = (each.log_probability for each in others if not overlap(each.text, reply.text))
    return {
        "probability": exp(reply.log_probability),
        "token_probability": exp(reply.log_probability / reply.tokens),
        "alike_probability": mass,
        "rival_probability": exp(max(rivals, default=-20)),
        "is_yes_or_no": float(is_yes_or_no),
        "is_quoted": float(
            not is_yes_or_no and bool(find_words(reply.text, support.text_in_context))
        ),
        "repeats_question": share_of(reply.text, question) * (" or " not in question),
    }
