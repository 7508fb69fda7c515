"""Numbers with their units, in digits or in words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ayextractor.core.models import Quantity
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.lexicon import Lexicon

MAX_LENGTH = 120
MAX_UNIT_WORDS = 3
YEARS = range(1500, 2101)

CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}
CURRENCY_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|CNY|RMB|INR|BRL|ZAR|HKD|SGD"
DECIMAL_COMMA_LANGUAGES = frozenset(
    "bg ca cs da de el es et fi fr hr hu id it lt lv nl no pl pt ro ru sk sl sr sv tr uk vi".split()
)
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF3B)}
_PERCENT = ("%", "percent", "per cent", "pour cent")
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "md": 10**9}
_DIGITS = re.compile(
    r"\d{1,3}(?:[ '’]\d{3}){1,5}(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?[eE][-+]\d\d?(?!\d)"
    r"|\d+(?:[.,]\d+)*|\.\d+"
)
# A bare 3/4 may as well be a date or two counts, so it needs a whole part or a unit.
_FRACTION = re.compile(
    r"(?:(?P<whole>\d+) ?)??(?:(?P<glyph>[¼-¾⅐-⅞])|(?<!\d)(?P<above>\d\d?)"
    r"(?:⁄|/(?(whole)|(?=\d\d? [a-z])))(?P<below>[1-9]\d?)(?![\d/]))"
)
_POWER = re.compile(r"(?:(?P<factor>\d+(?:[.,]\d+)?) ?[×x·] ?)?10(?P<power>⁻?[⁰¹²³⁴-⁹]{1,2})")
_LEAD = re.compile(
    rf"[~≈<>≤≥=+ ]*(?P<minus>[-−–])? ?(?:(?:US)?(?P<currency>[$€£¥₹]|{CURRENCY_CODES}) ?"
    r"(?P<late_minus>[-−–])?)? ?"
)
_ACCOUNTING = re.compile(
    r"(?P<before>[$€£¥A-Z ]{0,4})(?:\( ?(?P<bracketed>[$€£¥]? ?\d[\d.,'’ ]*%?) ?\)"
    r"|(?P<trailed>\d[\d.,'’ ]*)[-−])(?P<after> ?(?:[%$€£¥]|[A-Za-z]{3,9})?)"
)
_SCALED_CURRENCY = re.compile(rf" ?(?P<scale>k|K|M|Md|m) ?(?P<currency>[$€£]|{CURRENCY_CODES})")
_MARKED = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)+(?![.,]?\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3}")
_WORD = re.compile(r"[ -]?([^\W\d_]+)")
_SPREAD = re.compile(r" ?(?:±|\+/-) ?[\d.,]+")
_UNIT = re.compile(r"[%‰$€£¥]|°?[^\W\d_⁰¹²³⁴-⁹¼-¾⅐-⅞][\w/°²³·']*(?:[ -][^\W\d_][\w/²³']*)*|°")
_CODE = re.compile(r"[A-Za-z]+\d+[A-Za-z]*\d")
_RANGE_WORDS = ("to", "or", "and", "à", "ou", "et")
_JOINERS = ("and", "et")


class Amount(NamedTuple):
    number: float
    unit: str
    """Empty for a bare number."""


def read_quantity(
    text: str, attribute: str, language: str, decimal_mark: str | None = None
) -> Quantity | None:
    """Read a text that is one value of an attribute. A year is no value."""
    written = " ".join(text.split())
    amount = read_amount(written, language, decimal_mark)
    if amount is None or (not amount.unit and is_year(written.rstrip(".").rpartition(" ")[2])):
        return None
    return Quantity(
        attribute=attribute, number=amount.number, unit=amount.unit or None, text=written
    )


def read_amount(text: str, language: str, decimal_mark: str | None = None) -> Amount | None:
    """Read a text that is one number, such as "about $3 million", "1 200,5 km" or "(300)".

    A date, a range, a code or a sentence is none. The decimal mark, by default the language's,
    only matters in a number like 1.200. An unknown language is read with English number words.
    """
    if len(text) > MAX_LENGTH:
        return None
    if text.isdecimal():
        return Amount(float(text), "")
    lexicon = LEXICONS.get(language, LEXICONS["en"])
    rest = _approximation(lexicon).sub("", " ".join(text.translate(_NARROW).split()), count=1)
    if (loss := _ACCOUNTING.fullmatch(rest)) and not is_year(loss["bracketed"] or loss["trailed"]):
        rest = f"-{loss['before']}{loss['bracketed'] or loss['trailed']}{loss['after']}"
    lead = _LEAD.match(rest)
    assert lead
    mark = decimal_mark or usual_decimal_mark(language)
    number, after = _read_number(rest[lead.end() :], lexicon, mark)
    if number is None:
        return None
    currency = lead["currency"]
    if scaled := _SCALED_CURRENCY.fullmatch(after):
        currency, after = scaled["currency"], scaled["scale"]
    if currency and (scale := _MONEY_SCALES.get(after.lower().strip())):
        number, after = number * scale, ""
    if (unit := _read_unit(after, lexicon)) is None:
        return None
    signed = -number if lead["minus"] or lead["late_minus"] else number
    return Amount(round(signed, 10), CURRENCIES.get(currency, currency) or unit)


def usual_decimal_mark(language: str) -> str:
    return "," if language in DECIMAL_COMMA_LANGUAGES else "."


def decimal_mark_of(numbers: Iterable[str]) -> str | None:
    """The mark that most of the numbers show to be the decimal one. 1.200 shows nothing."""
    votes = Counter(_shown_mark(found) for text in numbers for found in _MARKED.findall(text))
    return next((a for a, b in (".,", ",.") if votes[a] > 2 * votes[b]), None)


def is_ambiguous(text: str) -> bool:
    """Whether a number's value depends on the decimal mark, as that of 1.200 does."""
    return any(_GROUPED.fullmatch(n) and not _shown_mark(n) for n in _MARKED.findall(text))


