"""An overview: the sentences that the analyses took for their summaries, and their themes."""

from ayextractor.core.markdown import escaped
from ayextractor.core.models.passages import SearchHit
from ayextractor.research.answer import Finding
from ayextractor.research.answering.draft import Draft
from ayextractor.research.answering.reader import Reader
from ayextractor.research.sources.texts import SourceText

MOST_THEMES = 5


def overview(reader: Reader, draft: Draft, question: str) -> bool:
    """Of the documents whose summaries the ingest stage has chosen."""
    sources = reader.sources
    chosen: dict[str, list[SearchHit]] = {}
    for passage in sources.ranked(question):
        own = _key_sentences(sources.sentences(passage), sources.texts[passage.document_id])
        chosen.setdefault(passage.document_id, []).extend(own)
    for id, sentences in chosen.items():
        text = sources.texts[id]
        themes = f" (themes: {'; '.join(text.themes[:MOST_THEMES])})" * bool(text.themes)
        draft.blocks.append(
            f"**{escaped(text.title)}** {escaped(themes)} {draft.cite(sentences[:1])}"
        )
        in_order = sorted(sentences, key=lambda sentence: sentence.start)
        draft.blocks.append("\n".join(f"- {escaped(s.body)} {draft.cite([s])}" for s in in_order))
    cited = draft.numbers(sentence for sentences in chosen.values() for sentence in sentences)
    draft.findings.append(Finding(subtopic=question, citations=cited, strength=1.0))
    return bool(cited)


def _key_sentences(sentences: list[SearchHit], text: SourceText) -> list[SearchHit]:
    """With no analysis to go by, the first."""
    keys = [s for s in sentences if any(s.start <= at < s.end for at in text.key_sentences)]
    return keys or sentences[:1]
