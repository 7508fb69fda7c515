"""Comparing things: a row for each, a column for each criterion, a source's words in each cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ayextractor.research.answering.dossier import Dossier, mentions
from ayextractor.research.answering.gathering import Gathering
from ayextractor.research.answering.passages import Statement
from ayextractor.research.answering.points import Point, Support
from ayextractor.research.answering.writing import Draft, escaped
from ayextractor.research.words import SMALL_WORDS, alike, other_words, plain_words, terms

WHAT_IT_IS = "what it is"
MOST_ROWS = 12
SHORTLIST = 4
LONGEST_CELL_WORDS = 30
FEWEST_CELL_WORDS = 4
LEAST_CLOSENESS = 0.2
LONGEST_NAME_WORDS = 4

_DEFINITION = re.compile(
    r"^(?P<name>[^,.:;]{2,60}?)(?: \([^()]*\))? (?:is|are|was) (?:an?|the) (?P<kind>.+)"
)
_CLAUSE = re.compile(r"(?<=[,;:]) | (?=[—–(])")


@dataclass(frozen=True)
class Row:
    name: str
    definition: Statement | None
    statements: Sequence[Statement]


@dataclass(frozen=True)
class Tabulating:
    dossier: Dossier
    gathering: Gathering

    def members(self, category: str) -> list[Row]:
        """The things that the sources say are of a kind, the plainest cases first."""
        wanted = terms(category)
        found: dict[str, tuple[float, str, Statement]] = {}
        for statement in filter(_is_prose, self.dossier.statements):
            name, kind = _defined(statement)
            cover = self.dossier.cover(wanted, terms(kind))
            key = " ".join(plain_words(name))
            if name and wanted & terms(kind) and cover > found.get(key, (0,))[0]:
                found[key] = cover, name, statement
        ranked = sorted(found.values(), key=lambda entry: (-entry[0], entry[1].casefold()))
        return [self.row(name, statement) for _, name, statement in ranked[:MOST_ROWS]]

    def row(self, name: str, definition: Statement | None = None) -> Row:
        statements = [
            statement
            for tie in self.dossier.ties(name)
            for statement in tie.passage.statements
            if tie.is_about or mentions(statement.resolved, tie.name) or _is_own(statement, name)
        ]
        own = [each for each in self.dossier.statements if _is_own(each, name)]
        statements = list(filter(_is_prose, own or statements))
        defining = (each for each in statements if terms(_defined(each)[0]) == terms(name))
        return Row(name, definition or next(defining, None), statements)

    async def write(
        self, draft: Draft, rows: Sequence[Row], criteria: Sequence[str]
    ) -> list[Point]:
        points = [[await self._cell(row, criterion) for criterion in criteria] for row in rows]
        filled = [at for at in range(len(criteria)) if any(cells[at].sides for cells in points)]
        is_defined = any(row.definition for row in rows)
        lines = [
            [
                f"**{escaped(row.name)}**",
                *[_quoted(draft, row.definition, "")] * is_defined,
                *(_quoted(draft, _statement(cells[at]), criteria[at]) for at in filled),
            ]
            for row, cells in zip(rows, points, strict=True)
            if row.statements
        ]
        header = ["", *[WHAT_IT_IS] * is_defined, *(criteria[at] for at in filled)]
        if lines and header[1:]:
            draft.table([name[:1].upper() + name[1:] for name in header], lines)
        return [point for cells in points for point in cells]

    async def _cell(self, row: Row, criterion: str) -> Point:
        queries = [f"{row.name} {criterion} {other_words(criterion)}".strip()]
        point = Point(criterion, row.name, bool(row.statements), queries=queries)
        wanted = terms(criterion) or frozenset(plain_words(criterion))
        covers = {
            each: self.dossier.cover(wanted, each.terms)
            for each in row.statements
            if all(alike(term) & each.terms for term in wanted)
            and len(each.text.split()) >= FEWEST_CELL_WORDS
        }
        shortlist = sorted(covers, key=lambda each: -covers[each])[:SHORTLIST]
        closeness = await self.gathering.closeness(criterion, shortlist)
        scores = {
            each: covers[each] / 4 + (near or 0)
            for each, near in zip(shortlist, closeness, strict=True)
            if near is None or near >= LEAST_CLOSENESS or covers[each] == 1
        }
        if best := max(scores, key=lambda each: scores[each], default=None):
            point.sides = [[Support((best,), round(covers[best], 3))]]
        return point


def _statement(point: Point) -> Statement | None:
    return point.best.statements[-1] if point.best else None


def _is_prose(statement: Statement) -> bool:
    return statement.kind != "code" and not statement.text.endswith("?")


def _is_own(statement: Statement, name: str) -> bool:
    """Whether its document is about the thing."""
    return terms(name) == terms(_owner(statement))


def _owner(statement: Statement) -> str:
    """The name that a document goes by: its title if that is short, else its file's name."""
    source = statement.source
    stem = source.filename.rpartition(".")[0]
    if stem and (
        written := re.search(
            re.escape(stem).replace(r"\-", "[- ]"), f"{source.title} {statement.passage.text}", re.I
        )
    ):
        return written[0]
    return source.title if len(source.title.split()) <= LONGEST_NAME_WORDS else stem


def _defined(statement: Statement) -> tuple[str, str]:
    """The name of what a statement defines, and what it says that to be."""
    if match := _DEFINITION.match(statement.text):
        name = match["name"].removeprefix("The ")
        is_name = name in statement.names or terms(name) == terms(_owner(statement))
        if is_name and not SMALL_WORDS.issuperset(plain_words(name)):
            return name, match["kind"]
    if statement.passage.excerpt.start == 0 and statement in statement.passage.statements[:2]:
        return _owner(statement), statement.text
    return "", ""


def _quoted(draft: Draft, statement: Statement | None, criterion: str) -> str:
    return (
        f"{escaped(_clipped(statement.text, criterion))} {draft.cite([statement])}"
        if statement
        else "–"
    )


def _clipped(text: str, criterion: str) -> str:
    """A long sentence ends after the clause that matters. Its start stays, as it may deny it."""
    if len(text.split()) <= LONGEST_CELL_WORDS:
        return text
    cues = frozenset().union(*map(alike, terms(criterion)))
    kept = ""
    for clause in _CLAUSE.split(text):
        is_full = len(f"{kept} {clause}".split()) > LONGEST_CELL_WORDS
        if kept and is_full and (not cues or cues & terms(kept)):
            return f"{kept.rstrip(',;:')} …"
        kept = f"{kept} {clause}".lstrip()
    return kept
