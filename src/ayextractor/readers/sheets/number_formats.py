"""A cell's value as Excel's format code shows it, in English and with a decimal point."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from ayextractor.core.wording import MONTHS
from ayextractor.nlp.quantities import is_ambiguous
from ayextractor.readers.sheets.sheet import Exact

WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

_TOKEN = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|am/pm|y+|m+|d+|h+|s+|e[-+]|.', re.IGNORECASE | re.DOTALL
)
_LOCAL_DATES = ("mm-dd-yy", "m/d/yy", "m/d/yy h:mm", "general")
"""Excel shows these as the reader's computer does, so the file does not say how."""
_PRECISION = Context(prec=400, rounding=ROUND_HALF_UP)

Held = str | bool | float | datetime | date | time | timedelta


def shown(value: Held, code: str) -> tuple[str, Exact]:
    if isinstance(value, str):
        return value, None
    if isinstance(value, bool):
        return str(value).upper(), None
    if isinstance(value, int | float):
        text, exact = _number(value, code)
        # Typed texts with decimal commas elsewhere in the table must not turn 1.125 into 1125.
        is_plain = "%" not in text and not code.rstrip('"_) kKMB').endswith(",")
        return text, float(value) if exact is None and is_plain and is_ambiguous(text) else exact
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        text = f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in code)
        return "-" * (value.days < 0) + text, None
    if isinstance(value, time):
        return _moment(datetime.combine(date.min, value), code), None
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    text = _moment(moment, code)
    return text, None if text.startswith(moment.date().isoformat()) else moment.date()


@lru_cache(1024)
def _sections(code: str) -> list[list[str]]:
    """The tokens for positive numbers, then those for negative ones and for zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    return "" if token[0] in "_*@" else token.strip('"').removeprefix("\\")


def _general(number: float) -> str:
    return str(number) if isinstance(number, int) else f"{Decimal(f'{number:.15g}'):f}"


@lru_cache(1024)
def _number_parts(code: str, sign: int) -> tuple[str, str, str] | None:
    """What stands before the digits, their pattern and what follows. None for no special format."""
    sections = _sections(code)
    chosen = {-1: 1, 0: 2}.get(sign, 0)
    chosen = chosen if chosen < len(sections) and "@" not in sections[chosen] else 0
    tokens = sections[chosen]
    places = [at for at, token in enumerate(tokens) if token.lower() in ("0", "#", "?", "general")]
    is_odd = any(t[:2] in ("[<", "[>", "[=") or t.lower() in ("/", "e+", "e-") for t in tokens)
    if is_odd or not places or (sign == 0 and "0" not in tokens):
        return None
    first, end = places[0] - (tokens[places[0] - 1] == "."), places[-1] + 1
    while tokens[end : end + 1] in ([","], ["."]):
        end += 1
    before, digits, after = (
        "".join(map(_literal, part)) for part in (tokens[:first], tokens[first:end], tokens[end:])
    )
    if sign < 0 and not (chosen and re.search("[-−(]", before + after)):
        before = f"-{before}"
    if "%" in tokens:
        digits += "%"
    return before, digits, after


def _number(number: float, code: str) -> tuple[str, Exact]:
    parts = None if code == "General" else _number_parts(code, (number > 0) - (number < 0))
    if parts is None:
        return _general(number) + "%" * (number == 0 and "%" in code), None
    before, pattern, after = parts
    size = Decimal(f"{abs(number):.15g}") * (100 if pattern.endswith("%") else 1)
    pattern = pattern.removesuffix("%")
    if pattern.lower() == "general":
        return f"{before}{_general(abs(number))}{after}", None
    thousands = len(pattern) - len(pattern.rstrip(","))
    size = size.scaleb(-3 * thousands)
    whole, _, fraction = pattern.rstrip(",").partition(".")
    rounded = size.quantize(Decimal(1).scaleb(-len(fraction)), context=_PRECISION)
    integer, _, decimals = f"{rounded:{',' * (',' in whole)}f}".partition(".")
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    text = f"{before}{_spread(integer, whole)}{'.' * bool(decimals)}{decimals}{after}"
    # A suffix such as "M" scales what is shown, and is read back with it.
    is_rounded = rounded != size and not (thousands and after.strip(" )"))
    return text, float(size if number > 0 else -size) if is_rounded else None


def _spread(digits: str, pattern: str) -> str:
    """Fill a pattern such as 000-00-0000 from the right."""
    if "," in pattern:
        return digits
    left, placed = list(digits), []
    for mark in reversed(pattern):
        is_digit = mark in "0#?"
        placed.append(left.pop() if is_digit and left else mark.strip("#?"))
    return ("".join(left) + "".join(reversed(placed))).strip()


def _moment(moment: datetime, code: str) -> str:
    moment += timedelta(microseconds=500_000 * (moment.year < 9999))
    if code.lower() in _LOCAL_DATES:
        return moment.isoformat(" ", "minutes") if "h" in code else moment.date().isoformat()
    tokens = _sections(code)[0]
    fields = [token.lower() for token in tokens if token[0].lower() in "ymdhs"]
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in code.lower() else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    text, at = "", 0
    for token in tokens:
        letter, length = token[0].lower(), len(token)
        if letter not in "ymdhs":
            is_half = token.lower() == "am/pm"
            text += ("AM", "PM")[moment.hour >= 12] if is_half else _literal(token)
            continue
        # Beside hours or seconds, "m" is minutes.
        before, after = "".join(fields[max(at - 1, 0) : at]), "".join(fields[at + 1 : at + 2])
        at += 1
        if letter == "y":
            text += f"{moment.year:04}"[0 if length > 2 else 2 :]
        elif letter in "md" and length > 2:
            name = MONTHS[moment.month - 1] if letter == "m" else WEEKDAYS[moment.weekday()]
            text += name if length == 4 else name[:3]
        elif letter == "m" and ("h" in before or "s" in after):
            text += f"{moment.minute:0{length}}"
        else:
            text += f"{numbers[letter]:0{min(length, 2)}}"
    return text
