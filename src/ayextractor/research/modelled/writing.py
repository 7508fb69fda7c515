"""An answer in a model's words. Each sentence is checked against the statements that it cites."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from ayextractor.core.markdown import escaped
from ayextractor.core.models.passages import SearchHit
from ayextractor.core.tokens import estimate_tokens
from ayextractor.core.wording import counted
from ayextractor.engine.context import Context
from ayextractor.models.llm.gateway import TooLong
from ayextractor.nlp.words import numbers_in
from ayextractor.pipeline.prompting.asking import Number, Numbers, ask
from ayextractor.pipeline.prompting.templates import numbered, one_line
from ayextractor.readers.language import detect_language
from ayextractor.research.answer import Answer, Finding
from ayextractor.research.answering.draft import NOT_FOUND, Draft
from ayextractor.research.answering.models import Models
from ayextractor.research.answering.reader import NO, YES
from ayextractor.research.answering.rivals import better_supported
from ayextractor.research.answering.sentences import find_words, share_of
from ayextractor.research.answering.sources import Sources
from ayextractor.research.modelled.asking import prompt_of
from ayextractor.research.names import Name, names_in
from ayextractor.research.query_text import keywords

PROMPT = prompt_of("synthesize")
FEWEST_TOKENS = 500
STRENGTH = 0.9
"""Of a sentence that has passed its checks."""
ENTAILED, CONTRADICTED, SAME_WORDS = 0.5, 0.5, 0.8
CLOSEST = 3


class ProposedSentence(BaseModel):
    subtopic: Number = 0
    subject: str = ""
    text: str
    statements: Numbers = []


class ProposedConflict(BaseModel):
    subtopic: Number = 0
    statements: Numbers = []


class Written(BaseModel):
    points: list[ProposedSentence] = []
    conflicts: list[ProposedConflict] = []
    answered: bool = False
    short_answer: str = ""


@dataclass(frozen=True)
class _Point:
    subtopic: str
    subject: str
    text: str
    statements: list[SearchHit]

    @property
    def context(self) -> str:
        return " ".join(each.text_in_context for each in self.statements)


async def write(ctx: Context, question: str, sources: Sources, tokens: int) -> Answer | None:
    """None if no sentence that the model wrote is borne out."""
    subtopics = sources.intent.subtopics or [question]
    shown, reply = await _ask(ctx, question, subtopics, sources, tokens)

    def cited(numbers: Sequence[int]) -> list[SearchHit]:
        return [shown[number - 1] for number in dict.fromkeys(numbers) if 0 < number <= len(shown)]

    def subtopic(number: int) -> str:
        return subtopics[number - 1 if 0 < number <= len(subtopics) else -1]

    proposed = [
        _Point(subtopic(p.subtopic), one_line(p.subject), one_line(p.text), cited(p.statements))
        for p in reply.points
    ]
    points = [each for each in proposed if await _is_borne_out(ctx, each, question, sources)]
    if rejected := len(proposed) - len(points):
        ctx.warn(f"left out {counted(rejected, 'sentence')} that the sources do not bear out")
        if not points:
            return None
    disputes = {
        subtopic(each.subtopic): sides
        for each in reply.conflicts
        if (sides := cited(each.statements))[1:]
    }
    preferred = {topic: better_supported(sources, sides) for topic, sides in disputes.items()}
    answered = reply.answered and bool(points or disputes)
    short = _short_answer(reply, points) if answered and None not in preferred.values() else None
    draft = Draft(sources)
    draft.blocks += [NOT_FOUND] * (not answered)
    if short:
        draft.headline(short, [statement for each in points for statement in each.statements])
    (_table if sources.intent.type == "comparison" else _prose)(draft, points, subtopics, sources)
    for topic, sides in disputes.items():
        draft.dispute(topic, sides, preferred[topic], "the more trusted")
        draft.findings = [
            each for each in draft.findings if each.citations or each.subtopic != topic
        ]
        draft.findings.append(_finding(draft, topic, "", sides, sources))
    if answered:
        draft.list_what_was_not_found()
    elif not points:
        draft.quote(sources.knowledge.passages[:CLOSEST])
    return draft.finished(answered=answered, short_answer=short)


async def _ask(
    ctx: Context, question: str, subtopics: Sequence[str], sources: Sources, tokens: int
) -> tuple[list[SearchHit], Written]:
    while True:
        passages = list(_fitting(sources.knowledge.passages, tokens))
        if not passages:
            return [], Written()
        shown, lines = list[SearchHit](), []
        for passage in passages:
            lines.append(_heading(passage, sources))
            for sentence in sources.sentences(passage):
                shown.append(sentence)
                lines.append(f"[{len(shown)}] {one_line(sentence.body)}")
        aliases = sources.intent.aliases.items()
        request = PROMPT.request(
            detect_language(question),
            question=question,
            subtopics=numbered(subtopics),
            other_names="\n".join(f"{name}: {', '.join(others)}" for name, others in aliases),
            statements="\n".join(lines),
        )
        try:
            return shown, await ask(ctx, request, Written)
        except TooLong:
            if (tokens := tokens // 2) < FEWEST_TOKENS:
                raise


def _fitting(passages: Sequence[SearchHit], tokens: int) -> Iterator[SearchHit]:
    for passage in passages:
        if (tokens := tokens - estimate_tokens(passage.text_in_context)) >= 0:
            yield passage


def _heading(passage: SearchHit, sources: Sources) -> str:
    published = sources.documents[passage.document_id].published
    parts = (passage.filename, passage.title, published, *passage.headings, passage.caption)
    return one_line(f"From {', '.join(dict.fromkeys(str(part) for part in parts if part))}:")


async def _is_borne_out(ctx: Context, point: _Point, question: str, sources: Sources) -> bool:
    """Code checks its numbers and names, and the entailment model its meaning."""
    labels = (sources.texts[each.document_id].label for each in point.statements)
    around = " ".join([point.context, *labels])
    if not point.statements or numbers_in(point.text) - numbers_in(around):
        return False
    if not all(Name(name).is_in(f"{around} {question}") for name in names_in(point.text)):
        return False
    alone = [each.body for each in point.statements]
    premises = dict.fromkeys([point.context, " ".join(alone), *alone])
    verdicts = await Models(ctx).entailment([(premise, point.text) for premise in premises])
    if any(verdict["entailment"] > ENTAILED for verdict in verdicts):
        return True
    # The model is small and knows only English, so a near quotation passes unless it is denied.
    is_denied = any(verdict["contradiction"] > CONTRADICTED for verdict in verdicts[:2])
    return share_of(point.text, around) >= SAME_WORDS and not is_denied


def _short_answer(reply: Written, points: Sequence[_Point]) -> str | None:
    short = one_line(reply.short_answer).removesuffix(".")
    if short.lower() in (YES, NO):
        return short.lower() if points else None
    cited = " ".join(point.context for point in points)
    is_said = find_words(short, cited) or (share_of(short, cited) == 1 and "," in short)
    return short if is_said else None


def _finding(
    draft: Draft, subtopic: str, subject: str, cited: Sequence[SearchHit], sources: Sources
) -> Finding:
    query = keywords(subtopic if subject in subtopic else f"{subject} {subtopic}")
    return Finding(
        subtopic=subtopic,
        subject=subject,
        subject_found=not subject or bool(cited) or sources.is_known(Name(subject)),
        citations=draft.numbers(cited),
        strength=STRENGTH if cited else 0.0,
        queries=[] if cited else [query],
    )


def _told(draft: Draft, points: Sequence[_Point]) -> str:
    return " ".join(f"{escaped(each.text)} {draft.cite(each.statements)}" for each in points)


def _prose(
    draft: Draft, points: Sequence[_Point], subtopics: Sequence[str], sources: Sources
) -> None:
    draft.blocks += [_told(draft, points)] if points else []
    for subtopic in subtopics:
        subject = next((name for name in sources.intent.entities if name in subtopic), "")
        cited = [s for each in points if each.subtopic == subtopic for s in each.statements]
        draft.findings.append(_finding(draft, subtopic, subject, cited, sources))


def _table(
    draft: Draft, points: Sequence[_Point], subtopics: Sequence[str], sources: Sources
) -> None:
    """A row's name must stand in what its sentences cite."""
    named = [each for each in points if each.subject and Name(each.subject).is_in(each.context)]
    asked = [] if sources.intent.category else sources.intent.entities
    subjects = {name.casefold(): name for name in [*asked, *(each.subject for each in named)]}
    if not named or len(subjects) < 2:
        _prose(draft, points, subtopics, sources)
        return
    columns = [subtopic for subtopic in subtopics if any(p.subtopic == subtopic for p in named)]
    rows = []
    for key, name in subjects.items():
        cells = {
            subtopic: [p for p in named if (p.subject.casefold(), p.subtopic) == (key, subtopic)]
            for subtopic in subtopics
        }
        rows.append([f"**{escaped(name)}**", *(_told(draft, cells[c]) or "–" for c in columns)])
        for subtopic, cell in cells.items():
            cited = [statement for point in cell for statement in point.statements]
            draft.findings.append(_finding(draft, subtopic, name, cited, sources))
    draft.table(["", *columns], rows)
