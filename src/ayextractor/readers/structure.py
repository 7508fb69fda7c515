"""A document's title, sections, notes and index, from its blocks."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ayextractor.core.models.documents import Block, DocumentStructure, Footnote, Section
from ayextractor.readers.cleaning import DraftBlock, clean_line
from ayextractor.readers.reading import Element
from ayextractor.readers.standard_headings import DIVISION, MAX_TITLE_CHARACTERS, is_standard_title

MAX_TERM_WORDS = 6
MAX_LOGO_WORDS = 4
LOGO_BLOCKS = 12
TITLE_BLOCKS = 6
"""A title stands among this many blocks at the start."""

_PLACEHOLDER_TITLE = re.compile(
    r"untitled|unknown|sans titre|microsoft word\b.*|(?:word )?document ?\d*"
    r"|.*\.(?:docx?|pdf|tex|dvi)",
    re.IGNORECASE,
)
_LOGO_WORDS = re.compile(r"\b(?:logo|banner|icon)\b", re.IGNORECASE)
_LOCATORS = re.compile(r"[,.]? \d{1,4}(?:[-–,;] ?\d{1,4}){0,40}\.?(?= |$)")


def find_title(declared: str, drafts: list[DraftBlock]) -> str:
    """The title that the file declares, or else the heading that opens it."""
    if declared and not _PLACEHOLDER_TITLE.fullmatch(declared):
        return declared[:MAX_TITLE_CHARACTERS]
    opening = [draft for draft in drafts if draft.kind != "image"][:TITLE_BLOCKS]
    candidates = [draft for draft in opening if draft.level == 1] + opening[:1]
    title = next(
        (d.text for d in candidates if d.kind == "heading" and d.zone != "boilerplate"), ""
    )
    is_part = is_standard_title(title) or DIVISION.match(title) or re.match(r"\d\d?[. :]", title)
    return "" if is_part else title[:MAX_TITLE_CHARACTERS]


def logo_name(elements: list[Element]) -> str:
    """The name on a logo that stands in place of a title, if the opening text uses it too."""
    opening = [e for e in elements[:LOGO_BLOCKS] if e.zone != "boilerplate"]
    text = " ".join(element.text for element in opening if element.kind != "image")
    for logo in takewhile(lambda element: element.kind == "image", opening):
        name = clean_line(_LOGO_WORDS.sub("", logo.text)).strip("#-_ ")
        is_name = 0 < len(name.split()) <= MAX_LOGO_WORDS and not name.islower()
        if is_name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text):
            return name
    return ""


def find_structure(drafts: list[DraftBlock], blocks: list[Block]) -> DocumentStructure:
    sections = _sections(drafts, blocks)
    zones = {block.zone: block.start for block in reversed(blocks)}
    annex_starts = {block.start for block in blocks if block.zone == "annex"}
    annexes: list[Section] = []
    for section in sections:
        is_outermost = not annexes or section.start_position >= annexes[-1].end_position
        if section.start_position in annex_starts and is_outermost:
            annexes.append(section)
    return DocumentStructure(
        has_toc="toc" in zones,
        sections=sections,
        has_bibliography="bibliography" in zones,
        bibliography_position=zones.get("bibliography"),
        has_annexes=bool(annexes),
        annexes=annexes,
        footnotes=_footnotes(drafts, blocks),
        has_index="index" in zones,
        index_terms=list(dict.fromkeys(_index_terms(drafts))),
    )


def _sections(drafts: list[DraftBlock], blocks: list[Block]) -> list[Section]:
    ends: dict[int, int] = {}
    headings = [index for index, draft in enumerate(drafts) if draft.kind == "heading"]
    unclosed: list[int] = []
    for index in headings:
        while unclosed and drafts[unclosed[-1]].level >= drafts[index].level:
            ends[unclosed.pop()] = blocks[index - 1].end
        unclosed.append(index)
    return [
        Section(
            title=drafts[index].text,
            level=max(drafts[index].level, 1),
            start_position=blocks[index].start,
            end_position=ends.get(index, blocks[-1].end),
        )
        for index in headings
    ]


def _footnotes(drafts: list[DraftBlock], blocks: list[Block]) -> list[Footnote]:
    calls: dict[str, int] = {}
    notes = []
    for draft, block in zip(drafts, blocks, strict=True):
        for offset, note_id in draft.note_calls:
            calls.setdefault(note_id, block.start + offset)
        if draft.kind == "footnote" and draft.ref:
            position = calls.get(draft.ref, block.start)
            notes.append(Footnote(id=draft.ref, content=draft.text, position=position))
    return notes


def _index_terms(drafts: list[DraftBlock]) -> Iterator[str]:
    """What stands before each run of page numbers; several entries may share a block."""
    for draft in drafts:
        if draft.zone == "index" and draft.kind in ("paragraph", "list_item"):
            *entries, last = _LOCATORS.split(draft.text)
            for entry in entries or [last]:
                term = re.split(r"[,.;] [Ss]ee |[,.;] [Vv]oir ", entry)[0].strip(" ,.;")
                if len(term) > 1 and len(term.split()) <= MAX_TERM_WORDS:
                    yield term
