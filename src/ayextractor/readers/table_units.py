"""The unit and scale of a table's values, from a head or from a note such as "(in millions)"."""

import re
from typing import NamedTuple

from ayextractor.nlp.quantities import CURRENCIES, CURRENCY_CODES

MAX_NOTE_WORDS = 15

_SCALES = {
    10**3: r"thousands?|milliers?|['’]?000['’]?s?",
    10**6: r"millions?|mn|mio",
    10**9: r"billions?|milliards?|bn",
}
_SCALE_LETTERS = {10**3: "k", 10**6: "mm?", 10**9: "b|mds?"}
_SCALE_WORDS = {10**3: "thousand", 10**6: "million", 10**9: "billion"}
_SIGN = rf"(?:US)?[$€£¥]|(?-i:{CURRENCY_CODES})"
_MONEY = re.compile(rf"{_SIGN}|\b(?:dollars|euros|pounds|francs|yen|yuan|rupees|kron\w+)\b", re.I)
_IN_HEAD = re.compile(
    r"[(\[](?:in |en )?(?P<bracketed>[^()\[\]=]{1,32})[)\]]$"
    rf"|(?:,| in| en)? (?P<money>[kM]?(?:{_SIGN})(?: ?(?:['’]?000s?|k|m|bn|millions?))?)$"
    r"|(?:,| in| en) (?P<scaled>(?:thousands|milli[eo]\w+|billions)(?: (?:of |de |d['’])\w+)?)$"
    r"|(?:,| in| en)? ?(?P<percent>%)$"
)
_NOT_A_UNIT = re.compile(
    r"[a-dn]|sd|se|iqr|mean|median|range|total|(?!000)\d+|.*\bci\b.*|notes? .*|.*(?:ed|ing)"
    r"|net|gross|loss|deficit|expenses?|income",
    re.IGNORECASE,
)
_WORDED = r"(?:thousands|millions|billions|milliers|milliards)"
_NOTE = re.compile(
    rf"(?:(?:{_MONEY.pattern}) )?\b(?:in|en) (?:(?:{_SIGN}) ?)?{_WORDED}"
    r"(?: (?:of |de |d['’])(?:(?:U\.? ?S\.?|Swiss|Canadian|Australian|metric) )?[\w$€£]+)?"
    rf"|(?:{_SIGN}) ?(?:['’]?000s?|millions?|thousands?|billions?|bn|m|k)\b|\b(?-i:[kM])(?:{_SIGN})"
    rf"|(?<=\(){_WORDED}(?: (?:of |de |d['’])\w+)?",
    re.IGNORECASE,
)
_ABOUT_VALUES = re.compile(
    r"\b(?:(?P<all>all|tous les|toutes les) (?:\w+ )?)?"
    r"(?:amounts|figures|values|numbers|sums|montants|chiffres|valeurs|données)\b[^.]*$",
    re.IGNORECASE,
)
_UNSCALED = re.compile(
    r"\b(?:per|par|eps|ratio|rate|taux|margin %|percent\w*|number of|nombre|no\.|count|employees"
    r"|headcount|staff|effectifs?|fte|rank|age|price|prix|id|code|^notes?$|^years?$|^années?$)"
    r"(?!\w)|%",
    re.IGNORECASE,
)
_EXCEPTED = re.compile(r"\b(?:except|sauf)\b(?P<what>[^.)]*)", re.IGNORECASE)
_SHARES = re.compile(r"\b(?:shares|actions)\b", re.IGNORECASE)


class Unit(NamedTuple):
    name: str = ""
    scale: int = 1

    @property
    def words(self) -> str:
        """As it reads after a number: "thousand euros"."""
        return f"{_SCALE_WORDS.get(self.scale, '')} {self.name}".strip()

    @property
    def is_money(self) -> bool:
        return _MONEY.fullmatch(self.name) is not None


class ScaleNote(NamedTuple):
    """What a table, or all the tables after it, are counted in."""

    unit: Unit
    is_general: bool
    excepts_shares: bool

    def unit_of(self, measure: str, *others: str) -> Unit | None:
        """For a cell with these heads and labels. Rates, counts and prices are never scaled."""
        names = (measure, *others)
        if any(map(_UNSCALED.search, names)):
            return None
        if any(map(_SHARES.search, names)):
            return None if self.excepts_shares else Unit("", self.unit.scale)
        return self.unit


def split_unit(head: str) -> tuple[str, Unit | None]:
    """ "Dues ($ million)" is "Dues", in millions of USD."""
    mark = _IN_HEAD.search(head)
    words = mark[mark.lastgroup] if mark and mark.lastgroup else ""
    if not mark or _NOT_A_UNIT.fullmatch(words) or re.search(r"\bn \(%\)$", head, re.IGNORECASE):
        return head, None
    return head[: mark.start()].strip(" ,"), _unit(words)


def scale_note(text: str) -> ScaleNote | None:
    """The note in a text, which "sold in millions of homes" is not."""
    for found in _NOTE.finditer(text):
        before = text[max(found.start() - 100, 0) : found.start()]
        about = _ABOUT_VALUES.search(before)
        unit = _unit(re.sub(r"(?i)\b(?:in|en) ", "", found[0]))
        is_short = len(text.split()) <= MAX_NOTE_WORDS and not text.endswith(".")
        in_brackets = before.rfind("(") > before.rfind(")") and "(" in before[-30:]
        if unit.scale > 1 and (about or in_brackets or not before or (is_short and unit.is_money)):
            excepted = _EXCEPTED.search(text, found.end())
            own_shares = excepted and re.search(r"(?<!per[ -])\bshare", excepted["what"], re.I)
            return ScaleNote(unit, bool(about and about["all"]), bool(own_shares))
    return None


def _unit(words: str) -> Unit:
    money = _MONEY.search(words)
    rest = words.partition(",")[0].replace(money[0], " ") if money else words
    sign = money[0].removeprefix("US") if money and money[0] != "USD" else "USD"
    name = CURRENCIES.get(sign, sign) if money else ""
    for scale, pattern in _SCALES.items():
        letters = f"|{_SCALE_LETTERS[scale]}" if money else ""
        if found := re.search(rf"(?i)(?<![\w,.])(?:{pattern}{letters})(?!\w)", rest):
            after = re.sub(r"^(?:of |de |d['’])|,.*", "", rest[found.end() :].strip())
            return Unit(name or after, scale)
    return Unit(name if money and not rest.strip() else words)
