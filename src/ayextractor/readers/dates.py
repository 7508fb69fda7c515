"""When a document says that it was published."""

import re
from datetime import date

from ayextractor.nlp.dates import WEEKDAY, date_at_start, dates_in

HEAD_BYTES = 100_000
OPENING_CHARACTERS = 1500

_META_NAMES = (
    r"article:published_time|citation_(?:publication_)?date|datePublished|pubdate|date"
    r"|dc(?:terms)?\.(?:date|issued)(?:\.issued)?"
)
_META = re.compile(r"<meta\s[^<>]{1,500}>", re.IGNORECASE)
_DATED_META = re.compile(rf"""(?:name|property|itemprop)=["']?(?:{_META_NAMES})["'\s]""", re.I)
_CONTENT = re.compile(r"""content=["']?([^"'>]{4,40})""", re.IGNORECASE)
_LINKED_DATA = re.compile(r'"datePublished"\s{0,5}:\s{0,5}"([^"]{4,40})"')
_FRONT_MATTER = re.compile(r"\ufeff?(---|\+\+\+)\r?\n(.{1,10000}?)\n\1", re.DOTALL)
_FIELD = re.compile(r"""^(?:date|published|pub_?date) ?[:=] {0,5}["']?(.{4,40})""", re.I | re.M)
_LABEL = re.compile(
    r"(?:^|[|·•(] ?)(?:(?:first )?published|publication date|posted|issued|date|dated"
    r"|(?:last )?(?:updated|revised|modified))(?: on| in)? ?:? {1,5}(?=(.{4,40}))",
    re.IGNORECASE | re.MULTILINE,
)


def date_of(content: bytes, text: str) -> date | None:
    """From a file's bytes, or else from the text that was read from them."""
    return _declared_date(content) or _dateline(text)


def _declared_date(content: bytes) -> date | None:
    """From a web page's metadata, or a Markdown file's front matter."""
    head = content[:HEAD_BYTES].decode(errors="ignore")
    if front := _FRONT_MATTER.match(head):
        said = _FIELD.findall(front[2])
    else:
        tags = filter(_DATED_META.search, _META.findall(head))
        said = [*(text for t in tags for text in _CONTENT.findall(t)), *_LINKED_DATA.findall(head)]
    return next(filter(None, map(date_at_start, said)), None)


def _dateline(text: str) -> date | None:
    """From a document's opening: "Published 4 March 2021", or a day on a line of its own."""
    opening = text[:OPENING_CHARACTERS]
    labelled = map(date_at_start, _LABEL.findall(opening))
    lines = (line.strip() for line in opening.splitlines()[:20])
    alone = (date_at_start(line) for line in lines if _is_a_date(line))
    return next(filter(None, (*labelled, *alone)), None)


def _is_a_date(line: str) -> bool:
    """Whether a line holds a month or a day, and at most a weekday beside it."""
    found = next(dates_in(line), None)
    return bool(
        found and found.month and WEEKDAY.fullmatch(line[: found.start] + line[found.end :])
    )