def _shown_mark(digits: str) -> str | None:
    marks = re.findall("[.,]", digits)
    if _GROUPED.fullmatch(digits):
        return None if len(marks) == 1 else ".,".replace(marks[0], "")
    is_last_alone = marks.count(marks[-1]) == 1
    whole = digits.rpartition(marks[-1])[0]
    return marks[-1] if is_last_alone and (len(marks) == 1 or _GROUPED.fullmatch(whole)) else None


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and int(word) in YEARS


@cache
def _approximation(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(rf"^(?:{'|'.join(sorted(lexicon.approximations))}) ", re.IGNORECASE)


def _read_number(text: str, lexicon: Lexicon, decimal_mark: str) -> tuple[float | None, str]:
    """The number that a text starts with, and the text after it."""
    if digits := _FRACTION.match(text) or _POWER.match(text):
        group = _from_parts(digits.groupdict())
    else:
        digits = _DIGITS.match(text)
        group = _from_digits(digits[0], decimal_mark) if digits else None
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


def _from_parts(parts: dict[str, str | None]) -> float | None:
    """The value of 2¾, 2 1/4 or 3 × 10⁶."""
    if power := parts.get("power"):
        exponent = unicodedata.normalize("NFKC", power).replace("−", "-")
        return float(f"{(parts['factor'] or '1').replace(',', '.')}e{exponent}")
    glyph, above, below = parts["glyph"], int(parts["above"] or 0), int(parts["below"] or 1)
    share = unicodedata.numeric(glyph) if glyph else above / below
    return int(parts["whole"] or 0) + share if share < 1 else None


def _from_digits(digits: str, decimal_mark: str) -> float | None:
    """A mark groups thousands only where it is followed by three digits."""
    plain = re.sub("[ '’]", "", digits)
    if "e" in plain.lower() or plain[0] == "." or plain.isdecimal() or plain != digits:
        return float(plain.replace(",", "."))
    if (mark := _shown_mark(plain)) is None and not _GROUPED.fullmatch(plain):
        return None
    mark = mark or decimal_mark
    return float(plain.replace(".,".replace(mark, ""), "").replace(mark, "."))


def _read_unit(text: str, lexicon: Lexicon) -> str | None:
    """The unit that follows a number: empty if there is none, None if something else follows."""
    if _CODE.match(text):
        return None
    if spread := _SPREAD.match(text):
        text = text[spread.end() :]
    text = text.partition("(")[0].strip(" .*∗†‡")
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
