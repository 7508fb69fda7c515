"""Which lines of a plain text are headings, and which only list them in a table of contents."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median_low

from ayextractor.readers.numerals import ROMAN
from ayextractor.readers.plain_text.unwrapping import LIST_MARK, SENTENCE_END
from ayextractor.readers.standard_headings import (
    CAPTION,
    DIVISION,
    MAJOR_DIVISIONS,
    MAX_TITLE_CHARACTERS,
    is_standard_title,
    title_key,
    zone_of_title,
)

MAX_BARE_CHARACTERS = 70
"""The length of a heading that has no number, keyword or underline to show for itself."""
MAX_BARE_WORDS = 9
MIN_PROSE_CHARACTERS = 80
MIN_CONTENTS_ENTRIES = 3
MIN_SUBTITLED_SHARE = 0.8

_NUMERAL = re.compile(rf"(?:{ROMAN}|\d{{1,3}}|[一二三四五六七八九十]{{1,3}})\.?")
_NUMBERED = re.compile(rf"(?P<number>\d{{1,2}}(?:\.\d{{1,2}})*|{ROMAN}(?=\.))\.? +(?P<title>\S.*)")
_HASHES = re.compile(r"(#{1,6}) +(?=\S)")
_STATEMENT = re.compile(
    r" (?:is|are|was|were|has|have|had|will|est|sont|ont) "
    r"|^(?:[A-Z]\w* ){1,3}[a-z]+(?:ed|s) .*[A-Z\d]"
)
"""A sentence typed without its full stop, whose facts a heading would hide."""
_NOT_A_TITLE = re.compile(r"^[\"“‘'«(\[—–-]|[,;:，、；：︰—\"”’»)\]]$|: .*\d|[@=|]|://|，|。|︰")


@dataclass(slots=True)
class PlainParagraph:
    text: str
    gap: int = 0
    """The blank lines above."""
    closes_group: bool = False
    is_outdented: bool = False
    """Whether it starts at the margin in a file whose lines are nearly all indented."""
    underline: str = ""
    rows: list[list[str]] = field(default_factory=list)
    level: int = 0
    """Of a heading, from 1."""
    is_contents_entry: bool = False

    @property
    def stands_alone(self) -> bool:
        return self.gap > 0 and self.closes_group


def find_headings(paragraphs: list[PlainParagraph]) -> list[PlainParagraph]:
    """Set the level of each heading. A number and the title under it become one heading."""
    _mark_explicit(paragraphs)
    _mark_numbered(paragraphs)
    paragraphs = _with_subtitles(paragraphs)
    _demote_contents(paragraphs)
    _mark_bare(paragraphs)
    return paragraphs


def _mark_explicit(paragraphs: list[PlainParagraph]) -> None:
    """Mark the headings that are underlined, or begin with hashes or a word such as "Chapter"."""
    underlines = list(dict.fromkeys(p.underline for p in paragraphs if p.underline))
    divisions = [(p, match) for p in paragraphs if (match := _division(p))]
    has_parts = len({title_key(match[0]) for _, match in divisions if _is_major(match)}) > 1
    for paragraph, match in divisions:
        paragraph.level = 2 if has_parts and not _is_major(match) else 1
    numerals = [p for p in paragraphs if p.stands_alone and _NUMERAL.fullmatch(p.text)]
    for paragraph in numerals:
        # A lone Arabic number may be a page number, unless room is made for it.
        if len(numerals) > 1 and (paragraph.gap > 1 or not paragraph.text[0].isdigit()):
            paragraph.level = 2 if divisions else 1
    for paragraph in paragraphs:
        is_short_line = paragraph.gap and len(paragraph.text) <= MAX_BARE_CHARACTERS
        if paragraph.underline:
            paragraph.level = underlines.index(paragraph.underline) + 1
        elif is_short_line and (hashes := _HASHES.match(paragraph.text)):
            paragraph.text, paragraph.level = paragraph.text[hashes.end() :], len(hashes[1])
        elif is_short_line and is_standard_title(paragraph.text) and not paragraph.text.islower():
            paragraph.level = 1


def _division(paragraph: PlainParagraph) -> re.Match[str] | None:
    text = paragraph.text
    match = DIVISION.match(text) if len(text) <= MAX_TITLE_CHARACTERS else None
    if match is None or text[0].islower():
        return None
    title = text[match.end() :]
    words = title.lstrip(" .:—–-").split()
    if title.startswith(",") or (words and words[0][0].islower()):
        return None  # "Chapter 3 describes…"
    lower = sum(word.islower() for word in words)
    is_sentence = SENTENCE_END.search(title) and lower * 2 > len(words) and not match[0].isupper()
    return None if is_sentence else match


def _is_major(division: re.Match[str]) -> bool:
    return re.search(rf"\b(?:{MAJOR_DIVISIONS})\b|[部卷]", division[0].lower()) is not None


def _mark_numbered(paragraphs: list[PlainParagraph]) -> None:
    """Mark "2.1 Method" where text or a subsection follows it, as none follows a list's item."""
    for paragraph, following in reversed(list(pairwise(paragraphs))):
        numbered = _NUMBERED.fullmatch(paragraph.text) if paragraph.gap else None
        if not numbered or paragraph.level or not _looks_like_title(numbered["title"]):
            continue
        level = numbered["number"].count(".") + 1
        is_sibling = _NUMBERED.fullmatch(following.text) is not None
        if following.level > level or not (is_sibling or following.level):
            paragraph.level = level
    for previous, paragraph in pairwise(paragraphs):
        is_last_item = not previous.level and _NUMBERED.fullmatch(previous.text)
        if is_last_item and re.match(r"\d+\. ", paragraph.text) and _follows(previous, paragraph):
            paragraph.level = 0


