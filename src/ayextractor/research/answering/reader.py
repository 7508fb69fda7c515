"""Reading passages for the answer to one question, and weighing how far it can be relied on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp, log

from ayextractor.core.models.passages import SearchHit
from ayextractor.core.tokens import estimate_tokens
from ayextractor.models.local.generator import Generated
from ayextractor.nlp.words import numbers_in
from ayextractor.research.answering.calibration import probabilities
from ayextractor.research.answering.computed import is_one_of_several, needs_all_rows
from ayextractor.research.answering.models import Models
from ayextractor.research.answering.sentences import (
    as_spelt,
    as_written,
    find_words,
    overlap,
    share_of,
)
from ayextractor.research.answering.sources import Sources
from ayextractor.research.intent import asks_yes_or_no
from ayextractor.research.names import Name
from ayextractor.retrieval.reranking import question_in

CONTEXT_TOKENS = 500
LEAST_SCORE = 0.2
"""Of the best passage's. One that the search thinks less of costs time, and only distracts."""
MOST_PASSAGES = 5
FOCUS_TOKENS = 90
"""A supporting sentence that is shorter than this is checked with the one before it."""
CANDIDATES = 4
CONTRADICTED = 0.6
MARGIN_SCALE = 4
"""The span reader is far surer of itself than it is right."""
YES, NO = "yes", "no"
REFUSALS = ("", "unanswerable", "not enough information", "unknown")

# The reader was trained on these wordings.
ANSWER = "Answer based on context:\n\n{context}\n\n{question}"
ANSWER_OR_NOT = (
    'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
    "\n\n{context}\n\n{question}"
)
YES_OR_NO = "{context}\n\nAnswer this question with yes or no: {question}"
VERIFY = (
    '{context}\n\nQuestion: "{question}"\n\nResponse: "{answer}"\n\n'
    "Does the response correctly answer the question?"
)

_ASKS_FOR_SUBJECT = re.compile(r"who\b(?! (?:do|does|did|can|should|will)\b)", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"\(?\w[.)]")

Scored = tuple[float, SearchHit]


@dataclass(frozen=True)
class Reading:
    question: str
    answer: str
    alternatives: list[str]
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
        is_polar = asks_yes_or_no(question)
        prompt = _prompt(YES_OR_NO if is_polar else ANSWER, asked, passages)
        replies = await self.models.generate(prompt, count=CANDIDATES)
        is_polar |= " or " in question and replies[0].text.lower() in (YES, NO)
        reply = next(
            (each for each in replies if _may_answer(each, is_polar, passages)), replies[0]
        )
        answer = reply.text.lower() if is_polar else as_spelt(reply.text, [s for _, s in sentences])
        relevance, support = _support(answer, sentences)
        chain = self._chain(support, names, passages, sentences)
        own = self.sources.passages[support.id]
        linked = [s for s in chain if self.sources.link(self.sources.passages[s.id], own, names)]
        focus = "\n\n".join(self.window(each).text_in_context for each in (*chain, support))
        asked = _in_the_words_of(focus, question, names)
        opinions, pointed = await self._pointed(asked, answer, support)
        alternatives = [*(each.text for each in replies), *pointed]
        signals = {
            **opinions,
            **_generated(reply, replies, question),
            "is_quoted": float(not is_polar and bool(find_words(answer, support.text_in_context))),
            **await self._second_opinions(asked, answer, focus),
            **self._named(names, support, chain, linked),
            "sentence_relevance": relevance,
            "best_relevance": sentences[0][0],
            "passage_relevance": max(p.reranker_score or sentences[0][0] for p in passages[:1]),
            "in_first_passage": float(passages[0].id in [each.id for each in (*chain, support)]),
        }
        answer = as_written(answer, support.text_in_context) if signals["is_quoted"] else answer
        right, answerable = probabilities(self.models.size, signals)
        is_sound = (
            _may_answer(reply, is_polar, passages)
            and numbers_in(answer) <= numbers_in(focus)
            and bool(signals["codes_found"])
            and self._is_about(names, support, chain, linked)
            and not (_ASKS_FOR_SUBJECT.match(question_in(question)) and _both_object(signals))
            and not (answer == YES and self._is_of_another(names, support))
            and not needs_all_rows(question, support)
            and not is_one_of_several(question, support, (each for _, each in sentences))
        )
        right *= is_sound
        self.models.ctx.record(
            "reading", answer=answer, signals=signals, is_sound=is_sound, right=right
        )
        return Reading(
            question, answer, alternatives, support, chain, passages, sentences, right, answerable
        )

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

    def window(self, sentence: SearchHit) -> SearchHit:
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

    async def _second_opinions(self, question: str, answer: str, focus: str) -> dict[str, float]:
        """What the models make of the supporting sentences alone."""
        generate = self.models.generate
        (alone,) = await generate(ANSWER_OR_NOT.format(context=focus, question=question))
        (verdict,) = await generate(VERIFY.format(context=focus, question=question, answer=answer))
        sure, sure_alone = exp(verdict.log_probability), exp(alone.log_probability)
        signals = {
            "declines_alone": sure_alone * (alone.text.lower() in REFUSALS),
            "agrees_alone": sure_alone * overlap(alone.text, answer),
            "verified": sure if verdict.text.lower().startswith(YES) else 1 - sure,
        }
        if self.models.has_checkers:
            (nli,) = await self.models.entailment([(focus, _as_statement(question, answer))])
            verdicts = nli["entailment"], nli["contradiction"]
            signals["entailed"], signals["contradicted"] = verdicts[:: -1 if answer == NO else 1]
        return signals

    async def _pointed(
        self, question: str, answer: str, support: SearchHit
    ) -> tuple[dict[str, float], list[str]]:
        """The span reader's own answer in the supporting passage, with its signals."""
        if not self.models.has_checkers:
            return {}, []
        own = self.sources.passages[support.id]
        context = own.text_in_context.removesuffix(own.body)
        (span,) = await self.models.point(question, [(context, own.body)])
        words = own.body[span.start : span.end]
        sure = 1 / (1 + exp(-span.margin / MARGIN_SCALE))
        return {"span_found": sure, "span_agrees": sure * overlap(words, answer)}, [words]

    def _named(
        self,
        names: Sequence[Name],
        support: SearchHit,
        chain: Sequence[SearchHit],
        linked: Sequence[SearchHit],
    ) -> dict[str, float]:
        """Whether the cited words are about what was asked for."""
        sources = self.sources

        def around(sentences: Sequence[SearchHit]) -> str:
            passages = (sources.passages[each.id] for each in (*sentences, support))
            return " ".join(
                f"{sources.texts[p.document_id].label} {p.text_in_context}" for p in passages
            )

        def in_documents(name: Name) -> float:
            return max(sources.share_in_document(name, s.document_id) for s in (*linked, support))

        codes = [name for name in names if name.is_code and not name.text.isdigit()]
        return {
            "names_in_passage": min((name.share_in(around(chain)) for name in names), default=1),
            "names_linked": min((name.share_in(around(linked)) for name in names), default=1),
            "names_in_document": min(map(in_documents, names), default=1),
            "codes_found": float(all(code.is_in(around(linked)) for code in codes)),
        }

    def _is_about(
        self,
        names: Sequence[Name],
        support: SearchHit,
        chain: Sequence[SearchHit],
        linked: Sequence[SearchHit],
    ) -> bool:
        """No document answers for a year that it lacks, or for a name that others are about.

        Any other name may be the asker's own word for something, as "iPhone" is for "iOS".
        """
        sources = self.sources

        def is_met(name: Name) -> bool:
            if not (name.is_code or sources.documents_about(name)):
                return True
            documents = {
                each.document_id for each in (*(chain if name.is_code else linked), support)
            }
            return any(sources.share_in_document(name, id) >= 0.5 for id in documents)

        return all(map(is_met, names))

    def _is_of_another(self, names: Sequence[Name], support: SearchHit) -> bool:
        """Whether it opens with a name that was not asked about, and no model can check that."""
        if self.models.has_checkers or any(name.is_in(support.body) for name in names):
            return False
        return bool(names) and support.body.startswith(
            tuple(self.sources.proper_names_in(support.body))
        )


