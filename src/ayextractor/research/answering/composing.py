"""The answer that the sources' own sentences give to a question."""

from collections.abc import Mapping, Sequence

from ayextractor.core.markdown import escaped
from ayextractor.engine.context import Context
from ayextractor.research.answer import Answer
from ayextractor.research.answering.chaining import with_chain
from ayextractor.research.answering.dossier import Dossier, bare
from ayextractor.research.answering.gathering import Gathering
from ayextractor.research.answering.inquiring import Inquiring
from ayextractor.research.answering.pointing import Pointing
from ayextractor.research.answering.points import Point
from ayextractor.research.answering.tabulating import Row, Tabulating
from ayextractor.research.answering.verdicts import is_yes_or_no, verdict
from ayextractor.research.answering.writing import Draft
from ayextractor.research.state import Intent
from ayextractor.research.words import terms

LONGEST_SHORT_WORDS = 12
PLAIN = 0.35
UNSURE = "The sources give no plain answer, but this bears on it:"
UNRANKED = "Which of them is best: the table gives what is said of each, and is no ranking"


async def compose(
    ctx: Context,
    question: str,
    intent: Intent,
    dossier: Dossier,
    meanings: Mapping[str, str],
    sure: float,
) -> Answer:
    """`sure` is the strength that every step needs for there to be a short answer."""
    gathering = Gathering(ctx, dossier)
    tabulating = Tabulating(dossier, gathering)
    rows = tabulating.members(intent.category) if intent.category else []
    if not intent.inquiries:
        rows = [tabulating.row(meanings.get(name) or name) for name in intent.entities]
    if len(rows) > 1 or not intent.inquiries:
        return await _comparison(intent, rows, tabulating)
    pointing = Pointing(ctx, dossier)
    inquiring = Inquiring(dossier, pointing, gathering)
    inquiries = [
        each.model_copy(update={"subject": meanings.get(each.subject) or each.subject})
        for each in intent.inquiries
    ]
    chains = [await inquiring.follow(inquiry) for inquiry in inquiries]
    is_whole = len(inquiries) == len(inquiries[0].steps) == 1 and inquiries[0].brief
    if is_whole and not is_yes_or_no(question):
        chains = [[await with_chain(question, chains[0][0], dossier, pointing)]]
    namesakes = {
        each.subject: found for each in inquiries if (found := dossier.namesakes(each.subject))
    }
    is_sure = not namesakes and all(point.strength >= sure for each in chains for point in each)
    is_sure = is_sure and not any(map(_is_circle, chains))
    draft = Draft(dossier)
    if intent.test:
        answer = _choice(draft, intent, chains, is_sure)
    else:
        first = chains[0][0]
        if first.subject_found and not any(point.sides for each in chains for point in each):
            draft.offer(await gathering.closest(question, bare(first.subject)), question)
        answer = _facts(draft, chains, is_sure)
    return answer.model_copy(update={"namesakes": namesakes})


async def _comparison(intent: Intent, rows: Sequence[Row], tabulating: Tabulating) -> Answer:
    draft = Draft(tabulating.dossier)
    points = await tabulating.write(draft, rows, intent)
    answered = any(point.sides for point in points) or bool(intent.ranks and draft.blocks)
    return draft.finished(points, answered=answered, also_missing=[UNRANKED] * intent.ranks)


def _facts(draft: Draft, chains: Sequence[list[Point]], is_sure: bool) -> Answer:
    lasts = [chain[-1] for chain in chains]
    is_single = all(point.value and (point.disputed or len(point.sides) == 1) for point in lasts)
    values = [
        ", ".join(side[0].value or "" for side in point.sides)
        if not point.disputed
        else point.value
        for point in lasts
        if point.value
    ]
    is_sure = is_sure and len(values) == len(lasts) and all(map(_is_short, values))
    short_answer = "; ".join(filter(None, values)) if is_sure else None
    points = [point for chain in chains for point in chain]
    if short_answer:
        marks = draft.cite_best(points)
        if not is_single:
            marks = draft.cite(s for p in points for side in p.sides for s in side[0].statements)
        draft.headline(short_answer, marks)
    elif any(p.sides for p in lasts) and all(p.strength < PLAIN and not p.disputed for p in lasts):
        draft.blocks.append(UNSURE)
    draft.cite_best(points)
    draft.tell(points)
    answered = any(point.sides for point in lasts)
    return draft.finished(points, answered=answered, short_answer=short_answer)


def _is_circle(chain: Sequence[Point]) -> bool:
    """A father's page names his daughter, whom the reader may then take for his mother."""
    value = chain[-1].value
    return bool(chain[1:] and value) and terms(value or "") <= terms(chain[0].subject)


def _is_short(value: str | None) -> bool:
    """A list may be long if its items are not."""
    return all(len(item.split()) <= LONGEST_SHORT_WORDS for item in (value or "").split(", "))


def _choice(draft: Draft, intent: Intent, chains: Sequence[list[Point]], is_sure: bool) -> Answer:
    assert intent.test
    subjects = [inquiry.subject for inquiry in intent.inquiries]
    lasts = [chain[-1] for chain in chains]
    points = [point for chain in chains for point in chain]
    one_will_do = intent.test == "which" and all(point.subject_found for point in lasts)
    decided = verdict(intent.test, subjects, lasts)
    short_answer = decided if is_sure or one_will_do else None
    marks = draft.cite_best(points)
    if short_answer:
        draft.headline(short_answer, marks)
    if any(point.value for point in points):
        steps = intent.inquiries[0].steps
        header = ["", *(step.role.capitalize() or step.about("…") for step in steps)]
        rows = [
            [
                f"**{escaped(subject)}**",
                *["–"] * (len(steps) - len(chain)),
                *(_cell(draft, p) for p in chain),
            ]
            for subject, chain in zip(subjects, chains, strict=True)
        ]
        draft.table(header, rows)
    draft.tell(points)
    answered = bool(short_answer) or all(point.sides for point in lasts)
    return draft.finished(points, answered=answered, short_answer=short_answer)


def _cell(draft: Draft, point: Point) -> str:
    sides = (side[0] for side in point.sides if side[0].value)
    return " or ".join(f"{escaped(s.value or '')} {draft.cite(s.statements)}" for s in sides) or "–"
