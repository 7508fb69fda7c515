"""Reading passages for the answer to one question, and weighing how far it can be relied on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import exp, log

from ayextractor.core.models.passages import SearchHit
from ayextractor.core.tokens import estimate_tokens
from ayextractor.core.wording import listed
from ayextractor.models.local.generator import Generated
from ayextractor.research.answering.calibration import probabilities
from ayextractor.research.answering.models import Models
from ayextractor.research.answering.sentences import (
    Scored,
    as_spelt,
    as_written,
    find_words,
    overlap,
    share_of,
    whole_list,
)
from ayextractor.research.answering.sources import Sources
from ayextractor.research.answering.vetoes import (
    ASKS_FOR_SUBJECT,
    NO,
    REFUSALS,
    SILENT,
    YES,
    Candidate,
    may_answer,
)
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
RIVALS_READ, AFFIRMED = 2, 0.75
LONGEST_ITEM_WORDS, QUOTE_WORDS = 5, 120
MARGIN_SCALE = 4
"""The span reader is far surer of itself than it is right."""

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

_LEANS_BACK = re.compile(r"(?:However|But|Otherwise|Nonetheless|Such|It|They|He|She)\b")
_ENDS_PARAGRAPH = re.compile(r"[.!?。]\W*\n\s*$")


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

    async def read(
        self, question: str, ranked: Sequence[SearchHit], tokens: int = CONTEXT_TOKENS
    ) -> Reading:
        names, passages = self.sources.names(question), _fitting(ranked, tokens)
        asked = _with_aliases(question, names, passages)
        sentences = await self.scored(asked, passages)
        is_polar = asks_yes_or_no(question)
        prompt = _prompt(YES_OR_NO if is_polar else ANSWER, asked, passages)
        replies = await self.models.generate(prompt, count=CANDIDATES)
        is_polar |= " or " in question and replies[0].text.lower() in (YES, NO)
        allowed = [each for each in replies if may_answer(each.text, is_polar, question, passages)]
        reply = (allowed or replies)[0]
        answer = reply.text.lower() if is_polar else as_spelt(reply.text, [s for _, s in sentences])
        named = {id for name in names for id in self.sources.documents_about(name)}
        relevance, support = _support(answer, sentences, named)
        chain = self._chain(support, names, passages, sentences)
        focus = "\n\n".join(self._window(each).text_in_context for each in (*chain, support))
        candidate = Candidate(self.sources, question, answer, support, chain)
        opinions, pointed = await self._second_opinions(
            _in_the_words_of(focus, question, names), answer, support, focus
        )
        signals = {
            **opinions,
            **_generated(reply, replies, question),
            **candidate.name_signals(),
            "is_quoted": float(not is_polar and bool(find_words(answer, support.text_in_context))),
            "sentence_relevance": relevance,
            "passage_relevance": passages[0].reranker_score or sentences[0][0],
            "in_first_passage": float(passages[0].id in [each.id for each in (*chain, support)]),
        }
        answer = as_written(answer, support.text_in_context) if signals["is_quoted"] else answer
        is_sound = bool(allowed) and not candidate.is_vetoed(signals, focus, sentences)
        if is_sound and answer == NO and not chain:
            is_sound = not await self.is_affirmed(asked, support, sentences)
        right, answerable = probabilities(self.models.size, signals)
        right *= is_sound
        answerable *= not (is_polar and relevance < SILENT)
        self.models.ctx.record(
            "reading", answer=answer, signals=signals, is_sound=is_sound, right=right
        )
        alternatives = [*(each.text for each in replies), *pointed]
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
        text = " ".join(sentence.text_in_context for sentence in sentences)
        asked = _in_the_words_of(text, question, self.sources.names(question))
        (reply,) = await self.models.generate(_prompt(ANSWER_OR_NOT, asked, sentences))
        return None if reply.text.lower() in REFUSALS else reply

    async def skim(
        self, question: str, passages: Sequence[SearchHit]
    ) -> tuple[Generated, list[Scored]]:
        """The likeliest answer, unchecked, with the sentences that were read."""
        asked = _with_aliases(question, self.sources.names(question), passages)
        (reply,) = await self.models.generate(_prompt(ANSWER, asked, passages))
        return reply, await self.scored(asked, passages)

    def in_full(self, reading: Reading) -> tuple[str, SearchHit]:
        """The answer, with the whole of a list that it opens, and the words to cite for it."""
        support, text = reading.support, self.sources.texts[reading.support.document_id]
        if reading.is_yes_or_no:
            return reading.answer, self.quoted(support)
        items = text.list_around(support)
        words = [item.text.strip(" .;,") for item in items]
        is_brief = all(len(item.split()) <= LONGEST_ITEM_WORDS for item in words)
        given = [item for item in words if find_words(item, reading.answer)]
        if items[1:] and is_brief and (given[1:] or given == words[:1]):
            return listed(words), text.span(support.id, items[0].start, items[-1].end)
        own = self.sources.passages[support.id]
        start, end = find_words(reading.answer, own.text) or (0, 0)
        lines = [*filter(None, map(str.strip, own.text[start:end].split("\n")))]
        if lines[1:] and not own.rows:  # a list with no bullets, as of those present
            return listed(lines), text.span(own.id, own.start + start, own.start + end)
        return whole_list(reading.answer, support.body, reading.alternatives), self.quoted(support)

    def quoted(self, sentence: SearchHit) -> SearchHit:
        """With the sentence before it in its paragraph, or the line that leads in to it."""
        window = self._window(sentence)
        before = window.text.removesuffix(sentence.text)
        return sentence if _ENDS_PARAGRAPH.search(before) else window

    def onward(self, sentence: SearchHit) -> SearchHit:
        """From a sentence, or the one that it leans on, to the end of its paragraph or list."""
        quote = self.quoted(sentence) if _LEANS_BACK.match(sentence.text) else sentence
        for each in self.sources.sentences(self.sources.passages[sentence.id]):
            if each.start >= quote.end:
                longer = self.sources.joined([quote, each])
                is_over = _ENDS_PARAGRAPH.search(longer.text.removesuffix(each.text))
                if is_over or len(longer.text.split()) > QUOTE_WORDS:
                    break
                quote = longer
        return quote

    def _window(self, sentence: SearchHit) -> SearchHit:
        """With the sentence before, which may say who "it" or "she" is."""
        own = self.sources.sentences(self.sources.passages[sentence.id])
        before = [each for each in own if each.end <= sentence.start]
        window = self.sources.joined([*before[-1:], sentence])
        return window if estimate_tokens(window.body) <= FOCUS_TOKENS else sentence

    async def is_affirmed(self, question: str, denial: SearchHit, read: Sequence[Scored]) -> bool:
        """Whether another passage says yes, so that the denial may be only an exception to it."""
        others = [each for score, each in read if score > 0 and each.id != denial.id]
        for sentence in others[:RIVALS_READ]:
            (reply,) = await self.models.generate(_prompt(YES_OR_NO, question, [sentence]))
            if reply.text.lower() == YES and exp(reply.log_probability) > AFFIRMED:
                return True
        return False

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
        self, question: str, answer: str, support: SearchHit, focus: str
    ) -> tuple[dict[str, float], list[str]]:
        """What the models make of the supporting sentences alone, and the span reader's answer."""
        prompts = (
            each.format(context=focus, question=question, answer=answer)
            for each in (ANSWER_OR_NOT, VERIFY)
        )
        (alone,), (verdict,) = [await self.models.generate(prompt) for prompt in prompts]
        sure, sure_alone = exp(verdict.log_probability), exp(alone.log_probability)
        signals = {
            "declines_alone": sure_alone * (alone.text.lower() in REFUSALS),
            "agrees_alone": sure_alone * overlap(alone.text, answer),
            "verified": sure if verdict.text.lower().startswith(YES) else 1 - sure,
        }
        if not self.models.has_checkers:
            return signals, []
        (nli,) = await self.models.entailment([(focus, _as_statement(question, answer))])
        verdicts = nli["entailment"], nli["contradiction"]
        signals["entailed"], signals["contradicted"] = verdicts[:: -1 if answer == NO else 1]
        own = self.sources.passages[support.id]
        context = own.text_in_context.removesuffix(own.body)
        (span,) = await self.models.point(question, [(context, own.body)])
        words, sure = own.body[span.start : span.end], 1 / (1 + exp(-span.margin / MARGIN_SCALE))
        return signals | {"span_found": sure, "span_agrees": sure * overlap(words, answer)}, [words]


