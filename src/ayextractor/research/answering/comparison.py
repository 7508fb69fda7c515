"""Several things side by side: each criterion is asked of each of them."""

import re
from collections import Counter
from dataclasses import dataclass
from math import exp
from pathlib import PurePosixPath

from ayextractor.core.markdown import escaped
from ayextractor.core.models.passages import SearchHit
from ayextractor.nlp.words import content_terms, words_of
from ayextractor.research.answer import Finding, Scope
from ayextractor.research.answering.draft import Draft
from ayextractor.research.answering.reader import Reader
from ayextractor.research.answering.sources import Sources
from ayextractor.research.names import Name
from ayextractor.research.sources.texts import SourceText

MOST_SUBJECTS = 10
LONGEST_NAME_WORDS = 3
SENTENCES_TRIED = 2
MOST_WORDS = 80
SURE = 0.85
UNRELATED = -9
"""In the reranker's log-odds, which are low for a query of one word."""
CELL = 0.7
"""About this share of the quoted cells answer their column."""
NEARLY = 3
"""Of the sentences that say what a thing is nearly as well as the best, the first is taken."""
_GOES_ON = re.compile(r"(?:This|That|These|Those)\b")
"""A sentence that points back at another cannot stand alone in a cell."""
WHAT_IT_IS = "what it is"
NO_RANKING = "Each cell quotes a source. The order of the rows is no ranking."
TELLS = (
    "{sentence}\n\nBased on the text above, do we learn something about {criterion}?\n"
    "OPTIONS:\n- yes\n- no"
)


@dataclass(frozen=True)
class ComparedSubject:
    name: str
    documents: list[str]
    """Those that are about it as a whole. With none, any sentence has to name it."""

    def question(self, criterion: str) -> str:
        return f"{self.name}: {criterion}"


def subjects_of(sources: Sources) -> list[ComparedSubject]:
    """Those that the question names, or else the things that the documents found are about."""
    intent = sources.intent
    if not intent.category:
        names = (Name(name, intent.aliases.get(name, ())) for name in intent.entities)
        return [ComparedSubject(name.text, sources.documents_about(name)) for name in names]
    owners: dict[str, list[str]] = {}
    for id in dict.fromkeys(passage.document_id for passage in sources.ranked(intent.category)):
        if name := _subject_of(sources.texts[id]):
            owners.setdefault(name, []).append(id)
    return [ComparedSubject(*each) for each in owners.items()][:MOST_SUBJECTS]


def _subject_of(text: SourceText) -> str | None:
    """A document is about a thing if its text uses its file's name or its title as a name."""
    for name in (PurePosixPath(text.origin.filename).stem, text.title):
        if 0 < len(words := words_of(name)) <= LONGEST_NAME_WORDS:
            pattern = rf"(?<![\w/.]){'[-_ ]'.join(map(re.escape, words))}(?![\w/]|\.\w)"
            uses = Counter(re.findall(pattern, text.document.enriched_text, re.IGNORECASE))
            written = [
                use for use, _ in uses.most_common() if use != use.lower() or use == text.title
            ]
            if written:
                return str(written[0])
    return None


async def compare(
    reader: Reader, draft: Draft, subjects: list[ComparedSubject], is_last: bool
) -> bool:
    """Fill the cells that have been searched for, and ask for a search for each of the others."""
    criteria = reader.sources.intent.subtopics
    cells = [(subject, criterion) for subject in subjects for criterion in (WHAT_IT_IS, *criteria)]
    found = await reader.models.ctx.map(lambda c: _cell(reader, *c, is_last), cells, limit=1)
    filled = {(s.name, criterion): each for (s, criterion), each in zip(cells, found, strict=True)}
    columns = [c for c in (WHAT_IT_IS, *criteria) if any(filled[s.name, c] for s in subjects)]

    def shown(subject: ComparedSubject, criterion: str) -> str:
        cell = filled[subject.name, criterion]
        return f"{escaped(cell[1].body)} {draft.cite([cell[1]])}" if cell else "–"

    if columns:
        rows = [[f"**{escaped(s.name)}**", *(shown(s, c) for c in columns)] for s in subjects]
        draft.table(["", *columns], rows)
        draft.blocks += [NO_RANKING] * bool(reader.sources.intent.category)
    for subject, criterion in (cell for cell in cells if cell[1] in criteria):
        cell = filled[subject.name, criterion]
        finding = Finding(
            subtopic=criterion,
            subject=subject.name,
            subject_found=reader.sources.is_known(Name(subject.name)),
            citations=draft.numbers([cell[1]] if cell else []),
            strength=cell[0] if cell else 0.0,
            queries=[subject.question(criterion)],
            leads=[subject.name] * bool(reader.sources.intent.category),
            within=Scope(words=criterion, documents=subject.documents)
            if subject.documents
            else None,
        )
        draft.findings.append(finding)
    draft.list_what_was_not_found()
    return bool(columns)


async def _cell(
    reader: Reader, subject: ComparedSubject, criterion: str, is_last: bool
) -> tuple[float, SearchHit] | None:
    sources, name = reader.sources, Name(subject.name)
    passages = sources.ranked(subject.question(criterion))
    if criterion == WHAT_IT_IS or (is_last and not passages):
        passages = sources.knowledge.passages

    def is_its_own(sentence: SearchHit) -> bool:
        named = name.is_in(f"{sentence.section} {sentence.body}")
        fits = len(sentence.body.split()) <= MOST_WORDS
        is_own = sentence.document_id in subject.documents if subject.documents else named
        return (
            fits
            and is_own
            and not (sentence.text.endswith(":") or _GOES_ON.match(sentence.body))
            and sources.is_prose(sentence)
        )

    own = [s for passage in passages for s in sources.sentences(passage) if is_its_own(s)]
    if criterion == WHAT_IT_IS:
        question = f"What is {subject.name}?"
        scores = await reader.models.relevance(question, [each.text_in_context for each in own])
        good = [
            each
            for score, each in zip(scores, own, strict=True)
            if score > max(0, max(scores) - NEARLY)
        ]
        return (1.0, min(good, key=lambda each: each.start)) if good else None
    if titled := [s for s in own if content_terms(criterion) == content_terms(s.section or "")]:
        return CELL, titled[0]  # a section opens with its point
    # The subject is settled, so only the criterion may decide.
    texts = [f"{each.section or ''}: {each.body}" for each in own]
    scores = await reader.models.relevance(criterion, texts)
    ranked = sorted(zip(scores, texts, own, strict=True), key=lambda each: -each[0])
    for _, text, sentence in (each for each in ranked[:SENTENCES_TRIED] if each[0] > UNRELATED):
        prompt = TELLS.format(sentence=text, criterion=criterion)
        (reply,) = await reader.models.generate(prompt)
        if reply.text.lower() == "yes" and exp(reply.log_probability) >= SURE:
            return CELL, sentence
    return None