def _follows(previous: PlainParagraph, paragraph: PlainParagraph) -> bool:
    return previous.text.startswith(f"{int(paragraph.text.partition('.')[0]) - 1}. ")


def _looks_like_title(text: str) -> bool:
    room = 2 if text.isupper() and text[-1].isalpha() else 1  # capitals may take two lines
    if len(text) > room * MAX_BARE_CHARACTERS or len(text.split()) > room * MAX_BARE_WORDS:
        return False
    is_closed = text.endswith((".", "!")) and not text.isupper()
    has_letters = sum(map(str.isalpha, text)) * 2 > len(text)
    return has_letters and not (is_closed or text[0].islower() or _NOT_A_TITLE.search(text))


def _with_subtitles(paragraphs: list[PlainParagraph]) -> list[PlainParagraph]:
    """Join "CHAPTER I" to the line under it, if that is how the book titles its chapters."""
    bare = [i for i, p in enumerate(paragraphs[:-1]) if p.level and _is_only_a_number(p.text)]
    short = [index for index in bare if _may_be_subtitle(paragraphs, index + 1)]
    is_habit = len(short) >= max(MIN_SUBTITLED_SHARE * len(bare), MIN_CONTENTS_ENTRIES)
    joined = {i + 1 for i in short if is_habit or _looks_like_title(paragraphs[i + 1].text)}
    for index in sorted(joined):
        paragraphs[index - 1].text += f" {paragraphs[index].text}"
    return [paragraph for index, paragraph in enumerate(paragraphs) if index not in joined]


def _is_only_a_number(text: str) -> bool:
    return bool(DIVISION.fullmatch(text.rstrip(".:")) or _NUMERAL.fullmatch(text))


def _may_be_subtitle(paragraphs: list[PlainParagraph], index: int) -> bool:
    line = paragraphs[index]
    has_text_below = index + 1 < len(paragraphs) and not paragraphs[index + 1].level
    is_short = 0 < len(line.text) <= MAX_TITLE_CHARACTERS and "。" not in line.text
    return has_text_below and is_short and (not line.level or is_standard_title(line.text))


def _demote_contents(paragraphs: list[PlainParagraph]) -> None:
    """Headings in a row with no text between them, which come again later, are a contents list."""
    last_place = {_identity(p): index for index, p in enumerate(paragraphs) if p.level}
    places = range(len(paragraphs))
    for are_headings, group in groupby(places, key=lambda index: bool(paragraphs[index].level)):
        if not are_headings:
            continue
        repeated = [i for i in group if last_place[_identity(paragraphs[i])] > i]
        is_announced = repeated and zone_of_title(paragraphs[repeated[0] - 1].text) == "toc"
        if len(repeated) < (2 if is_announced else MIN_CONTENTS_ENTRIES):
            continue
        seen = set()
        for paragraph in (paragraphs[index] for index in repeated):
            if _identity(paragraph) in seen:
                break
            seen.add(_identity(paragraph))
            paragraph.level, paragraph.is_contents_entry = 0, True


def _identity(heading: PlainParagraph) -> str:
    division = DIVISION.match(heading.text)
    return title_key(division[0] if division else heading.text)


def _mark_bare(paragraphs: list[PlainParagraph]) -> None:
    """Mark short lines over prose. Beside explicit headings they need extra room above them."""
    has_explicit = any(p.level and not is_standard_title(p.text) for p in paragraphs)
    usual_gap = median_low([p.gap for p in paragraphs if p.gap] or [1])
    least_gap = usual_gap + 1 if has_explicit else 1
    # From the end, so that the first line is known to stand over a heading.
    for index, (paragraph, following) in reversed(list(enumerate(pairwise(paragraphs)))):
        text = paragraph.text
        if paragraph.level or paragraph.is_contents_entry or not text:
            continue
        has_room = paragraph.gap >= least_gap or index == 0 or paragraph.is_outdented
        is_set_off = paragraph.closes_group or text.isupper() or paragraph.is_outdented
        is_other = LIST_MARK.match(text) or CAPTION.match(text) or _STATEMENT.search(text)
        is_over_text = _is_prose(following) or (index == 0 and following.level)
        if has_room and is_set_off and is_over_text and not is_other and _looks_like_title(text):
            paragraph.level = 1


def _is_prose(paragraph: PlainParagraph) -> bool:
    text = paragraph.text
    is_sentence = SENTENCE_END.search(text[-6:]) and (len(text.split()) > 3 or "。" in text)
    is_long = len(text) >= MIN_PROSE_CHARACTERS
    is_shouted_clause = is_sentence and len(text) > MAX_TITLE_CHARACTERS  # as a disclaimer is
    return (
        bool(is_shouted_clause if text.isupper() else is_sentence or is_long)
        and not paragraph.level
    )
