"""Days, months, quarters and years, as cells and questions write them."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.quantities import is_year
from ayextractor.nlp.words import fold

_NAMES = {fold(name): at for lexicon in LEXICONS.values() for name, at in lexicon.months.items()}
MONTHS = {name[:size]: at for name, at in _NAMES.items() for size in (3, 4, 9)}
del MONTHS["jui"]

_NAME = r"(?P<name>[^\W\d_]{3,9})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_FORMS = [
    re.compile(rf"{form}(?:[T ]\d\d?:\d\d[\w:.+ -]*)?(?![\w/]|[.,-]\d)", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
        rf"{_DAY}[ -](?:of )?{_NAME},?(?:[ -](?P<year>\d{{4}})|-(?P<short>\d\d))",
        rf"{_NAME} {_DAY},? (?P<year>\d{{4}})",
        rf"{_NAME}(?:(?: of |[ -])(?P<year>\d{{4}})|-(?P<short>\d\d))",
        r"(?P<year>\d{4})-(?P<month>\d\d)",
        r"[QT](?P<quarter>[1-4])(?: of)? (?P<year>\d{4})",
        r"(?P<year>\d{4})",
    )
]
CENTURY_TURN = 50


class Period(NamedTuple):
    first: date
    last: date

    @property
    def is_year(self) -> bool:
        return (self.last - self.first).days >= 364


def period_at(text: str, start: int = 0, *, day_first: bool | None) -> tuple[Period, int] | None:
    """The period written at an offset, and where it ends. 01/02/2024 needs `day_first`."""
    for form in _FORMS:
        if found := form.match(text, start):
            with suppress(ValueError, KeyError):
                return _period(found.groupdict(), day_first), found.end()
    return None


def shows_day_first(text: str) -> bool | None:
    """What a date in digits shows of its order, if anything."""
    found = _FORMS[1].match(text)
    if found and max(first := int(found["a"]), int(found["b"])) > 12:
        return first > 12
    return True if found and "." in found[0][:3] else None


def _period(parts: dict[str, str | None], day_first: bool | None) -> Period:
    numbers = {key: int(text) for key, text in parts.items() if text and key != "name"}
    year = numbers.get("year", numbers.get("short", 0))
    year += 0 if year > 99 else 2000 if year < CENTURY_TURN else 1900
    if not is_year(str(year)):
        raise ValueError(year)
    month, day = numbers.get("month"), numbers.get("day")
    if name := parts.get("name"):
        month = MONTHS[fold(name)]
    if "a" in numbers:
        a, b = numbers["a"], numbers["b"]
        if day_first is None and a != b and max(a, b) <= 12:
            raise ValueError("the day and the month can be either way round")
        day, month = (a, b) if a > 12 or (day_first and b <= 12) else (b, a)
    if month is not None and day is not None:
        return Period(date(year, month, day), date(year, month, day))
    quarter = numbers.get("quarter")
    first, last = (3 * quarter - 2, 3 * quarter) if quarter else (1, 12)
    first, last = (first, last) if month is None else (month, month)
    return Period(date(year, first, 1), date(year, last, monthrange(year, last)[1]))
