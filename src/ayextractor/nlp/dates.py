"""The one reader of dates: days, months, quarters, years and decades, in English and French."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple

from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.quantities import is_year
from ayextractor.nlp.words import fold

Granularity = Literal["day", "month", "quarter", "year", "decade"]

CENTURY_TURN = 50
_LEAP_YEAR = 2000
_MONTHS_IN = {"day": 1, "month": 1, "quarter": 3, "year": 12, "decade": 120}
_NAMES = {name: at for lexicon in LEXICONS.values() for name, at in lexicon.months.items()}
_NAMES |= {name[:3]: at for name, at in _NAMES.items() if name[:3] != "jui"}
_NAMES |= {"janv": 1, "févr": 2, "juil": 7, "sept": 9}
MONTHS = {fold(name): at for name, at in _NAMES.items()}

_ANY_NAME = "|".join(sorted({*_NAMES, *MONTHS}))
_NAME = rf"(?P<name>{_ANY_NAME})\b"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_YEAR = r"(?P<year>\d{4})"
_TIME = r"(?:[T ]\d\d?:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d| ?[ap]m)?)?"
_YEAR_AND_MONTH = rf"{_YEAR}-(?P<month>\d\d)"
_FORMS = {
    form: re.compile(rf"{form}{_TIME}(?!\w|[.,]\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
        rf"{_DAY}[\s-](?:of )?{_NAME}\.?,?(?:[\s-]{_YEAR}|-(?P<short>\d\d))",
        rf"{_NAME}\.?\s{_DAY}(?:,\s?|\s){_YEAR}",
        rf"{_NAME}\.?(?:(?: of |,?\s|-){_YEAR}|-(?P<short>\d\d))",
        _YEAR_AND_MONTH,
        rf"[QT](?P<quarter>[1-4])(?: of)? {_YEAR}",
        rf"{_YEAR}(?P<decade>(?<=0)s)?",
        rf"{_DAY}\s(?:of )?{_NAME}",
        rf"{_NAME}(?:\s{_DAY})?",
    )
}
# In a sentence, 2010-11 is two years.
_PROSE_FORMS = [pattern for form, pattern in _FORMS.items() if form != _YEAR_AND_MONTH]
_START = re.compile(rf"(?<!\w)(?<!\d[.,])(?:\d|[QT][1-4]|{_ANY_NAME})", re.IGNORECASE)
_GOES_ON = re.compile(r"/|-\d")
WEEKDAY = re.compile(r"\s*(?:[^\W\d]{3,9}, )?")
_A_COUNT = re.compile(r"[-/]| (?!(?:and|at|by|for|in)\b)[a-z]", re.IGNORECASE)


class Period(NamedTuple):
    first: date
    last: date

    @property
    def is_year(self) -> bool:
        return (self.last - self.first).days >= 364


class WrittenDate(NamedTuple):
    """A date and its span in a text. What it leaves out is 0."""

    start: int
    end: int
    granularity: Granularity
    year: int
    month: int
    day: int

    @property
    def period(self) -> Period:
        first = date(self.year, self.month or 1, self.day or 1)
        years, month = divmod(first.month + _MONTHS_IN[self.granularity] - 2, 12)
        year, month = self.year + years, month + 1
        return Period(first, date(year, month, self.day or monthrange(year, month)[1]))

    @property
    def iso(self) -> str:
        if self.granularity == "quarter":
            return f"{self.year}-Q{self.month // 3 + 1}"
        return "-".join(f"{part:02}" for part in (self.year, self.month, self.day) if part)


def dates_in(text: str) -> Iterator[WrittenDate]:
    """The dates in a sentence, with or without a year. 01/02/2024 gives only its year."""
    end = 0
    for start in _START.finditer(text):
        if start.start() >= end and (found := _date_at(text, start.start(), _PROSE_FORMS, None)):
            end = found.end
            yield found


def period_at(text: str, start: int = 0, *, day_first: bool | None) -> tuple[Period, int] | None:
    """The period that a cell or a question has at an offset, and where it ends."""
    found = _date_at(text, start, _FORMS.values(), day_first)
    is_whole = found and found.year and not _GOES_ON.match(text, found.end)
    return (found.period, found.end) if found and is_whole else None


def date_at_start(text: str) -> date | None:
    """A missing month or day counts as the first. In "2000 permits", the number is a count."""
    start = weekday.end() if (weekday := WEEKDAY.match(text)) else 0
    found = _date_at(text, start, _FORMS.values(), None) or _date_at(text, 0, _PROSE_FORMS, None)
    if not found or not found.year or (not found.month and _A_COUNT.match(text, found.end)):
        return None
    return found.period.first


def shows_day_first(text: str) -> bool | None:
    """What a date in digits shows of its order, if anything."""
    found = re.match(r"(\d\d?)([-/.])(\d\d?)[-/.]\d\d", text)
    if found and max(first := int(found[1]), int(found[3])) > 12:
        return first > 12
    return True if found and found[2] == "." else None


def _date_at(
    text: str, start: int, forms: Iterable[re.Pattern[str]], day_first: bool | None
) -> WrittenDate | None:
    for form in forms:
        if found := form.match(text, start):
            with suppress(ValueError):
                return _read(found, day_first)
    return None


def _read(found: re.Match[str], day_first: bool | None) -> WrittenDate:
    parts = {key: text for key, text in found.groupdict().items() if text}
    numbers = {key: int(text) for key, text in parts.items() if text.isdecimal()}
    year, month, day = (numbers.get(part, 0) for part in ("year", "month", "day"))
    if len(digits := parts.get("year") or parts.get("short", "")) == 2:
        year = int(digits) + (2000 if int(digits) < CENTURY_TURN else 1900)
    if digits and not is_year(str(year)):
        raise ValueError(year)
    if "name" in parts:
        month = MONTHS[fold(parts["name"])]
    if "a" in numbers:
        a, b = numbers["a"], numbers["b"]
        # 1.14.22 may be a version.
        is_in_doubt = (a != b and max(a, b) <= 12) or (parts["mark"] == "." and len(digits) == 2)
        if day_first is None and is_in_doubt:
            raise ValueError("the day and the month can be either way round")
        day, month = (a, b) if a > 12 or (day_first and b <= 12) else (b, a)
    if parts.keys() & {"day", "a"}:
        date(year or _LEAP_YEAR, month, day)  # raises if there is no such day
    elif "month" in parts:
        date(year, month, 1)
    granularity: Granularity = "day" if day else "month" if month else "year"
    if "quarter" in numbers:
        granularity, month = "quarter", 3 * numbers["quarter"] - 2
    elif "decade" in parts:
        granularity = "decade"
    return WrittenDate(found.start(), found.end(), granularity, year, month, day)
