"""The numbers and dates that stand in a sentence, in units that can be compared."""

import math
import re
from dataclasses import dataclass
from functools import cache

from ayextractor.nlp.dates import WrittenDate, dates_in
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.quantities import is_year, read_quantity
from ayextractor.nlp.words import words_of

DATE = "date"
ROUGH_TOLERANCE = 0.15
CONVERSION_TOLERANCE = 0.02
"""Lets a month be 30 days, and a mile 1.6 km."""

_DAY = 86_400
_SCALES: dict[str, dict[str, float]] = {
    "duration": {
        "ms": 0.001,
        "second sec": 1,
        "minute min": 60,
        "hour hr h": 3600,
        "day": _DAY,
        "week": 7 * _DAY,
        "fortnight": 14 * _DAY,
        "month": 30.44 * _DAY,
        "year": 365.25 * _DAY,
    },
    "length": {
        "mm millimetre millimeter": 0.001,
        "cm centimetre centimeter": 0.01,
        "m metre meter": 1,
        "km kilometre kilometer": 1000,
        "inch inches": 0.0254,
        "ft foot feet": 0.3048,
        "mile": 1609.34,
    },
    "mass": {
        "mg milligram": 0.001,
        "g gram": 1,
        "kg kilogram kilo": 1000,
        "tonne ton": 1e6,
        "oz ounce": 28.35,
        "lb": 453.59,
    },
    "volume": {"ml millilitre milliliter": 0.001, "l litre liter": 1},
    "power": {"w watt": 1, "kw kilowatt": 1e3, "mw megawatt": 1e6, "gw gigawatt": 1e9},
    "energy": {"kwh": 1, "mwh": 1e3, "gwh": 1e6},
    "data": {"kb kilobyte": 1, "mb megabyte": 1e3, "gb gigabyte": 1e6, "tb": 1e9, "pb": 1e12},
    "%": {"% percent": 1},
    "USD": {"usd dollar": 1},
    "EUR": {"eur euro": 1},
    "GBP": {"gbp": 1},
}
_UNITS = {
    form: (dimension, size)
    for dimension, sizes in _SCALES.items()
    for names, size in sizes.items()
    for name in names.split()
    for form in (name, f"{name}s")
    if len(name) > 1 or form == name
}
_ROUGH = re.compile(r"(?:about|around|approximately|roughly|nearly|almost|some|environ|~) ?$", re.I)
_MARK = re.compile(r"[\d,– -]*\]|(?<=\(\d)\)|(?<=^\d)[.)] ")
_BOUND = re.compile(r"(?<!no )(?<!not )\b(?:(over|more than)|under|(?:less|fewer) than) $", re.I)


@dataclass(frozen=True)
class Measure:
    start: int
    figure_end: int
    end: int
    """With the unit, if it follows."""
    dimension: str
    """Such as "duration", "USD" or "date". A count has none."""
    figure: float = 0
    unit: float = 1
    low: float = 0
    high: float = 0
    """What the figure may stand for, as it is rounded, rough or a bound."""
    day: tuple[int, int, int] = (0, 0, 0)
    """A date's year, month and day, with 0 for what it leaves out."""

    def is_comparable(self, other: "Measure") -> bool:
        """A bare number may be of any unit, as in "younger than 18" and "13 years of age"."""
        if self.dimension == other.dimension == DATE:
            return any(map(min, self.day, other.day))
        kinds = {self.dimension, other.dimension} - {""}
        return len(kinds) < 2 and DATE not in kinds

    def agrees(self, other: "Measure") -> bool:
        if not self.is_comparable(other):
            return False
        if self.dimension == DATE:
            return all(a == b or not (a and b) for a, b in zip(self.day, other.day, strict=True))
        is_converted = self.unit != other.unit and self.dimension == other.dimension
        ratio, slack = (self.unit / other.unit, CONVERSION_TOLERANCE) if is_converted else (1, 1e-9)
        low, high = self.low * ratio, self.high * ratio
        return low - abs(low) * slack <= other.high and other.low <= high + abs(high) * slack


