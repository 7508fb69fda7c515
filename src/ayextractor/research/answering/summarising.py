"""The answer to a request for a summary, when only the document that it names has been read."""

from ayextractor.engine.context import Context
from ayextractor.research.answer import Answer
from ayextractor.research.answering.dossier import Dossier
from ayextractor.research.answering.gathering import Gathering
from ayextractor.research.answering.points import Point, Support
from ayextractor.research.answering.writing import Draft


def summarise(ctx: Context, question: str, dossier: Dossier) -> Answer:
    """With the sentences that its analysis chose, or else its most typical. It needs no search."""
    chosen = (s for s in dossier.statements if s.start in s.passage.excerpt.summary_sentences)
    sides = [[Support((each,), 1.0)] for each in chosen] or Gathering(ctx, dossier).outline()
    point = Point(question, sides=sorted(sides, key=lambda side: side[0].statements[0].start))
    draft = Draft(dossier)
    draft.tell([point])
    return draft.finished([point], answered=bool(sides))
