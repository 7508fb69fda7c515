"""When a fact holds, read from the words that say so."""

import re
from typing import Literal

from ayextractor.core.models import TemporalScope
from ayextractor.nlp.lexicon import Lexicon
from ayextractor.nlp.quantities import is_year

Granularity = Literal["day", "month", "quarter", "year", "decade"]

_PIECE = re.compile(r"\d{4}-\d\d-\d\d|\d+(?:[.,]\d+)?[^\W\d]*|[^\W\d]+\d?'?")
_DAY = re.compile(r"([12]\d|3[01]|0?[1-9])(?:st|nd|rd|th|er)?")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_QUARTER = re.compile(r"[qt]([1-4])")


def read_time(text: str, lexicon: Lexicon) -> TemporalScope | None:
    """Read a phrase that is known to be about time. Only dates with a year are given as such."""
    pieces = _PIECE.findall(text.lower().replace("’", "'"))
    dates = [date for index in range(len(pieces)) if (date := _date_at(pieces, index, lexicon))]
    if not dates:
        if lexicon.recurring.intersection(pieces):
            return TemporalScope(type="recurring", raw_expression=text)
        return None
    start, granularity = dates[0]
    end: str | None = dates[-1][0] if len(dates) > 1 else None
    if end or pieces[0] in lexicon.range_starts:
        return TemporalScope(
            type="range", start=start, end=end, granularity=granularity, raw_expression=text
        )
    if pieces[0] in lexicon.range_ends:
        return TemporalScope(type="range", end=start, granularity=granularity, raw_expression=text)
    return TemporalScope(type="point", start=start, granularity=granularity, raw_expression=text)


def _date_at(pieces: list[str], index: int, lexicon: Lexicon) -> tuple[str, Granularity] | None:
    """The date whose year stands at an index."""
    year = pieces[index]
    if _ISO_DAY.fullmatch(year):
        return year, "day"
    if year.endswith("0s") and is_year(year[:-1]):
        return year[:-1], "decade"
    if not is_year(year):
        return None
    far, near = ["", "", *pieces[max(index - 2, 0) : index]][-2:]
    for month, day in ((near, far), (far, near)):
        if month in lexicon.months and (number := _DAY.fullmatch(day)):
            return f"{year}-{lexicon.months[month]:02}-{int(number[1]):02}", "day"
    if near in lexicon.months:
        return f"{year}-{lexicon.months[near]:02}", "month"
    if quarter := _QUARTER.fullmatch(near):
        return f"{year}-Q{quarter[1]}", "quarter"
    return year, "year"