def _prompt(template: str, question: str, passages: Sequence[SearchHit]) -> str:
    context = "\n\n".join(passage.text_in_context for passage in passages)
    return template.format(context=context, question=question)


def _may_answer(reply: Generated, is_polar: bool, passages: Sequence[SearchHit]) -> bool:
    """Not a refusal, a clause's number, or a title that the text itself does not repeat."""
    words = reply.text.lower()
    if is_polar or words in (YES, NO):
        return is_polar and words in (YES, NO)
    if words in REFUSALS or _ITEM_NUMBER.fullmatch(words):
        return False
    is_said = any(find_words(words, passage.body) for passage in passages)
    return is_said or not any(find_words(words, passage.section or "") for passage in passages)


def _both_object(signals: Mapping[str, float]) -> bool:
    """The generator takes a founder for a chair. The two other models seldom both do.

    Only a question about a subject makes a statement that is well formed enough to go by.
    """
    is_contradicted = signals.get("contradicted", 0) > CONTRADICTED
    return is_contradicted and signals["span_found"] < 0.5


def _as_statement(question: str, answer: str) -> str:
    """Roughly, which is enough for the entailment model."""
    asked = question_in(question).rstrip("? ")
    if answer in (YES, NO):
        return asked.rpartition(", ")[2].partition(" ")[2] + "."
    if subject := _ASKS_FOR_SUBJECT.match(asked):
        return f"{answer}{asked[subject.end() :]}."
    return f"{asked} {answer}."


def _fitting(ranked: Sequence[SearchHit]) -> list[SearchHit]:
    kept, room = list[SearchHit](), CONTEXT_TOKENS
    for passage in ranked[:MOST_PASSAGES]:
        tokens = estimate_tokens(passage.text_in_context)
        if kept and (room < tokens / 2 or passage.score < LEAST_SCORE * kept[0].score):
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


def _in_the_words_of(text: str, question: str, names: Sequence[Name]) -> str:
    for name in (name for name in names if not Name(name.text).share_in(text)):
        question = question.replace(
            name.text, next((a for a in name.aliases if a in text), name.text)
        )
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


def _generated(reply: Generated, replies: Sequence[Generated], question: str) -> dict[str, float]:
    is_yes_or_no = reply.text.lower() in (YES, NO)
    mass = sum(exp(each.log_probability) * overlap(each.text, reply.text) for each in replies)
    rivals = (each.log_probability for each in replies if not overlap(each.text, reply.text))
    return {
        "probability": exp(reply.log_probability),
        "token_probability": exp(reply.log_probability / reply.tokens),
        "alike_probability": mass,
        "rival_probability": exp(max(rivals, default=-20)),
        "length": log(reply.tokens),
        "is_yes_or_no": float(is_yes_or_no),
        "repeats_question": share_of(reply.text, question) * (" or " not in question),
    }
