"""When a document says that it was published."""

import re
from contextlib import suppress
from datetime import date

HEAD_BYTES = 100_000
OPENING_CHARACTERS = 1500
YEARS = range(1500, 2100)

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# 01/02/2024 is left out: it is two different days.
_FORMS = [
    re.compile(rf"{form}(?!\d)", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
        rf"(?:[a-z]{{3,9}}, )?{_DAY} {_MONTH},? (?P<year>\d{{4}})",
        rf"(?:[a-z]{{3,9}}, )?{_MONTH} (?:{_DAY})?,? ?(?P<year>\d{{4}})",
        # In "2000 permits", the number is a count.
        r"(?P<year>\d{4})(?:-(?P<month>\d\d))?(?![-/\w]| (?!(?:and|at|by|for|in)\b)[a-z])",
    )
]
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


def date_at_start(text: str) -> date | None:
    """A missing month or day counts as the first."""
    return next((day for form in _FORMS if (day := _day_in(form.match(text.strip())))), None)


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
    alone = (_day_in(form.fullmatch(line)) for line in lines for form in _FORMS[:-1])
    return next(filter(None, (*labelled, *alone)), None)


def _day_in(match: re.Match[str] | None) -> date | None:
    parts = match.groupdict() if match else {}
    if int(parts.get("year") or 0) in YEARS:
        name = parts.get("name")
        month = _MONTHS.index(name[:3].casefold()) + 1 if name else int(parts.get("month") or 1)
        with suppress(ValueError):
            return date(int(parts["year"]), month, int(parts.get("day") or 1))
    return None
