"""Short answers as things to check and compare: dates, amounts and names."""

import re
from collections.abc import Sequence
from typing import Literal

from ayextractor.nlp.known_names import COUNTRIES
from ayextractor.nlp.languages import LEXICONS
from ayextractor.nlp.quantities import read_quantity
from ayextractor.research.reading.disputes import same_amount
from ayextractor.research.words import SMALL_WORDS, is_demonym, plain_words, terms

Kind = Literal["date", "amount", "name", "country", "place", "any"]

SHARED_LETTERS = 4
"""How many first letters a country shares with the word for its people."""
LONGEST_NUMBER_WORDS = 4

_ENGLISH = LEXICONS["en"]
_KINDS: list[tuple[Kind, re.Pattern[str]]] = [
    ("date", re.compile(r"^when\b|\b(?:what|which) (?:year|date|day)\b|^what \w+ the date\b")),
    (
        "amount",
        re.compile(
            r"\bhow (?:many|much|old|tall|high|large|big|far|heavy|fast|wide|deep)\b"
            r"|\bwhat (?:(?:is|was) the )?(?:number|population|percentage|height|length)\b"
        ),
    ),
    ("country", re.compile(r"\b(?:what|which) (?:is the )?(?:country|nationality|citizenship)\b")),
    ("place", re.compile(r"^where\b|\b(?:what|which) (?:is the )?(?:place|city|town)\b")),
    ("name", re.compile(r"^(?:\w+ )?whom?\b")),
]
_YEAR = re.compile(r"(?<![\d,.])(\d{3,4})s?(?![\d]|[,.]\d)( BCE?\b)?")
_ONE_COUNTRY = [
    frozenset(line.split())
    for line in """american america usa us states
    british britain english england scottish scotland welsh wales uk kingdom
    french france
    dutch netherlands holland
    danish denmark
    swiss switzerland
    spanish spain
    polish poland
    irish ireland
    finnish finland
    greek greece
    filipino philippines philippine
    soviet ussr russian russia""".splitlines()
]
_COUNTRY_WORDS = frozenset().union(
    *_ONE_COUNTRY,
    COUNTRIES,
    """argentine bangladeshi cypriot czech emirati icelandic iraqi israeli kazakh korea kuwaiti
    nepali pakistani saudi slovak slovene somali thai uzbek yemeni yugoslav zealand empire
    republic""".split(),
)
ORIGIN = terms("country nationality citizenship originate origin come")


def kind_asked(question: str) -> Kind:
    return next((kind for kind, cue in _KINDS if cue.search(question.lower())), "any")


def date_in(text: str) -> tuple[int, ...]:
    """The year, month and day, as far as they are given."""
    year = _YEAR.search(text)
    if not year:
        return ()
    found = [-int(year[1]) if year[2] else int(year[1])]
    near = plain_words(text[: year.start()])[-3:]
    found += [_ENGLISH.months[word] for word in near if word in _ENGLISH.months][:1]
    days = (re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)?", word) for word in near)
    return (*found, *[int(day[1]) for day in days if day and found[1:]][:1])


def amount_in(text: str) -> tuple[float, str] | None:
    """The first number, and its unit."""
    parts = text.replace("(", " ").split()
    for start in range(len(parts)):
        for end in range(min(len(parts), start + LONGEST_NUMBER_WORDS), start, -1):
            if quantity := read_quantity(" ".join(parts[start:end]), "", "en"):
                return quantity.number, (quantity.unit or "").partition(" ")[0]
    return None


def fits(value: str, kind: Kind) -> bool:
    if kind == "amount":
        return any(map(str.isdigit, value)) or amount_in(value) is not None
    if kind == "country":
        return is_country(value)
    if kind == "place":
        is_date = date_in(value) and len(terms(value) - terms(" ".join(_ENGLISH.months))) <= 2
        return not is_date and not is_description(value)
    if kind == "date":
        return bool(date_in(value)) or not value.istitle() or value.lower() in _ENGLISH.months
    return kind != "name" or any(map(str.isupper, value))


def is_country(value: str) -> bool:
    """Whether it names a country or its people."""
    names = (name.lower() for name in re.findall(r"[A-Z][A-Za-z]+", value.replace("U.S.", "USA")))
    return any(name in _COUNTRY_WORDS or is_demonym(name) for name in names)


def is_description(value: str) -> bool:
    """Of someone, as "French film director" is."""
    return plain_words(value)[-1:] != [] and plain_words(value)[-1] in _ENGLISH.person_nouns


def agree(one: str, other: str, kind: Kind) -> bool:
    if kind != "amount" and (first := date_in(one)) and (second := date_in(other)):
        return all(mine == theirs for mine, theirs in zip(first, second, strict=False))
    if kind != "name" and (mine := amount_in(one)) and (theirs := amount_in(other)):
        return same_amount(mine[0], theirs[0], f"{one} {other}")
    return terms(one) <= terms(other) or terms(other) <= terms(one)


def are_comparable(one: str, other: str) -> bool:
    """Amounts in different units neither agree nor disagree."""
    mine, theirs = amount_in(one), amount_in(other)
    return not (mine and theirs and mine[1] and theirs[1]) or terms(mine[1]) == terms(theirs[1])


def smaller(values: Sequence[str], *, are_dates: bool) -> int | None:
    """Which of two values is the earlier or the smaller, if that can be told."""
    if are_dates:
        keys: list[tuple[float, ...]] = [date_in(value) for value in values]
    else:
        keys = [amount[:1] if (amount := amount_in(value)) else () for value in values]
    known = min(map(len, keys))
    if not known or keys[0][:known] == keys[1][:known]:
        return None
    return int(keys[1] < keys[0]) if are_dates or are_comparable(*values) else None


def share_something(one: str, other: str) -> bool:
    """ "Sweden" and "Swedish-born" do."""

    def roots(text: str) -> set[str]:
        found = (
            word for word in plain_words(text.replace("U.S.", "USA")) if word not in SMALL_WORDS
        )
        countries = (
            [min(each) for each in _ONE_COUNTRY if word in each] or [word] for word in found
        )
        return {names[0][:SHARED_LETTERS] for names in countries} - {"unit", "born"}

    return bool(roots(one) & roots(other))
