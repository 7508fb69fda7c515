"""Questions about a document itself: who wrote it, what it is called and when it came out."""

from collections.abc import Sequence

from ayextractor.core.models.passages import SearchHit
from ayextractor.core.wording import listed
from ayextractor.nlp.measures import measures_in
from ayextractor.nlp.words import content_terms
from ayextractor.research.answering.sentences import find_words
from ayextractor.research.answering.sources import Sources
from ayextractor.research.sources.extra_passages import topic_of
from ayextractor.research.sources.texts import SourceText

FIELDS = {
    "authors": content_terms("author wrote written writer sent sender"),
    "title": content_terms("title"),
    "published": content_terms("published publication date"),
}
KINDS = content_terms("manual handbook guide thesis proposal mail email message letter")
OPENING_BLOCKS = 40


def metadata_asked(
    sources: Sources, question: str, passages: Sequence[SearchHit]
) -> tuple[str, list[SearchHit]] | None:
    """The value and its words, if all else in the question names one document and no other.

    The question has to speak of a document, since a review of a book has the book's title too.
    The value is empty for "this paper" where there are several.
    """
    topic = topic_of(question)
    asked = [field for field, terms in FIELDS.items() if topic & terms]
    says_document = topic != content_terms(question) or topic & KINDS or "." in question[:-1]
    if len(asked) != 1 or not says_document:
        return None
    name = topic - FIELDS[asked[0]] - KINDS
    texts = (sources.texts[id] for id in dict.fromkeys(each.document_id for each in passages))
    meant = [text for text in texts if name <= content_terms(text.label)]
    if len(meant) != 1:
        return None if name else ("", [])
    is_when = question.lower().startswith("when")
    found = _stated(meant[0], "published" if is_when else asked[0])
    return (listed(found), list({s.start: s for s in found.values()}.values())) if found else None


def _stated(text: SourceText, field: str) -> dict[str, SearchHit]:
    """Each value, with the first block of the document's opening that has it."""
    identity, found = text.identity, dict[str, SearchHit]()
    for block in text.document.blocks[:OPENING_BLOCKS]:
        line = text.span("", block.start, block.end)
        if field != "published":
            values = identity.authors if field == "authors" else [identity.title]
            found |= {v: line for v in values if v not in found and find_words(v, line.text)}
        elif day := identity.published:
            for each in (m for m in measures_in(line.text) if m.day == day.timetuple()[:3]):
                return {line.text[each.start : each.end]: line}
    return found
