"""Numbers with their units, in digits or in words."""

import re
from functools import cache

from ayextractor.core.models import Quantity
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.lexicon import Lexicon

MAX_LENGTH = 120
MAX_UNIT_WORDS = 3
YEARS = range(1500, 2101)

CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}
_PERCENT = ("%", "percent", "per cent", "pour cent")
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_DIGITS = re.compile(
    r"\d{1,3}(?:[ \u00a0\u202f]\d{3}){1,5}(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+"
)
_LEAD = re.compile(r"[~≈<>≤≥=+ ]*(?P<minus>[-−])? ?(?:US)?(?P<currency>[$€£¥])? ?")
_WORD = re.compile(r"[ -]?([^\W\d_]+)")
_SPREAD = re.compile(r" ?(?:±|\+/-) ?[\d.,]+")
_UNIT = re.compile(r"[%‰$€£¥]|°?[^\W\d_][\w/°²³·']*(?:[ -][^\W\d_][\w/²³']*)*|°")
_RANGE_WORDS = ("to", "or", "and", "à", "ou", "et")
_JOINERS = ("and", "et")


def read_quantity(text: str, attribute: str, language: str) -> Quantity | None:
    """Read a text that is one value, such as "about $3 million" or "1 200,5 km".

    A year, a date, a range, a code or a sentence is no value. A language that the rules do not
    know is read with English number words.
    """
    written = " ".join(text.split())
    if len(written) > MAX_LENGTH:
        return None
    lexicon = LEXICONS.get(language, LEXICONS["en"])
    rest = _approximation(lexicon).sub("", written, count=1)
    lead = _LEAD.match(rest)
    assert lead
    rest = rest[lead.end() :]
    number, after = _read_number(rest, lexicon)
    if number is None:
        return None
    if lead["currency"] and after.lower() in _MONEY_SCALES:
        number, after = number * _MONEY_SCALES[after.lower()], ""
    unit = _read_unit(after, lexicon)
    if unit is None or (not unit and not lead["currency"] and is_year(rest.rstrip("."))):
        return None
    if lead["currency"]:
        unit = CURRENCIES[lead["currency"]]
    signed = -number if lead["minus"] else number
    return Quantity(attribute=attribute, number=round(signed, 10), unit=unit or None, text=written)


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and int(word) in YEARS


@cache
def _approximation(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(rf"^(?:{'|'.join(sorted(lexicon.approximations))}) ", re.IGNORECASE)


def _read_number(text: str, lexicon: Lexicon) -> tuple[float | None, str]:
    """The number that a text starts with, and the text after it."""
    digits = _DIGITS.match(text)
    group = _from_digits(digits[0], lexicon.decimal_mark) if digits else None
    if digits and group is None:
        return None, text
    total, end = 0.0, digits.end() if digits else 0
    at = end
    while match := _WORD.match(text, at):
        word, at = match[1].lower(), match.end()
        if word in lexicon.scales:
            scale = lexicon.scales[word]
            group = (group or 1) * scale
            if scale >= 1000:
                total, group = total + group, 0
        elif word in lexicon.number_words and not digits:
            value = lexicon.number_words[word]
            # French counts in twenties: "quatre-vingts".
            in_twenties = value == 20 and (group or 0) % 100 == 4
            group = (group or 0) + (76 if in_twenties else value)
        elif (word in _JOINERS and group is not None) or (word == "a" and not match.start()):
            continue
        else:
            break
        end = at
    return (None if group is None else total + group), text[end:]


def _from_digits(digits: str, decimal_mark: str) -> float | None:
    """A mark groups thousands only where it is followed by three digits."""
    digits = "".join(digits.split())
    groups = re.split(r"[.,]", digits)
    marks = re.findall(r"[.,]", digits)
    if not marks:
        return float(digits)
    thousands = len(groups[-1]) == 3 and 0 < len(groups[0]) <= 3 and groups[0] != "0"
    if len(marks) == 1 and (marks[0] == decimal_mark or not thousands):
        return float(".".join(groups))
    whole, fraction = (groups, "0") if marks[-1] == marks[0] else (groups[:-1], groups[-1])
    if any(len(group) != 3 for group in whole[1:]):
        return None
    return float(f"{''.join(whole)}.{fraction}")


def _read_unit(text: str, lexicon: Lexicon) -> str | None:
    """The unit that follows a number: empty if there is none, None if something else follows."""
    if spread := _SPREAD.match(text):
        text = text[spread.end() :]
    text = text.partition("(")[0].strip(" .*†‡")
    first, _, rest = text.replace("'", "' ", 1).replace("’", "' ", 1).partition(" ")
    if first in lexicon.of:
        text = rest
    if not text:
        return ""
    if text.lower() in _PERCENT:
        return "%"
    parts = text.lower().split()
    is_ordinal = parts[0] in ("st", "nd", "rd", "th", "er", "e", "ème")
    goes_on = parts[0] in lexicon.months or parts[0] in _RANGE_WORDS
    if is_ordinal or goes_on or len(parts) > MAX_UNIT_WORDS:
        return None
    return CURRENCIES.get(text, text) if _UNIT.fullmatch(text) else None