def _prompt(template: str, question: str, passages: Sequence[SearchHit]) -> str:
    context = "\n\n".join(passage.text_in_context for passage in passages)
    return template.format(context=context, question=question)


def _as_statement(question: str, answer: str) -> str:
    """Roughly, which is enough for the entailment model."""
    asked = question_in(question).rstrip("? ")
    if answer in (YES, NO):
        return asked.rpartition(", ")[2].partition(" ")[2] + "."
    if subject := ASKS_FOR_SUBJECT.match(asked):
        return f"{answer}{asked[subject.end() :]}."
    return f"{asked} {answer}."


def _fitting(ranked: Sequence[SearchHit], room: int) -> list[SearchHit]:
    kept = list[SearchHit]()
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


def _support(answer: str, sentences: Sequence[Scored], named: Collection[str]) -> Scored:
    """Of those that have most of the answer, the most relevant one of a `named` document."""
    if answer in (YES, NO):
        return sentences[0]

    def holds(sentence: SearchHit) -> float:
        if find_words(answer, sentence.body):
            return 2
        return (
            round(share_of(answer, sentence.body) + share_of(answer, sentence.text_in_context), 1)
            / 2
        )

    return max(sentences, key=lambda each: (holds(each[1]), each[1].document_id in named))


def _generated(reply: Generated, replies: Sequence[Generated], question: str) -> dict[str, float]:
    is_yes_or_no = reply.text.lower() in (YES, NO)
    mass = sum(exp(each.log_probability) * overlap(each.text, reply.text) for each in replies)
    rivals = (each.log_probability for each in replies if not overlap(each.text, reply.text))
    return {
        "token_probability": exp(reply.log_probability / reply.tokens),
        "alike_probability": mass,
        "rival_probability": exp(max(rivals, default=-20)),
        "length": log(reply.tokens),
        "is_yes_or_no": float(is_yes_or_no),
        "repeats_question": share_of(reply.text, question) * (" or " not in question),
    }
