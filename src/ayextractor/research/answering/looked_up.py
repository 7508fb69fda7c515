"""The answer to a question that was looked up in whole documents as they were read."""

from ayextractor.research.answer import Answer
from ayextractor.research.answering.dossier import Dossier
from ayextractor.research.answering.layout import BY_LAYOUT
from ayextractor.research.answering.points import Point, Support
from ayextractor.research.answering.writing import Draft
from ayextractor.research.planning.particulars import particular_asked


def looked_up(question: str, dossier: Dossier) -> Answer | None:
    """Where several tables give different answers, each is quoted and none is the short one."""
    supports = [
        Support((statement,), BY_LAYOUT, statement.passage.excerpt.answer)
        for statement in dossier.statements
        if statement.passage.excerpt.answer
    ]
    if not supports:
        return None
    values = {each.value for each in supports}
    short_answer = supports[0].value if len(values) == 1 else None
    sides = [supports] if short_answer else [[each] for each in supports]
    draft = Draft(dossier)
    if short_answer:
        draft.headline(short_answer, draft.cite(each.statements[0] for each in supports))
    draft.quote([each.statements[0] for each in supports], question)
    return draft.finished([Point(question, sides=sides)], answered=True, short_answer=short_answer)


def unsigned(question: str, dossier: Dossier) -> Answer | None:
    """The people, titles and dates that a text mentions are not its own."""
    if (asked := particular_asked(question)) is None or asked.name:
        return None
    return Draft(dossier).finished([Point(question)], answered=False)
