"""An answer in a model's words. Each sentence is checked against the statements that it cites."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from ayextractor.core.markdown import escaped
from ayextractor.core.tokens import estimate_tokens
from ayextractor.engine.context import Context
from ayextractor.models.llm.gateway import TooLong
from ayextractor.pipeline.prompting.asking import Number, Numbers, ask
from ayextractor.pipeline.prompting.templates import numbered, one_line
from ayextractor.readers.language import detect_language
from ayextractor.research.answer import Answer
from ayextractor.research.answering.dossier import Dossier, mentions
from ayextractor.research.answering.passages import Statement
from ayextractor.research.answering.points import Point, Support
from ayextractor.research.answering.verdicts import NO, YES, is_yes_or_no
from ayextractor.research.answering.writing import Draft
from ayextractor.research.modelled.asking import prompt_of
from ayextractor.research.modelled.checks import bears_out, context_of
from ayextractor.research.state import Intent
from ayextractor.research.words import counted, keywords, terms

PROMPT = prompt_of("synthesize")
FEWEST_TOKENS = 500


class Sentence(BaseModel):
    subtopic: Number = 0
    subject: str = ""
    text: str
    statements: Numbers = []


class Clash(BaseModel):
    subtopic: Number = 0
    statements: Numbers = []


class Written(BaseModel):
    points: list[Sentence] = []
    conflicts: list[Clash] = []
    answered: bool = False
    short_answer: str = ""


@dataclass(frozen=True)
class _Checked:
    subtopic: str
    subject: str
    text: str
    statements: list[Statement]


async def write(
    ctx: Context, question: str, intent: Intent, dossier: Dossier, tokens: int
) -> Answer | None:
    """None if no sentence that the model wrote is borne out."""
    subtopics = intent.subtopics or [question]
    shown, reply = await _ask(ctx, question, subtopics, dossier, tokens)

    def cited(numbers: Sequence[int]) -> list[Statement]:
        return [shown[number - 1] for number in dict.fromkeys(numbers) if 0 < number <= len(shown)]

    def subtopic(number: int) -> str:
        return subtopics[number - 1 if 0 < number <= len(subtopics) else -1]

    sentences = [
        _Checked(subtopic(each.subtopic), one_line(each.subject), one_line(each.text), statements)
        for each in reply.points
        if bears_out(each.text, statements := cited(each.statements), question)
    ]
    if rejected := len(reply.points) - len(sentences):
        ctx.warn(f"left out {counted(rejected, 'sentence')} that the sources do not bear out")
        if not sentences:
            return None
    clashes = [(subtopic(each.subtopic), cited(each.statements)) for each in reply.conflicts]
    disputes = [
        Point(topic, sides=[[Support((statement,), 1.0)] for statement in sides], disputed=True)
        for topic, sides in clashes
        if len({statement.source.group for statement in sides}) > 1
    ]
    answered = reply.answered and bool(sentences or disputes)
    is_open = any(point.preferred is None for point in disputes)
    short = _short_answer(reply, question, sentences) if answered and not is_open else None
    draft = Draft(dossier)
    if short:
        marks = draft.cite(statement for each in sentences for statement in each.statements)
        draft.headline(short, marks)
    is_table = intent.type == "comparison" and not intent.test
    points = (_table if is_table else _prose)(draft, sentences, subtopics, intent, dossier)
    points = [p for p in points if p.sides or all(p.subtopic != d.subtopic for d in disputes)]
    return draft.finished([*points, *disputes], answered=answered, short_answer=short)


async def _ask(
    ctx: Context, question: str, subtopics: Sequence[str], dossier: Dossier, tokens: int
) -> tuple[list[Statement], Written]:
    while True:
        shown = _chosen(dossier, f"{question} {' '.join(subtopics)}", tokens)
        if not shown:
            return [], Written()
        request = PROMPT.request(
            detect_language(question),
            question=question,
            subtopics=numbered(subtopics),
            statements=numbered(map(_line, shown)),
        )
        try:
            return shown, await ask(ctx, request, Written)
        except TooLong:
            if (tokens := tokens // 2) < FEWEST_TOKENS:
                raise


def _line(statement: Statement) -> str:
    place = ", ".join(filter(None, (statement.source.filename, statement.passage.heading)))
    return f"({place}) {statement.text}"


def _chosen(dossier: Dossier, asked: str, tokens: int) -> list[Statement]:
    """In reading order. Where not all fit, those of the best hits and with the most words asked."""
    wanted = terms(asked)

    def promise(statement: Statement) -> float:
        rank = min(statement.passage.excerpt.ranks.values(), default=5)
        return 1 / rank + 3 * dossier.cover(wanted, statement.terms)

    kept = set()
    for statement in sorted(dossier.statements, key=promise, reverse=True):
        if (tokens := tokens - estimate_tokens(_line(statement))) < 0:
            break
        kept.add(statement)
    return [statement for statement in dossier.statements if statement in kept]


def _short_answer(reply: Written, question: str, sentences: Sequence[_Checked]) -> str | None:
    short = one_line(reply.short_answer).removesuffix(".")
    if short.lower() in (YES, NO):
        return short.lower() if sentences and is_yes_or_no(question) else None
    cited = context_of([statement for each in sentences for statement in each.statements])
    return short if mentions(cited, short) else None


def _point(subtopic: str, subject: str, sentences: Sequence[_Checked], dossier: Dossier) -> Point:
    statements = dict.fromkeys(s for each in sentences for s in each.statements)
    is_found = not subject or bool(statements or dossier.ties(subject))
    sides = [[Support((statement,), 1.0) for statement in statements]] if statements else []
    query = keywords(subtopic if mentions(subtopic, subject) else f"{subject} {subtopic}")
    return Point(subtopic, subject, is_found, sides, queries=[query])


def _prose(
    draft: Draft,
    sentences: Sequence[_Checked],
    subtopics: Sequence[str],
    intent: Intent,
    dossier: Dossier,
) -> list[Point]:
    told = [f"{escaped(each.text)} {draft.cite(each.statements)}" for each in sentences]
    draft.blocks += [" ".join(told)] * bool(told)
    return [
        _point(
            subtopic,
            next((name for name in intent.entities if mentions(subtopic, name)), ""),
            [each for each in sentences if each.subtopic == subtopic],
            dossier,
        )
        for subtopic in subtopics
    ]


def _table(
    draft: Draft,
    sentences: Sequence[_Checked],
    subtopics: Sequence[str],
    intent: Intent,
    dossier: Dossier,
) -> list[Point]:
    """A row's name must stand in what its sentences cite."""
    named = [each for each in sentences if mentions(context_of(each.statements), each.subject)]
    if not named:
        return _prose(draft, sentences, subtopics, intent, dossier)
    asked = [] if intent.category else intent.entities
    subjects = {name.casefold(): name for name in [*asked, *(each.subject for each in named)]}
    columns = [subtopic for subtopic in subtopics if any(s.subtopic == subtopic for s in named)]
    rows, points = [], []
    for key, name in subjects.items():
        cells = {
            subtopic: [s for s in named if (s.subject.casefold(), s.subtopic) == (key, subtopic)]
            for subtopic in subtopics
        }
        told = (
            " ".join(f"{escaped(s.text)} {draft.cite(s.statements)}" for s in cells[column])
            for column in columns
        )
        rows.append([f"**{escaped(name)}**", *(cell or "–" for cell in told)])
        points += [_point(subtopic, name, cell, dossier) for subtopic, cell in cells.items()]
    draft.table(["", *(name[:1].upper() + name[1:] for name in columns)], rows)
    return points
