"""Tell a document's body from its contents list, notices, bibliography and index."""

import re
from collections.abc import Callable
from itertools import groupby, takewhile

from ayextractor.core.models.documents import Zone
from ayextractor.readers.cleaning import DraftBlock
from ayextractor.readers.standard_headings import is_declaration, title_key, zone_of_title

MAX_ENTRY_CHARACTERS = 200
MAX_NOTICE_CHARACTERS = 1200
MAX_THANKS_CHARACTERS = 4000
MIN_UNTITLED_CONTENTS = 4
"""The entries that make a contents list when no heading announces it."""
MIN_BOOK_CHARACTERS = 8000
"""A shorter document has no title page."""
TITLE_PAGE_BLOCKS = 60
MIN_TITLE_PAGE_LINES = 2
CREDIT_BLOCKS = 12
SENTENCE_WORDS = 8

_GUTENBERG_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG|\*END\*THE SMALL PRINT"
)
_GUTENBERG_END = re.compile(r"(?:\*\*\* ?)?END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.IGNORECASE)
_GUTENBERG_CREDIT = re.compile(
    r"^(?:Produced|Transcribed|E-?text prepared) (?:by|from)|Project Gutenberg|\be-?text\b|gallica",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"^(?:copyright:? )?(?:©|\(c\) ?\d{4})|^copyright,?:? (?:\d{4}|by )|^ISBN\b"
    r"|all rights reserved|tous droits (?:de \w+ )?réservés"
    r"|permission is hereby granted, free"
    r"|the above copyright notice|software is provided .{1,2}as is"
    r"|agreed to in writing, software distributed"
    r"|you may not use this file except|you may obtain a copy of the license"
    r"|redistributions? (?:and use in|of source code|in binary form)"
    r"|this program is free software"
    r"|distributed in the hope that it will be useful|should have received a copy of the GNU"
    r"|(?:distributed|licensed) under (?:the terms of )?(?:the|a) creative commons"
    r"|no part of this (?:book|publication|work) may be|permission to make digital or hard copies"
    r"|this ebook is for the use of anyone",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(r"(?:[ .·…](?:\d{1,4}|[ivxl]{1,6})|\d{1,2}-\d{1,3})\.?$")
_SECTION_NUMBER = re.compile(r"\W{0,3}\d{1,2}(?:\.\d{1,2})* [A-ZÀ-Ý]")
_LEADER = re.compile(r"(?:[.·…] ?){4}(?:\d{1,4}|[ivxl]{1,6})\b")
_SOURCE_SIGN = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|^\[\d+\]|https?://|\bdoi\b|\bet al\b")
_INDEX_ENTRY = re.compile(r"[, –-]\d{1,4}\.?$|\b(?:[Ss]ee|[Vv]oir) |^\w$")
_SENTENCE_END = re.compile(r"[.!?…:][\"'”’»)\]]*$")
_NARRATION = re.compile(r"\b(?:is|are|was|were|has|have|can|will|est|sont|ont)\b")


def assign_zones(drafts: list[DraftBlock]) -> None:
    """Give every draft a zone. One that the reader has set stands."""
    _mark_gutenberg(drafts)
    _mark_contents(drafts)
    _mark_titled_zones(drafts)
    _mark_title_page(drafts)
    for draft in drafts:
        if draft.zone is None and _is_notice(draft):
            draft.zone = "boilerplate"
    _share_zones_with_notes(drafts)
    # A licence or a reading list that stands alone is what the user wants analysed.
    has_body = any(d.zone in (None, "body", "annex") and _has_words(d) for d in drafts)
    for draft in drafts:
        draft.zone = (draft.zone or "body") if has_body or draft.zone == "data" else "body"


def gutenberg_book(texts: list[str]) -> tuple[int, int]:
    """The range of the blocks that stand between Project Gutenberg's header and its licence."""
    start = next((i + 1 for i, text in enumerate(texts) if _GUTENBERG_START.search(text)), 0)
    ends = (index for index in range(start, len(texts)) if _GUTENBERG_END.match(texts[index]))
    return start, next(ends, len(texts))


def _has_words(draft: DraftBlock) -> bool:
    return draft.kind != "heading" and bool(draft.text)


def _mark(drafts: list[DraftBlock], zone: Zone) -> None:
    for draft in drafts:
        draft.zone = draft.zone or zone


def _mark_gutenberg(drafts: list[DraftBlock]) -> None:
    start, end = gutenberg_book([draft.text for draft in drafts])
    opening = drafts[start : start + CREDIT_BLOCKS] if start else []
    credits = [draft for draft in opening if _GUTENBERG_CREDIT.search(draft.text)]
    for draft in drafts[:start] + credits + drafts[end:]:
        draft.zone = "boilerplate"
        if draft.kind == "heading":
            draft.kind = "paragraph"


def _mark_contents(drafts: list[DraftBlock]) -> None:
    """Mark runs of entries that repeat later headings or lead to page numbers."""
    headings = {title_key(d.text): i for i, d in enumerate(drafts) if d.kind == "heading"}

    def is_entry(index: int) -> bool:
        draft = drafts[index]
        if draft.zone == "toc" or (draft.kind != "code" and _LEADER.search(draft.text)):
            return True
        if draft.kind not in ("paragraph", "list_item") or len(draft.text) > MAX_ENTRY_CHARACTERS:
            return False
        forms = (draft.text, _PAGE_NUMBER.sub("", draft.text))
        return any(headings.get(title_key(form) or " ", 0) > index for form in forms)

    for are_entries, run in groupby(range(len(drafts)), key=is_entry):
        if are_entries:
            places = list(run)
            entries = drafts[places[0] : places[-1] + 1]
            leaders = sum(len(_LEADER.findall(entry.text)) for entry in entries)
            is_announced = zone_of_title(drafts[places[0] - 1].text) == "toc"
            if is_announced or max(len(entries), leaders) >= MIN_UNTITLED_CONTENTS:
                _mark(entries, "toc")


def _mark_titled_zones(drafts: list[DraftBlock]) -> None:
    """Mark what stands under "References" and the like, if it looks the part."""
    titled = {
        index: zone
        for index, draft in enumerate(drafts)
        if _may_be_title(draft) and (zone := zone_of_title(draft.text))
    }
    is_paper = "bibliography" in titled.values()
    for index, zone in titled.items():
        title = drafts[index]
        if zone == "annex" and title.kind != "heading":
            continue
        if is_declaration(title.text) and not is_paper:
            continue  # In a handbook, "Conflicts of interest" is a subject like any other.
        end = _section_end(drafts, index, titled)
        if entries := _ZONE_CONTENT[zone](drafts[index + 1 : end]):
            _mark([title, *entries], zone)


def _may_be_title(draft: DraftBlock) -> bool:
    is_line = draft.kind in ("heading", "paragraph") and len(draft.text) <= MAX_ENTRY_CHARACTERS
    return is_line and (draft.zone is None or draft.kind == "heading")


def _section_end(drafts: list[DraftBlock], start: int, titled: dict[int, Zone]) -> int:
    level = drafts[start].level if drafts[start].kind == "heading" else None
    has_subsections = titled[start] != "boilerplate"
    for index in range(start + 1, len(drafts)):
        draft = drafts[index]
        if index in titled and (draft.kind == "heading" or level is None):
            return index
        if draft.kind == "heading" and (not level or draft.level <= level or not has_subsections):
            return index
    return len(drafts)


def _contents_entries(section: list[DraftBlock]) -> list[DraftBlock]:
    """A contents list ends with its last sure entry before the sentences begin."""
    lines = list(takewhile(lambda draft: not _is_running_text(draft), section))
    sure = [
        index
        for index, line in enumerate(lines)
        if line.kind != "heading"
        and (line.zone == "toc" or _has_page_number(line) or _SECTION_NUMBER.match(line.text))
    ]
    return lines[: sure[-1] + 1] if sure and len(sure) * 3 > sure[-1] else []


def _has_page_number(draft: DraftBlock) -> bool:
    return _PAGE_NUMBER.search(draft.text.rstrip(" |")) is not None


def _bibliography_entries(section: list[DraftBlock]) -> list[DraftBlock]:
    """Everything up to the last entry, so that figures and prose after it stay in the body."""
    lines = [draft for draft in section if draft.kind in ("paragraph", "list_item", "footnote")]
    entries = [line for line in lines if _SOURCE_SIGN.search(line.text)]
    sentences = sum(len(_NARRATION.findall(line.text)) for line in lines)
    if not entries or len(entries) * 3 < len(lines) or sentences > len(entries) * 2:
        return []
    last = max(index for index, draft in enumerate(section) if draft is entries[-1])
    return [d for d in section[: last + 1] if d.kind not in ("table", "image", "caption")]


def _index_entries(section: list[DraftBlock]) -> list[DraftBlock]:
    lines = [draft for draft in section if draft.kind in ("paragraph", "list_item")]
    entries = sum(_INDEX_ENTRY.search(line.text) is not None for line in lines)
    return section if entries * 2 > len(lines) else []


def _thanks(section: list[DraftBlock]) -> list[DraftBlock]:
    lines = [draft for draft in section if draft.kind in ("paragraph", "list_item", "footnote")]
    return lines if sum(len(line.text) for line in lines) <= MAX_THANKS_CHARACTERS else []


_ZONE_CONTENT: dict[Zone, Callable[[list[DraftBlock]], list[DraftBlock]]] = {
    "toc": _contents_entries,
    "bibliography": _bibliography_entries,
    "index": _index_entries,
    "boilerplate": _thanks,
    "annex": list,
}


def _mark_title_page(drafts: list[DraftBlock]) -> None:
    """Mark the names, addresses and imprints that stand before the first sentence."""
    if sum(len(draft.text) for draft in drafts) < MIN_BOOK_CHARACTERS:
        return
    unmarked = [draft for draft in drafts if draft.zone is None][:TITLE_PAGE_BLOCKS]
    for index, draft in enumerate(unmarked):
        if draft.kind in ("table", "code", "list_item") or _is_sentence(draft):
            lines = [line for line in unmarked[:index] if line.kind == "paragraph"]
            if len(lines) >= MIN_TITLE_PAGE_LINES:
                _mark(lines, "front_matter")
            return


def _is_sentence(draft: DraftBlock) -> bool:
    if draft.kind in ("heading", "image", "footnote", "table"):
        return False
    words = draft.text.split()
    lower = sum(word[0].islower() for word in words)
    if _SENTENCE_END.search(draft.text) and draft.text[0].isupper() and lower * 4 >= len(words):
        return True
    return "。" in draft.text or (len(words) >= SENTENCE_WORDS and lower * 2 > len(words))


def _is_running_text(draft: DraftBlock) -> bool:
    if draft.zone == "toc" or len(draft.text.split()) < SENTENCE_WORDS:
        return False
    is_closed = _SENTENCE_END.search(draft.text) and not _has_page_number(draft)
    return bool(is_closed or len(draft.text) > MAX_ENTRY_CHARACTERS) and _is_sentence(draft)


def _is_notice(draft: DraftBlock) -> bool:
    """A notice may close a paragraph of content, such as an abstract, which then stays."""
    if draft.kind in ("heading", "table") or len(draft.text) > MAX_NOTICE_CHARACTERS:
        return False
    notice = _NOTICE.search(draft.text)
    return notice is not None and notice.start() <= MAX_ENTRY_CHARACTERS


def _share_zones_with_notes(drafts: list[DraftBlock]) -> None:
    callers = {note: draft for draft in drafts for _, note in draft.note_calls}
    for draft in drafts:
        if draft.kind == "footnote" and draft.ref in callers:
            draft.zone = draft.zone or callers[draft.ref].zone
