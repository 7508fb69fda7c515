"""A document's citations, footnotes, bibliography entries and cross-references, found by rule."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ayextractor.core.models.documents import Block, ExtractionResult, Reference
from ayextractor.nlp.words import WORD
from ayextractor.readers.citations import find_citations
from ayextractor.readers.numerals import NUMBER_WORDS, ROMAN, in_digits
from ayextractor.readers.standard_headings import CAPTION

MAX_TARGET_CHARACTERS = 120

_KINDS = {
    "figure": r"fig(?:ure)?s?\.?",
    "table": r"tables?|tableaux?",
    "chapter": r"chap(?:ter|itre)s?|chap\.",
    "section": r"sections?|sect?\.|paragraphe?s?|§§?",
    "annex": r"appendi(?:x|ces?)|annex(?:es?)?",
    "article": r"articles?",
    "part": r"part(?:ie)?s?",
}
_KIND = "|".join(f"(?P<{kind}>{words})" for kind, words in _KINDS.items())
_LABEL = re.compile(
    rf"(?<!\w)(?:{_KIND}) ?(?P<number>(?:(?-i:[A-Z])[.-]?)?\d{{1,3}}(?:[.-]\d{{1,3}})*+(?!\d)"
    rf"|(?<= )(?:(?-i:{ROMAN}|[A-Z])|{'|'.join(NUMBER_WORDS)})(?![\w'’]))",
    re.IGNORECASE,
)
_HEADING_NUMBER = re.compile(rf"(\d{{1,3}}(?:\.\d{{1,3}})*|{ROMAN}(?=\.| [^a-z]+$))\.? ")
# "Chapter 7 of the Bankruptcy Code" and "11 U.S.C. § 3" are in other works.
_OTHER_WORK = re.compile(
    r"(?:\(\w{1,4}\))*,? (?:of|de|du|des) (?!this|ce|the present|la présente)(?:the |la |l['’])?"
    r"(?:[A-Z\d]|title|loi|code|règlement|directive)"
)
_STATUTE = re.compile(r"(?:[A-Z]\.? ?){2,}$")
_POINTER = re.compile(
    r"\b(?:[Ss]ee(?: also)?|[Vv]oir(?: aussi)?|[Cc]f\.) (?:the |la section )?[\"“«]? ?"
)

_Label = tuple[str, str]
"""A kind and a number, such as `("figure", "2")`."""


def find_references(document: ExtractionResult) -> list[Reference]:
    """All references in the order of the text. A footnote's span is empty, at its call."""
    found = [*find_citations(document), *_footnotes(document), *_cross_references(document)]
    return sorted(found, key=lambda reference: reference.start)


def _footnotes(document: ExtractionResult) -> Iterator[Reference]:
    for note in document.structure.footnotes:
        call = note.position
        yield Reference(type="footnote", text=note.content, target=note.id, start=call, end=call)


def _cross_references(document: ExtractionResult) -> Iterator[Reference]:
    """Only those that lead somewhere: a number with no such part here belongs to another work."""
    targets = _targets(document)
    titles = {section.title.lower(): section.title for section in document.structure.sections}
    for block in document.blocks:
        if block.is_prose:
            text = document.enriched_text[block.start : block.end]
            yield from _by_number(text, block, targets)
            yield from _by_title(text, block, titles)


def _by_number(text: str, block: Block, targets: dict[_Label, str]) -> Iterator[Reference]:
    for match in _LABEL.finditer(text):
        is_own_label = match[0][:3].isupper() or (match.start() == 0 and CAPTION.match(text))
        before = text[max(match.start() - 8, 0) : match.start()]
        if is_own_label or _OTHER_WORK.match(text, match.end()) or _STATUTE.search(before):
            continue
        kind, number = _label(match)
        if target := targets.get((kind, number)):
            yield _internal(text, block, match.span(), target)


def _by_title(text: str, block: Block, titles: dict[str, str]) -> Iterator[Reference]:
    """Find "see Methods", taking the longest title that the next words spell."""
    for pointer in _POINTER.finditer(text):
        start = pointer.end()
        words = text[start : start + MAX_TARGET_CHARACTERS]
        ends = [word.end() for word in WORD.finditer(words)] if words[:1].isupper() else []
        for end in reversed(ends):
            if (title := titles.get(words[:end].lower())) and not _LABEL.match(words):
                yield _internal(text, block, (start, start + end), title)
                break


def _internal(text: str, block: Block, span: tuple[int, int], target: str) -> Reference:
    start, end = span
    return Reference(
        type="internal_ref",
        text=text[start:end],
        target=target,
        start=block.start + start,
        end=block.start + end,
    )


def _targets(document: ExtractionResult) -> dict[_Label, str]:
    """The title or caption that bears each label."""
    targets: dict[_Label, str] = {}
    bare: dict[str, set[str]] = defaultdict(set)
    for block in document.blocks:
        text = document.enriched_text[block.start : block.end]
        if not block.is_content or not (
            block.kind in ("heading", "caption") or CAPTION.match(text)
        ):
            continue
        if label := _LABEL.match(text):
            title = text if block.kind == "heading" else text[:MAX_TARGET_CHARACTERS]
            targets.setdefault(_label(label), title)
        elif block.kind == "heading" and (numbered := _HEADING_NUMBER.match(text)):
            bare[in_digits(numbered[1])].add(text)
    # "2.1 Method" is a section or a chapter, unless other headings bear that name or that number.
    for kind in sorted({"section", "chapter"} - {kind for kind, _ in targets}):
        targets.update({(kind, n): min(titles) for n, titles in bare.items() if len(titles) == 1})
    return targets


def _label(match: re.Match[str]) -> _Label:
    return next(kind for kind in _KINDS if match[kind]), in_digits(match["number"])
