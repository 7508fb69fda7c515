"""The rows with the highest or the lowest figure in a column of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

from ayextractor.nlp.languages import LEXICONS
from ayextractor.research.answering.layout import EMPTY_WORDS, has_all
from ayextractor.research.answering.values import amount_in
from ayextractor.research.words import SMALL_WORDS, plain_words, stem, terms

FEWEST_PARTS = 3
"""A row that is the sum of at least so many others is their total, whatever it is called."""

_LEAST = "least fewest lowest smallest cheapest shortest lightest shallowest youngest".split()
_MEASURES = {
    word: terms(columns)
    for words, columns in (
        ("most least fewest greatest", ""),
        ("largest biggest smallest", "size area"),
        ("highest lowest tallest", "height elevation altitude"),
        ("longest shortest", "length duration"),
        ("deepest shallowest", "depth"),
        ("heaviest lightest", "weight mass"),
        ("oldest youngest", "age"),
        ("cheapest expensive", "price cost"),
        ("populous", "population"),
    )
    for word in words.split()
}
"""Each superlative, and the columns that it is about when the question names none."""
_QUESTION = re.compile(
    r"(?:(?:in |for )?(?:which|what) (?P<kind>.*?) ?|(?P<who>who) )\b"
    rf"(?:the )?(?P<extreme>(?:most |least )?(?:{'|'.join(_MEASURES)}))\b.*",
    re.IGNORECASE,
)
_TWIST = re.compile(r"n't\b|\b(?:not|no|never|at (?:most|least)|and|or|after|before|over|under)\b")
_FIGURE = re.compile(r"[^\d(]*\d+(?:[.,]\d+|\s\d{3})*\D*")
_DOTTED_THOUSANDS = re.compile(r"\d{1,3}(?:\.\d{3})*")
_BLANK = re.compile(r"[\W_]*|n/?a", re.IGNORECASE)
_SUMMED = re.compile(r"\b(?:(?:sub-?)?totals?|average|median)\b|^(?:all|sum|mean|overall)\b", re.I)
_UNIT = re.compile(r" ?[(\[].*")
_TOTAL, _RANK = terms("total"), terms("rank ranking place position")
_PEOPLE = terms(f"name {' '.join(LEXICONS['en'].person_nouns)}")


class Extreme(NamedTuple):
    """A question such as "Which port lands the most cod?"."""

    words: frozenset[str]
    """Its terms, less the superlative."""
    kind: frozenset[str]
    """Those that may name the column of the answer. With none, the figure is the answer."""
    measure: frozenset[str]
    is_least: bool

    def winners(
        self, header: Sequence[str], rows: Sequence[Sequence[str]], around: frozenset[str]
    ) -> dict[int, str]:
        """The answer that each winning row gives, by its position.

        Every word of the question has to be in the two columns' names or `around` the table.
        """
        label = self._label(header) if self.kind else 0
        if label is None or (column := self._column(header, label, around)) is None:
            return {}
        cells = {at: row[column] for at, row in enumerate(rows) if not _is_summed(row, label)}
        figures = _without_total(_figures(cells))
        names = Counter(rows[at][label] for at in figures)
        # One thing in several rows, as for each month, would need adding up.
        if len(figures) < 2 or (self.kind and ("" in names or len(names) < len(figures))):
            return {}
        best = (min if self.is_least else max)(figures.values())
        answer = label if self.kind else column
        return {at: rows[at][answer] for at, figure in figures.items() if figure == best}

    def _label(self, header: Sequence[str]) -> int | None:
        named = (at for at, name in enumerate(header) if _is_named(name, self.kind))
        return next(named, None)

    def _column(self, header: Sequence[str], label: int, around: frozenset[str]) -> int | None:
        rest = self.words - terms(header[label])
        others = {at: _own_words(_UNIT.sub("", name)) for at, name in enumerate(header)}
        del others[label]
        named = {at: own for at, own in others.items() if own and own <= self.words}
        # To name "Net sales" is not to name "Sales".
        columns = [at for at, own in named.items() if not any(own < o for o in named.values())]
        if not columns:
            implied = _TOTAL if rest - EMPTY_WORDS - {"other"} else self.measure
            columns = [at for at, own in others.items() if own and own <= implied]
        needed = rest - EMPTY_WORDS - SMALL_WORDS
        fitting = [at for at in columns if has_all(needed, around | terms(header[at]))]
        return fitting[0] if len(fitting) == 1 and not others[fitting[0]] & _RANK else None


def extreme_asked(question: str) -> Extreme | None:
    found = _QUESTION.fullmatch(question)
    if not found or _TWIST.search(question.lower()):
        return None
    extreme = found["extreme"].lower().split()
    rest = question[: found.start("extreme")] + question[found.end("extreme") :]
    return Extreme(
        words=_own_words(rest),
        kind=_PEOPLE if found["who"] else terms(found["kind"]),
        measure=_MEASURES[extreme[-1]],
        is_least=extreme[0] in _LEAST,
    )


def _own_words(text: str) -> frozenset[str]:
    """In a table, "Other sales" are not "Sales"."""
    return frozenset(stem(w) for w in plain_words(text) if w not in SMALL_WORDS or w == "other")


def _is_named(column: str, kind: frozenset[str]) -> bool:
    parts = (terms(part) for part in re.split("/| or ", _UNIT.sub("", column)))
    return any(part and part - terms("name") <= kind and part & kind for part in parts)


def _is_summed(row: Sequence[str], label: int) -> bool:
    return bool(_SUMMED.search(row[0]) or _SUMMED.search(row[label]))


def _figures(cells: dict[int, str]) -> dict[int, float]:
    """Nothing, unless each cell is blank or one figure, and all are in one unit."""
    figures, units = {}, set()
    for at, cell in cells.items():
        if _BLANK.fullmatch(cell):
            continue
        amount = (float(cell), "") if cell.isdecimal() else amount_in(cell.replace("–", "-"))
        if not (amount and _FIGURE.fullmatch(cell)):
            return {}
        figures[at] = amount[0]
        units.add(terms(amount[1]) or amount[1])
    # Beside "870", "1.200" may be more or less.
    dotted = ["." in cells[at] for at in figures if _DOTTED_THOUSANDS.fullmatch(cells[at])]
    is_unclear = len(dotted) == len(figures) and len(set(dotted)) > 1
    return figures if len(units) == 1 and not is_unclear else {}


def _without_total(figures: dict[int, float]) -> dict[int, float]:
    """A total stands first or last."""
    whole, ends = sum(figures.values()), [*figures][:1] + [*figures][-1:]
    if sum(map(bool, figures.values())) <= FEWEST_PARTS:
        return figures
    totals = [at for at in ends if isclose(2 * figures[at], whole, rel_tol=1e-3)]
    return {at: figure for at, figure in figures.items() if at not in totals}