def measures_in(text: str, language: str = "en") -> list[Measure]:
    """In order. The digits of a code such as SE-0409 are part of a name, and no measure."""
    language = language if language in LEXICONS else "en"
    dates = [
        Measure(date.start, date.end, date.end, DATE, day=(date.year, date.month, date.day))
        for date in dates_in(text)
        if date.granularity in ("day", "month") and (date.year or _is_month(text, date, language))
    ]
    rest = list(text)
    for date in dates:
        rest[date.start : date.end] = "·" * (date.end - date.start)
    amounts = (_amount(match, language) for match in _pattern(language).finditer("".join(rest)))
    return sorted([*dates, *filter(None, amounts)], key=lambda measure: measure.start)


def without_measures(text: str, measures: list[Measure]) -> str:
    ends, starts = [0, *(m.end for m in measures)], [*(m.start for m in measures), len(text)]
    return " ".join(text[end:start] for end, start in zip(ends, starts, strict=True))


@cache
def _pattern(language: str) -> re.Pattern[str]:
    lexicon = LEXICONS[language]
    word = rf"(?:{'|'.join([*lexicon.number_words, *lexicon.scales])})\b"
    units = "|".join(sorted(_UNITS, key=len, reverse=True))
    return re.compile(
        r"(?<![\w.,:/#])(?<![^\W\d]-)(?P<half>half )?"
        rf"(?P<figure>(?:US)?[$€£¥] ?\d+(?:[.,]\d+)*(?: ?(?:[kmb]\b|{word}))?"
        rf"|(?:-?\d+(?:[.,]\d+)*|(?:a )?{word})(?:[ -]?{word})*)"
        # "thirty (30) or more consecutive days"
        rf"(?:(?: \(\d+\))?(?: or \w+)?(?: [a-z]{{4,}}(?<!s))??[ -]?"
        rf"(?P<unit>{units}|per cent))?(?!\w)",
        re.IGNORECASE,
    )


def _is_month(text: str, date: WrittenDate, language: str) -> bool:
    """With no year, "they may" and "May the tenant sublet?" must not be taken for one."""
    names = (name.title() if language == "en" else name for name in LEXICONS[language].months)
    return bool(date.day or date.start) and not set(names).isdisjoint(
        text[date.start : date.end].split()
    )


def _amount(match: re.Match[str], language: str) -> Measure | None:
    figure, named = match["figure"], (match["unit"] or "").lower().replace(" ", "")
    start, end = match.start(), match.end("figure")
    if is_year(figure) and not (named and match.start("unit") <= end + 1):
        return Measure(start, end, end, DATE, day=(int(figure), 0, 0))
    quantity = read_quantity(f"{figure} things" if is_year(figure) else figure, "", language)
    if quantity is None or (not named and quantity.number == 1 and figure.isalpha()):
        return None  # "one" is mostly an article or a pronoun
    currency = "" if is_year(figure) else quantity.unit or ""
    dimension, unit = (currency, 1.0) if currency else _UNITS.get(named, ("", 1.0))
    number = quantity.number / 2 if match["half"] else quantity.number
    before = match.string[max(start - 20, 0) : start]
    is_label = LEXICONS[language].locators.intersection(words_of(before)[-1:])
    if not dimension and (is_label or _MARK.match(match.string, end)):
        return None  # "Section 8", "[19, 20]", "(1)" or "1."
    slack = ROUGH_TOLERANCE * abs(number) if _ROUGH.search(before) else _rounding(figure, number)
    low, high = number - slack, number + slack
    if bound := _BOUND.search(before):
        low, high = (number, math.inf) if bound[1] else (-math.inf, number)
    return Measure(start, end, end if currency else match.end(), dimension, number, unit, low, high)


def _rounding(figure: str, number: float) -> float:
    """ "$1.5m" stands for anything that rounds to it, and "$1,500,000" for itself."""
    scaled = re.search(r"(\d+)(?:[.,](\d{1,2}))? ?[^\W\d]+$", figure)
    digits = int(scaled[1] + (scaled[2] or "")) if scaled else 0
    return 0.49 * abs(number) / digits if digits else 0
