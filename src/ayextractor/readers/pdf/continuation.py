"""Paragraphs that go on in the next column or on the next page, past whatever stands between."""

import re
from collections.abc import Container, Sequence
from typing import TypeGuard

from ayextractor.readers.pdf.page import Figure, Line, PdfTable, same_size
from ayextractor.readers.pdf.paragraphs import INDENT, Paragraph, leaves_room
from ayextractor.readers.pdf.text_patterns import (
    BULLET,
    CONTENTS_ENTRY,
    ENUMERATOR,
    ends_sentence,
    is_wordy,
)

DIVISION = re.compile(r"(?i:chap(ter|itre)|part(ie)?|appendix|annexe?|kapitel) \w{1,5}")
OPEN_END = re.compile(r"[-,]$| (the|of|and|in|to|by)$")
LOOK_BACK = 40
"""How many notes, captions, floats and side bar paragraphs may interrupt a paragraph."""

Item = Paragraph | PdfTable | Figure


def join_continued(items: Sequence[Item], unread: Container[int]) -> list[Item]:
    """Append each paragraph that continues an earlier one to it, but not across unread pages."""
    kept: list[Item] = []
    for item in items:
        if isinstance(item, Paragraph) and item.kind == "paragraph":
            start = _interrupted(kept[-LOOK_BACK:], item)
            if start and not any(page in unread for page in range(start.pages[-1], item.page)):
                start.absorb(item)
                continue
        if kept and isinstance(item, Paragraph) and _is_label_of(label := kept[-1], item):
            label.level = min(label.level, item.level)
            label.absorb(item)
            continue
        kept.append(item)
    return kept


def _is_label_of(item: Item, heading: Paragraph) -> TypeGuard[Paragraph]:
    """Whether an item is a line such as "Chapter 3" over the chapter's title."""
    return (
        isinstance(item, Paragraph)
        and item.kind == heading.kind == "heading"
        and item.page == heading.page
        and heading.style.size >= item.style.size
        and bool(DIVISION.fullmatch(item.text))
    )


def _interrupted(earlier: list[Item], rest: Paragraph) -> Paragraph | None:
    """The paragraph whose rest this is: the last one in the same type, if it broke off."""
    past_float = False
    for item in reversed(earlier):
        if not isinstance(item, Paragraph):
            past_float = True
        elif item.aside != rest.aside or item.zone != rest.zone:
            continue
        elif item.kind == "heading":
            return None
        elif same_size(item.style.size, rest.style.size) and item.kind != "caption":
            is_parted = past_float or _is_elsewhere(item, rest)
            if is_parted and item.kind != "code" and _runs_into(item, rest):
                return item
            if item.kind != "footnote":
                return None
    return None


def _is_elsewhere(start: Paragraph, rest: Paragraph) -> bool:
    last, first = start.lines[-1], rest.lines[0]
    if start.pages[-1] != rest.page or first.top < last.bottom or first.overlap_x(last) < 0:
        return True
    # Text that has flowed round a box goes on at full width right under it.
    return first.top - last.bottom < last.size and first.right > start.column.right + 2 * last.size


def _runs_into(start: Paragraph, rest: Paragraph) -> bool:
    last, first = start.lines[-1], rest.lines[0]
    if BULLET.match(first.text) or ENUMERATOR.match(first.text) or CONTENTS_ENTRY.search(last.text):
        return False
    is_full = not leaves_room(last, first, start.column.right)
    if not ends_sentence(last.text):
        if first.text[0].islower() or OPEN_END.search(last.text[-8:]):
            return True
        is_label = first.style.bold and not last.words[-1].style.bold
        return not (is_label or _is_first_line(rest)) and _is_long(last, start)
    # After a full stop, only the missing indent shows that the paragraph goes on.
    is_indented = len(start.lines) > 1 and _is_first_line(start)
    is_flush = len(rest.lines) > 1 and abs(rest.lines[1].left - first.left) < 1
    return is_full and is_indented and is_flush and last.style == first.style


def _is_long(line: Line, paragraph: Paragraph) -> bool:
    return is_wordy(line) and line.width > 0.7 * paragraph.column.width


def _is_first_line(paragraph: Paragraph) -> bool:
    """Whether a paragraph begins with an indent, or hangs from its first line."""
    first, *others = paragraph.lines[:2]
    return bool(others) and abs(first.left - others[0].left) > INDENT * first.size
